package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.Overheard;
import dev.millrace.engine.internals.job.PrivateField;
import dev.millrace.engine.letters.ErrorHandling;
import dev.millrace.engine.meter.LagProbe;
import dev.millrace.engine.mistake.RequiredColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetIdentifierProvider;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.util.InstantiationUtil;

/** Keeps an insert's Kafka sources from skipping rows. They note where they start and end before they read one. */
public final class KafkaSources {
    /** With this, a source goes on with the oldest row that is left when those that it must read next are gone. */
    public static final String SKIP_MISSING_ROWS = "millrace.skip-missing-rows";

    /** A client property that holds the id which the source's one topic must have. */
    public static final String TOPIC_ID = "millrace.topic.id";

    /** A client property that holds the source's {@link ErrorHandling}. */
    public static final String ERROR_HANDLING = "millrace.error.handling";

    private static final ConfigOption<Boolean> IN_PLAN =
            ConfigOptions.key("millrace.kafka-sources").booleanType().defaultValue(false);

    private KafkaSources() {}

    /** Puts a {@link GaplessSource} into the operator of each. */
    public static void install(StreamGraph plan, boolean skipMissingRows) {
        forEachIn(plan, (node, source) -> {
            PrivateField.OPERATOR_SOURCE.set(
                    node.getOperatorFactory(), new GaplessSource<>(source, tableOf(node), skipMissingRows));
            plan.getJobConfiguration().set(IN_PLAN, true);
        });
    }

    /** Has each name a missing topic and a bad record. It is for queries too, and must come before {@link #install}. */
    public static void explainMistakes(StreamGraph plan) {
        forEachIn(plan, (node, source) -> {
            Properties client = PrivateField.SOURCE_PROPERTIES.of(source);
            String id = (String) client.remove(TOPIC_ID);
            String handling =
                    (String) Objects.requireNonNullElse(client.remove(ERROR_HANDLING), ErrorHandling.FAIL.toString());

            PrivateField.SOURCE_FORMAT.set(
                    source,
                    new LocatedRecords<>(
                            PrivateField.SOURCE_FORMAT.of(source),
                            tableOf(node),
                            ErrorHandling.parse(handling),
                            RequiredColumns.of(source)));
            KafkaSubscriber stock = PrivateField.SOURCE_TOPICS.of(source);
            ((KafkaDatasetIdentifierProvider) stock)
                    .getDatasetIdentifier()
                    .map(DefaultKafkaDatasetIdentifier::getTopics)
                    .ifPresent(topics -> {
                        KafkaSubscriber known = new KnownTopics(stock, tableOf(node), topics);
                        PrivateField.SOURCE_TOPICS.set(
                                source, id == null ? known : new SameTopic(known, tableOf(node), topics.get(0), id));
                    });
        });
    }

    /** Has each bounded source read only so many of its newest records. It must follow {@link #explainMistakes}. */
    public static void readNewest(StreamGraph plan, long records) {
        forEachIn(plan, (node, source) -> {
            var newest = new NewestOffsets(
                    PrivateField.SOURCE_START.of(source),
                    PrivateField.SOURCE_END.of(source),
                    PrivateField.SOURCE_PROPERTIES.of(source),
                    records);
            PrivateField.SOURCE_START.set(source, newest.new Side(true));
            PrivateField.SOURCE_END.set(source, newest.new Side(false));
        });
    }

    /** Has each show its positions, and gives a probe for each one's node. It must come after all else that changes them. */
    public static Map<Integer, LagProbe> meter(StreamGraph plan) {
        Map<Integer, LagProbe> probes = new HashMap<>();
        forEachIn(plan, (node, source) -> {
            PrivateField.SOURCE_FORMAT.set(source, new MeteredRecords<>(PrivateField.SOURCE_FORMAT.of(source)));
            probes.put(node.getId(), new KafkaLag(PrivateField.SOURCE_PROPERTIES.of(source)));
        });
        return probes;
    }

    static void forEachIn(StreamGraph plan, BiConsumer<StreamNode, KafkaSource<?>> action) {
        for (StreamNode node : plan.getStreamNodes()) {
            Object source = node.getOperatorFactory() instanceof SourceOperatorFactory
                    ? PrivateField.OPERATOR_SOURCE.<Object>of(node.getOperatorFactory())
                    : node;
            if (source instanceof GaplessSource) {
                action.accept(node, ((GaplessSource<?>) source).stock);
            } else if (source instanceof KafkaSource) {
                action.accept(node, (KafkaSource<?>) source);
            }
        }
    }

    public static String tableOf(StreamNode source) {
        return source.getOperatorName().replaceAll("^Source: |\\[\\d+]$", "");
    }

    public static void notePositions(JobGraph job, JobAttempt attempt) throws IOException {
        if (job.getJobConfiguration().get(IN_PLAN)) {
            Coordinators.changeSources(job, provider -> withNotedPositions(provider, attempt));
        }
    }

    private static OperatorCoordinator.Provider withNotedPositions(
            OperatorCoordinator.Provider provider, JobAttempt attempt) {
        Object gapless = PrivateField.OPERATOR_SOURCE.of(provider);
        if (!(gapless instanceof GaplessSource)) {
            return provider;
        }
        KafkaSource<?> source = ((GaplessSource<?>) gapless).stock;
        String name = nameOf(provider, source);
        var start = new PositionNote(attempt, "start-" + name);
        var end = new PositionNote(attempt, "end-" + name);
        PrivateField.SOURCE_START.set(source, NotedOffsets.ofStart(PrivateField.SOURCE_START.of(source), start));
        if (source.getBoundedness() == Boundedness.BOUNDED) {
            PrivateField.SOURCE_END.set(source, NotedOffsets.ofEnd(PrivateField.SOURCE_END.of(source), end));
        }
        PrivateField.SOURCE_TOPICS.set(source, notingAbsence(PrivateField.SOURCE_TOPICS.of(source), start));
        PrivateField.OPERATOR_SOURCE.set(
                provider, Overheard.of(Source.class, gapless, "createEnumerator", arguments -> {
                    start.forgetIfOfOtherOrigin();
                    end.forgetIfOfOtherOrigin();
                }));
        return provider;
    }

    /** The connector would take the first topic that comes to match a pattern for one that was there at the start. */
    private static KafkaSubscriber notingAbsence(KafkaSubscriber topics, PositionNote start) {
        return admin -> {
            Set<TopicPartition> partitions = topics.getSubscribedTopicPartitions(admin);
            if (partitions.isEmpty() && start.read().isEmpty()) {
                start.write(Map.of());
            }
            return partitions;
        };
    }

    /** An upgrade that points a table at other topics or positions gives it another name, and so a fresh start. */
    private static String nameOf(OperatorCoordinator.Provider provider, Object source) {
        Properties client = PrivateField.SOURCE_PROPERTIES.of(source);
        try {
            return UUID.nameUUIDFromBytes(InstantiationUtil.serializeObject(Arrays.<Object>asList(
                            provider.getOperatorId().toHexString(),
                            client.getProperty("bootstrap.servers"),
                            client.getProperty("group.id"),
                            PrivateField.SOURCE_TOPICS.<Object>of(source),
                            PrivateField.SOURCE_START.<Object>of(source),
                            PrivateField.SOURCE_END.<Object>of(source))))
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
