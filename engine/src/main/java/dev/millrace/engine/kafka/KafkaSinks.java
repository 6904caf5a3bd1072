package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.PrivateField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/** The sinks of a plan that write to Kafka in transactions. */
public final class KafkaSinks {
    /** What upsert-kafka puts around the sink when it buffers. */
    private static final String BUFFERING_SINK = "org.apache.flink.streaming.connectors.kafka.table.ReducingUpsertSink";

    /** A writer takes turns with three producers, which together get the memory that Kafka gives one. */
    private static final String PRODUCER_MEMORY = Integer.toString((32 << 20) / 3);

    /** A new producer pauses once before it knows a broker, and its task waits meanwhile. Kafka's own pause is 100 ms. */
    private static final String FIRST_PAUSE_MILLIS = "10";

    private static final String IN_PLAN = "millrace.kafka-sinks";

    private final List<SinkTarget> targets;

    private KafkaSinks(List<SinkTarget> targets) {
        this.targets = targets;
    }

    /**
     * Puts a {@link TransactionalSink} into the operators of each. No operator is added, and none renamed.
     *
     * @param mayFold whether a writer of upserts may leave out those that {@link LatestRows} does
     */
    public static KafkaSinks install(StreamGraph plan, long acceptedLoss, Predicate<StreamNode> mayFold) {
        var sinks = new KafkaSinks(new ArrayList<>());
        for (StreamNode writer : writersIn(plan)) {
            sinks.replace(plan, writer, acceptedLoss, mayFold.test(writer));
        }
        if (!sinks.isEmpty()) {
            plan.getJobConfiguration().setBytes(IN_PLAN, SerializationUtils.serialize(new ArrayList<>(sinks.targets)));
        }
        return sinks;
    }

    /** Takes the list out of a planned job. It holds passwords, so it must not stay in the job's configuration. */
    public static KafkaSinks takeFrom(JobGraph job) {
        byte[] listed = job.getJobConfiguration().getBytes(IN_PLAN, null);
        job.getJobConfiguration().removeKey(IN_PLAN);
        return new KafkaSinks(listed == null ? List.of() : SerializationUtils.<List<SinkTarget>>deserialize(listed));
    }

    public boolean isEmpty() {
        return targets.isEmpty();
    }

    public long shortestTimeoutMillis() {
        return targets.stream().mapToLong(SinkTarget::timeoutMillis).min().orElse(Long.MAX_VALUE);
    }

    List<SinkTarget> targets() {
        return targets;
    }

    /** All the connector's sinks, with transactions or without, that have not been replaced. */
    static List<KafkaSink<?>> stockIn(StreamGraph plan) {
        return writersIn(plan).stream()
                .map(writer -> unbuffered(sinkOf(writer)))
                .filter(KafkaSink.class::isInstance)
                .map(sink -> (KafkaSink<?>) sink)
                .collect(Collectors.toList());
    }

    private static List<StreamNode> writersIn(StreamGraph plan) {
        return plan.getStreamNodes().stream()
                .filter(node -> node.getOperatorFactory() instanceof SinkWriterOperatorFactory)
                .sorted(Comparator.comparingInt(StreamNode::getId))
                .collect(Collectors.toList());
    }

    private static Object sinkOf(StreamNode writer) {
        return ((SinkWriterOperatorFactory<?, ?>) writer.getOperatorFactory()).getSink();
    }

    private static boolean buffers(Object sink) {
        return sink.getClass().getName().equals(BUFFERING_SINK);
    }

    private static Object unbuffered(Object sink) {
        return buffers(sink) ? PrivateField.BUFFERED_SINK.of(sink) : sink;
    }

    private void replace(StreamGraph plan, StreamNode writer, long acceptedLoss, boolean mayFold) {
        Object outer = sinkOf(writer);
        boolean buffers = buffers(outer);
        Object stock = unbuffered(outer);
        if (!(stock instanceof KafkaSink)
                || PrivateField.SINK_GUARANTEE.<DeliveryGuarantee>of(stock) != DeliveryGuarantee.EXACTLY_ONCE) {
            return;
        }
        StreamNode committer = plan.getStreamNode(writer.getOutEdges().get(0).getTargetId());
        boolean batch = plan.getJobType() == JobType.BATCH;
        var target = new SinkTarget(
                writer.getOperatorName().replaceFirst("(\\[\\d+])?: Writer$", ""),
                clientOf(stock),
                PrivateField.SINK_ID_PREFIX.of(stock),
                targets.size() + 1,
                Objects.toString(committer.getTransformationUID(), ""));
        boolean folds = mayFold && !buffers && writesUpserts(stock, target.client);
        var sink = new TransactionalSink<>((KafkaSink<?>) stock, target, batch, acceptedLoss, folds);
        for (StreamNode node : List.of(writer, committer)) {
            (buffers ? PrivateField.BUFFERED_SINK : PrivateField.OPERATOR_SINK)
                    .set(buffers ? outer : node.getOperatorFactory(), sink);
            // In a streaming job the committer tells the writer of its commits, through memory.
            node.setCoLocationGroup(batch ? null : "kafka-sink-" + target.rank);
        }
        targets.add(target);
    }

    /** With several topics, or a partitioner of the user's choice, a key may have a last record in each place. */
    private static boolean writesUpserts(Object stock, Properties client) {
        Object serializer = PrivateField.SINK_SERIALIZER.of(stock);
        return PrivateField.WRITES_UPSERTS.isIn(serializer)
                && PrivateField.WRITES_UPSERTS.<Boolean>of(serializer)
                && Optional.ofNullable(PrivateField.SINK_TOPICS.<Set<String>>of(serializer))
                        .filter(topics -> topics.size() == 1)
                        .isPresent()
                && client.stringPropertyNames().stream().noneMatch(key -> key.startsWith("partitioner."));
    }

    private static Properties clientOf(Object stock) {
        var client = new Properties();
        client.putAll(PrivateField.SINK_PROPERTIES.<Properties>of(stock));
        if (!client.containsKey("max.request.size")) {
            client.putIfAbsent("buffer.memory", PRODUCER_MEMORY);
        }
        // Shorter pauses would use up a number of retries sooner than its user expects.
        if (!client.containsKey("retries")) {
            client.putIfAbsent("retry.backoff.ms", FIRST_PAUSE_MILLIS);
        }
        return client;
    }
}
