package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.PrivateField;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Takes the place of the connector's exactly-once sink, and keeps its records and the format of its state. That sink
 * only logs a commit that is lost. It also either leaves the broker a new id for each checkpoint, or reuses ids so soon
 * that a lost commit looks like one that was made.
 */
public final class TransactionalSink<T>
        implements TwoPhaseCommittingStatefulSink<T, KafkaWriterState, KafkaCommittable> {
    /** Its value is the number of the one checkpoint whose lost rows the user has chosen to do without. */
    public static final String ACCEPT_LOST_COMMITS = "millrace.accept-lost-commits";

    private static final long serialVersionUID = 1L;

    private final KafkaSink<T> stock;
    private final SinkTarget target;
    private final boolean batch;
    private final long acceptedLoss;
    private final boolean folds;

    TransactionalSink(KafkaSink<T> stock, SinkTarget target, boolean batch, long acceptedLoss, boolean folds) {
        this.stock = stock;
        this.target = target;
        this.batch = batch;
        this.acceptedLoss = acceptedLoss;
        this.folds = folds;
    }

    @Override
    public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> createWriter(
            WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> restored) throws IOException {
        JobAttempt attempt = JobAttempt.of(context);
        TransactionalIds lane = laneOf(context, attempt);
        if (batch) {
            new BatchCommits(attempt, lane).requireNoneRepeated(target);
        }
        var writer = new TransactionalWriter<T>(target, lane, PrivateField.SINK_SERIALIZER.of(stock), context, folds);
        boolean firstEver = attempt.number == 1 && context.getTaskInfo().getAttemptNumber() == 0;
        writer.start(!firstEver, restored);
        return writer;
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        JobAttempt attempt = JobAttempt.of(context);
        return new TransactionalCommitter(target, attempt, laneOf(context, attempt), context, batch, acceptedLoss);
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return stock.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return stock.getWriterStateSerializer();
    }

    private TransactionalIds laneOf(InitContext context, JobAttempt attempt) {
        return new TransactionalIds(
                target,
                attempt,
                context.getRestoredCheckpointId().orElse(0),
                context.getTaskInfo().getIndexOfThisSubtask(),
                context.getTaskInfo().getNumberOfParallelSubtasks());
    }
}
