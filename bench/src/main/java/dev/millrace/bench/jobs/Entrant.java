package dev.millrace.bench.jobs;

import dev.millrace.bench.rig.Contender;
import dev.millrace.bench.rig.Gateway;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Workspace;
import java.io.IOException;
import java.util.Map;

/** The contenders of this case, and what each is told beyond the SQL that all get. */
enum Entrant {
    MILLRACE("Millrace"),
    DEFAULT("Flink"),
    TUNED("Flink, tuned");

    private static final Map<String, String> TUNED_SOURCE = Map.of(
            "properties.max.poll.records",
            "20000",
            "properties.max.partition.fetch.bytes",
            "4194304",
            "properties.receive.buffer.bytes",
            "-1");

    private static final Map<String, String> TUNED_SINK = Map.of(
            "properties.batch.size", "524288",
            "properties.linger.ms", "50",
            "properties.send.buffer.bytes", "1048576");

    private final String title;

    Entrant(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    Contender create(Workspace workspace) throws IOException {
        return switch (this) {
            case MILLRACE -> new Millrace(workspace);
            case DEFAULT -> Gateway.withKafka(workspace, Gateway.Variant.DEFAULT);
            case TUNED -> Gateway.withKafka(workspace, Gateway.Variant.THROUGHPUT);
        };
    }

    Map<String, String> sourceOptions() {
        return this == TUNED ? TUNED_SOURCE : Map.of();
    }

    Map<String, String> sinkOptions() {
        return this == TUNED ? TUNED_SINK : Map.of();
    }

    Map<String, String> settings(JobKind kind) {
        return this != TUNED
                ? Map.of()
                : Map.of(
                        "pipeline.object-reuse", "true",
                        // The other jobs have no updates to fold.
                        "table.exec.mini-batch.enabled", String.valueOf(kind.updates()),
                        "table.exec.mini-batch.allow-latency", "2 s",
                        "table.exec.mini-batch.size", "200000");
    }
}
