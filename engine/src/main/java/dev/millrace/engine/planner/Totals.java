package dev.millrace.engine.planner;

import static org.apache.flink.table.api.config.ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED;

import dev.millrace.engine.planner.config.StatementSettings;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * Finds the sinks whose rows are running totals. One of those is of no use once the next has come, whereas a row that stands
 * for an event or for a change in a database is, even under the same key.
 */
final class Totals {
    private Totals() {}

    /** Whoever turns mini-batches off asks for every update. */
    static boolean mayBeFolded(StreamGraph graph, StreamNode writer, StatementSettings settings) {
        return settings.requested(TABLE_EXEC_MINIBATCH_ENABLED.key())
                        .map(value -> Boolean.parseBoolean(value.strip()))
                        .orElse(true)
                && givesTotals(graph, writer);
    }

    private static boolean givesTotals(StreamGraph graph, StreamNode node) {
        String name = node.getOperatorName();
        if (name.matches("(Global)?GroupAggregate\\[\\d+]")) {
            return true;
        }
        return (node.getStateKeySerializer() == null || name.startsWith("SinkMaterializer["))
                && !node.getInEdges().isEmpty()
                && node.getInEdges().stream().allMatch(edge -> givesTotals(graph, graph.getSourceVertex(edge)));
    }
}
