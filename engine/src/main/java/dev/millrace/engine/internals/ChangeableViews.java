package dev.millrace.engine.internals;

import dev.millrace.engine.task.Copies;
import dev.millrace.engine.task.FunctionCalls;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.dataview.ListView;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.ExternalSerializer;
import org.apache.flink.table.types.DataType;

/**
 * Finds a user's function whose MapView or ListView holds objects that it could change in place. That changes the state
 * on the heap, but only a copy on disk, so a move would change the function's results.
 */
public final class ChangeableViews {
    private ChangeableViews() {}

    /** It must follow the gates, by which it knows users' functions. */
    public static boolean areIn(StreamGraph plan) {
        return plan.getStreamNodes().stream()
                .filter(node -> node.getStateKeySerializer() != null)
                .map(node -> Reachable.from(node.getOperatorFactory()))
                .filter(operator -> !operator.ofType(FunctionCalls.class).isEmpty())
                .flatMap(ChangeableViews::elementsOfViews)
                .map(DataType::getConversionClass)
                .anyMatch(type -> !Copies.isImmutable(type) && type != StringData.class);
    }

    /** An aggregate has a serializer for them, and a process table function the view's type. */
    private static Stream<DataType> elementsOfViews(Reachable operator) {
        return Stream.concat(
                operator.ofType(ExternalSerializer.class).stream().map(ExternalSerializer::getDataType),
                operator.ofType(DataType.class).stream()
                        .filter(type -> type.getConversionClass() == MapView.class
                                || type.getConversionClass() == ListView.class)
                        .flatMap(view -> view.getChildren().get(0).getChildren().stream()));
    }
}
