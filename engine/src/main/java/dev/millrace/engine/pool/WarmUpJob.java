package dev.millrace.engine.pool;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.runtime.generated.CompileUtils;

/** Passes through what every job needs: scheduling, a source, compiling generated code, and a sink. */
final class WarmUpJob {
    private static final String CODE =
            "public class Warm { String up(Object o) { return o == null ? \"\" : \"\" + o; } }";

    private WarmUpJob() {}

    static JobGraph create() {
        var environment = new StreamExecutionEnvironment(new Configuration());
        environment
                .setParallelism(1)
                .fromSequence(1, 1)
                .map(number -> CompileUtils.compile(WarmUpJob.class.getClassLoader(), "Warm", CODE)
                        .getName())
                .sinkTo(new DiscardingSink<>());
        return environment.getStreamGraph().getJobGraph();
    }
}
