package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.PrivateField;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.DefaultKafkaSinkContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.connector.kafka.sink.internal.BackchannelFactory;
import org.apache.flink.connector.kafka.sink.internal.CheckpointTransaction;
import org.apache.flink.connector.kafka.sink.internal.FlinkKafkaInternalProducer;
import org.apache.flink.connector.kafka.sink.internal.ReadableBackchannel;
import org.apache.flink.connector.kafka.sink.internal.TransactionOwnership;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.Callback;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.KafkaException;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes the rows between two checkpoints in one transaction. While there are none, the broker hears nothing. */
final class TransactionalWriter<T> implements PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> {
    /** Kafka would wait a minute for a broker that is away, and Flink gives a cancelled task half of that. */
    private static final long ABORT_PATIENCE_MILLIS = 2000;

    private final SinkTarget target;
    private final TransactionalIds lane;
    private final KafkaRecordSerializationSchema<T> serializer;
    private final WriterInitContext context;
    private final TaskInfo task;
    private final DefaultKafkaSinkContext topics;
    private final @Nullable LatestRows latest;
    private final Counter rowsOut;
    private final Counter bytesOut;
    private final ReadableBackchannel<String> committedIds;
    private final TransactionSlots slots = new TransactionSlots();
    private final Map<Integer, FlinkKafkaInternalProducer<byte[], byte[]>> producers = new HashMap<>();
    private final AtomicReference<@Nullable Exception> sendFailure = new AtomicReference<>();
    private final Callback onSent = (metadata, failure) -> noteFailure(failure);

    private final Map<Integer, Properties> clients = new HashMap<>();
    private final Set<String> topicsWritten = new HashSet<>();

    private @Nullable FlinkKafkaInternalProducer<byte[], byte[]> writing;
    private volatile boolean closed;

    TransactionalWriter(
            SinkTarget target,
            TransactionalIds lane,
            KafkaRecordSerializationSchema<T> serializer,
            WriterInitContext context,
            boolean folds) {
        this.target = target;
        this.lane = lane;
        this.serializer = serializer;
        this.context = context;
        this.latest = folds ? latestRows() : null;
        this.task = context.getTaskInfo();
        this.topics = new DefaultKafkaSinkContext(
                task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks(), target.client);
        this.rowsOut = context.metricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        this.bytesOut = context.metricGroup().getIOMetricGroup().getNumBytesOutCounter();
        this.committedIds = BackchannelFactory.getInstance()
                .getReadableBackchannel(task.getIndexOfThisSubtask(), task.getAttemptNumber(), lane.prefix());
    }

    /** Shows at once whether the broker allows transactions, and aborts those that earlier writers left open. */
    void start(boolean hadPredecessors, Collection<KafkaWriterState> restored) throws IOException {
        try {
            serializer.open(context.asSerializationSchemaInitializationContext(), topics);
            renew(0);
            if (hadPredecessors) {
                try (var broker = new OrphanedTransactions(target.client)) {
                    broker.abortOpen(id -> lane.mustAbort(id, restored));
                }
            }
        } catch (Exception e) {
            close(); // Flink closes only a writer that it has been given.
            throw TransactionException.ofBeginning(target, e);
        }
    }

    @Override
    public void write(T row, Context element) throws IOException {
        if (latest == null) {
            send(row, element.timestamp());
        } else {
            latest.add((RowData) row);
        }
    }

    /** Only a table's sink folds, and that takes a record's time from its row. */
    @SuppressWarnings("unchecked")
    private LatestRows latestRows() {
        return new LatestRows(
                PrivateField.SINK_KEY_FIELDS.of(serializer),
                (RowDataSerializer) context.<RowData>createInputSerializer(),
                row -> send((T) row, null),
                LatestRows.roomInThisHeap());
    }

    private void send(T row, @Nullable Long timestamp) throws IOException {
        ProducerRecord<byte[], byte[]> record = serializer.serialize(row, topics, timestamp);
        if (record == null) {
            return;
        }
        topicsWritten.add(record.topic());
        if (writing == null) {
            writing = begin();
        }
        try {
            var unused = writing.send(record, onSent);
        } catch (KafkaException e) {
            throwSendFailure();
            throw TransactionException.of(target, e);
        }
        rowsOut.inc();
        bytesOut.inc(sizeOf(record.key()) + sizeOf(record.value()));
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        if (latest != null) {
            latest.endTransaction();
        }
        if (writing != null) {
            writing.flush();
        }
        throwSendFailure();
    }

    @Override
    public Collection<KafkaCommittable> prepareCommit() {
        learnOfCommits();
        FlinkKafkaInternalProducer<byte[], byte[]> written = writing;
        if (written == null) {
            return List.of();
        }
        writing = null;
        written.precommitTransaction();
        return List.of(KafkaCommittable.of(written));
    }

    @Override
    public List<KafkaWriterState> snapshotState(long checkpoint) {
        return List.of(new KafkaWriterState(
                lane.prefix(),
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                TransactionOwnership.IMPLICIT_BY_SUBTASK_ID,
                slots.uncommitted().stream()
                        .map(slot -> new CheckpointTransaction(lane.id(slot), checkpoint))
                        .collect(Collectors.toList())));
    }

    /** A transaction that has met its checkpoint stays open, since that checkpoint may be complete. */
    @Override
    public void close() throws IOException {
        closed = true;
        try (committedIds) {
            if (writing != null) {
                abort(writing);
            }
        } finally {
            producers.values().forEach(FlinkKafkaInternalProducer::close);
        }
    }

    private FlinkKafkaInternalProducer<byte[], byte[]> begin() throws IOException {
        learnOfCommits();
        try {
            FlinkKafkaInternalProducer<byte[], byte[]> producer = renew(slots.begin());
            producer.beginTransaction();
            return producer;
        } catch (KafkaException e) {
            throw TransactionException.ofBeginning(target, e);
        }
    }

    /** Gives the id a new epoch, so that an old savepoint cannot commit the transaction that follows. */
    private FlinkKafkaInternalProducer<byte[], byte[]> renew(int slot) {
        FlinkKafkaInternalProducer<byte[], byte[]> producer = producers.get(slot);
        int partitions = topicsWritten.stream()
                .mapToInt(topic -> topics.getPartitionsForTopic(topic).length)
                .sum();
        Properties client = ProducerBatches.fitted(target.client, Math.max(1, partitions));
        boolean fits = client.equals(clients.put(slot, client));
        // A committer that is not chained to its writer commits with a producer of its own.
        if (producer != null && (producer.isInTransaction() || !fits)) {
            producer.close();
        }
        if (producer == null || producer.isClosed()) {
            producer = new FlinkKafkaInternalProducer<>(client, lane.id(slot));
            producers.put(slot, producer);
        } else {
            producer.setTransactionId(lane.id(slot));
        }
        producer.initTransactions();
        return producer;
    }

    private void learnOfCommits() {
        for (String id = committedIds.poll(); id != null; id = committedIds.poll()) {
            slots.committed(TransactionalIds.slotOf(id), writing != null);
        }
    }

    /** Runs on the producer's thread. */
    private void noteFailure(@Nullable Exception failure) {
        if (failure != null && !closed && sendFailure.compareAndSet(null, failure)) {
            context.getMailboxExecutor().execute(this::throwSendFailure, "Report a failed send");
        }
    }

    private void throwSendFailure() throws IOException {
        Exception failure = sendFailure.get();
        if (failure != null) {
            throw TransactionException.of(target, failure);
        }
    }

    /** Spares readers the wait for the next writer, which would abort it too. */
    private static void abort(FlinkKafkaInternalProducer<byte[], byte[]> producer) {
        var aborting = new Thread(producer::abortTransaction, "abort-" + producer.getTransactionalId());
        aborting.setUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(TransactionalWriter.class).debug("Cannot {}", thread.getName(), failure));
        aborting.start();
        try {
            aborting.join(ABORT_PATIENCE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        aborting.interrupt();
    }

    private static long sizeOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
