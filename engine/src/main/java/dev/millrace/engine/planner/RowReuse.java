package dev.millrace.engine.planner;

import dev.millrace.engine.internals.GeneratedCode;
import dev.millrace.engine.kafka.TransactionalSink;
import dev.millrace.engine.sink.ResultFunction;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleUdfStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.sink.StreamRecordTimestampInserter;
import org.apache.flink.table.runtime.operators.sink.constraint.ConstraintEnforcer;
import org.apache.flink.table.runtime.operators.window.tvf.operator.AlignedWindowTableFunctionOperator;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Flink copies a row for each operator of a chain, in case that one keeps or changes it. A job does without the copies if
 * no such operator does. Any other, and so each one with keyed state, gets rows of its own from the network.
 */
final class RowReuse {
    private static final Set<Class<?>> DONE_WITH_EACH_ROW = Set.of(
            AlignedWindowTableFunctionOperator.class,
            CommitterOperatorFactory.class,
            ConstraintEnforcer.class,
            DiscardingSink.class,
            // Not the sink that upsert-kafka puts around it to buffer, which chose whether to copy when it was planned.
            KafkaSink.class,
            // It buffers the bytes of its rows.
            LocalSlicingWindowAggOperator.class,
            ResultFunction.class,
            StreamRecordTimestampInserter.class,
            TransactionalSink.class,
            WatermarkAssignerOperatorFactory.class);

    private RowReuse() {}

    /** As far as Flink's and Millrace's own code goes. */
    static boolean isSafeIn(StreamGraph graph, List<Transformation<?>> sinks) {
        return graph.getStreamNodes().stream()
                        .filter(RowReuse::mayBeChained)
                        .allMatch(node -> isDoneWithEachRow(node.getOperatorFactory()))
                && sinks.stream()
                        .flatMap(sink -> sink.getTransitivePredecessors().stream())
                        .noneMatch(step -> step.getOutputType() instanceof InternalTypeInfo<?> rows
                                && LogicalTypeChecks.hasNested(rows.toLogicalType(), RowReuse::differsFromItsCopy));
    }

    private static boolean mayBeChained(StreamNode node) {
        return node.getInEdges().stream().anyMatch(edge -> edge.getPartitioner() instanceof ForwardPartitioner);
    }

    private static boolean isDoneWithEachRow(StreamOperatorFactory<?> factory) {
        if (factory instanceof CodeGenOperatorFactory<?> generated) {
            return new GeneratedCode(generated.getGeneratedClass()).worksRowByRow();
        }
        return DONE_WITH_EACH_ROW.contains(workerOf(factory).getClass());
    }

    private static Object workerOf(StreamOperatorFactory<?> factory) {
        if (factory instanceof SinkWriterOperatorFactory<?, ?> writer) {
            return writer.getSink();
        } else if (factory instanceof SimpleUdfStreamOperatorFactory<?> function) {
            return function.getUserFunction();
        }
        return factory instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : factory;
    }

    /** The copy of a map is binary. It cuts timestamps to their precision, and compares keys as SQL does. */
    private static boolean differsFromItsCopy(LogicalType type) {
        return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
                && (!type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING)
                        || LogicalTypeChecks.hasNested(type, part -> part.is(LogicalTypeFamily.TIMESTAMP)));
    }
}
