package dev.millrace.engine.state;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.io.FinalizeOnMaster;
import org.apache.flink.api.common.io.InitializeOnMaster;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.operators.util.TaskConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Has the JobManager note in the state folder that an insert has finished, before it deletes the checkpoints. Without
 * that, a finished job that its cluster has forgotten would look like one that never ran.
 */
@SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
public final class FinishMarker extends MasterHook implements FinalizeOnMaster {
    private static final long serialVersionUID = 1L;
    private static final String FOLDER = "millrace.state-folder";

    /** The sink's own hook, with which a batch job commits its files. The note must come after it. */
    private final @Nullable OutputFormat<?> committer;

    private final int sink;
    private final int sinks;
    private String folder = "";

    private FinishMarker(@Nullable OutputFormat<?> committer, int sink, int sinks) {
        this.committer = committer;
        this.sink = sink;
        this.sinks = sinks;
    }

    /** Gives each sink one, since Flink calls them in no fixed order. */
    public static void install(StreamGraph plan) {
        List<StreamNode> sinks = plan.getStreamNodes().stream()
                .filter(node -> node.getOutEdges().isEmpty())
                .collect(Collectors.toList());
        for (int i = 0; i < sinks.size(); i++) {
            StreamNode sink = sinks.get(i);
            sink.setOutputFormat(new FinishMarker(sink.getOutputFormat(), i, sinks.size()));
        }
    }

    /** Plans are cached, so the folder comes with each attempt. */
    public static void pointAt(StateFolder folder, JobGraph job) {
        for (JobVertex vertex : job.getVertices()) {
            for (OperatorIDPair operator : vertex.getOperatorIDs()) {
                new TaskConfig(vertex.getConfiguration())
                        .setStubParameter(
                                operator.getGeneratedOperatorID() + "." + FOLDER,
                                folder.path().toString());
            }
        }
    }

    @Override
    public void configure(Configuration parameters) {
        folder = parameters.getString(FOLDER, "");
        if (committer != null) {
            committer.configure(parameters);
        }
    }

    @Override
    public void initializeGlobal(int parallelism) throws IOException {
        if (committer instanceof InitializeOnMaster) {
            ((InitializeOnMaster) committer).initializeGlobal(parallelism);
        }
    }

    @Override
    public void finalizeGlobal(FinalizationContext context) throws IOException {
        if (committer instanceof FinalizeOnMaster) {
            ((FinalizeOnMaster) committer).finalizeGlobal(context);
        }
        try {
            if (!folder.isEmpty()) {
                new StateFolder(new Path(folder)).markFinished(sink, sinks);
            }
        } catch (IOException e) {
            // Failing here would restart a job that has written all of its rows.
            LoggerFactory.getLogger(FinishMarker.class).warn("Cannot note in {} that the job has finished", folder, e);
        }
    }
}
