package dev.millrace.engine.planner;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * Names each operator by its role and its rank among those of that role, as in "the second group aggregate". That does
 * not change with the parallelism, with chaining or with what was compiled before, nor when an upgrade adds a filter.
 */
final class OperatorUids {
    private static final Pattern PLAN_NODE_ID = Pattern.compile("\\[\\d+]");

    private OperatorUids() {}

    static void assign(StreamGraph graph) {
        var counts = new HashMap<String, Integer>();
        graph.getStreamNodes().stream()
                .sorted(Comparator.comparingInt(StreamNode::getId))
                .forEachOrdered(node -> {
                    String role = roleOf(node);
                    graph.setTransformationUID(node.getId(), role + "#" + counts.merge(role, 1, Integer::sum));
                });
    }

    /** A source goes by its table's name, so that one table's read positions are never restored into another. */
    private static String roleOf(StreamNode node) {
        String name = PLAN_NODE_ID.matcher(node.getOperatorName()).replaceAll("");
        return node.getInEdges().isEmpty() ? name : Objects.requireNonNullElse(node.getTransformationUID(), name);
    }
}
