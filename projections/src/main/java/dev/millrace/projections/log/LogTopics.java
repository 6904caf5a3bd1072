package dev.millrace.projections.log;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.projections.reply.Replies;
import dev.millrace.schemas.Topics;
import dev.millrace.schemas.Wire;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics with the settings that the log's guarantees rest on. */
final class LogTopics {
    private static final int DESCRIBE_ATTEMPTS = 50;
    private static final Duration COMMAND_RETENTION = Duration.ofDays(3);

    private static final Map<String, String> FOR_EVER = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            TopicConfig.RETENTION_MS_CONFIG,
            "-1");

    private LogTopics() {}

    /** Returns the number of partitions, which the first start fixed. */
    static int ensure(Admin admin, LogSettings settings) {
        Topics topics = settings.topics();
        Map<String, Map<String, String>> wanted = Map.of(
                topics.commands(),
                keptFor(COMMAND_RETENTION),
                topics.admitted(),
                keptFor(COMMAND_RETENTION),
                topics.replies(),
                keptFor(Replies.RETENTION),
                topics.catalogEvents(),
                FOR_EVER,
                topics.statementEvents(),
                FOR_EVER,
                topics.manifest(),
                FOR_EVER);
        Set<String> existing = join(admin.listTopics().names());
        // Integrity finds out if they disagree.
        int partitions =
                describeOnceKnown(
                                admin,
                                topics.partitioned().stream()
                                        .filter(existing::contains)
                                        .toList())
                        .values()
                        .stream()
                        .mapToInt(topic -> topic.partitions().size())
                        .min()
                        .orElse(settings.partitions());
        Map<String, Map<String, String>> missing = new HashMap<>(wanted);
        missing.keySet().removeAll(existing);
        create(admin, missing, name -> name.equals(topics.manifest()) ? 1 : partitions);
        describeOnceKnown(admin, List.copyOf(missing.keySet()));
        return partitions;
    }

    /** A broker learns of a new topic a moment after the controller has created it. */
    static Map<String, TopicDescription> describeOnceKnown(Admin admin, List<String> names) {
        for (int attempt = 1; ; attempt++) {
            try {
                return join(admin.describeTopics(names).allTopicNames());
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || attempt == DESCRIBE_ATTEMPTS) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10L * attempt));
            }
        }
    }

    static <T> T join(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }

    private static void create(Admin admin, Map<String, Map<String, String>> topics, ToIntFunction<String> partitions) {
        if (topics.isEmpty()) {
            return;
        }
        int replicas = Math.min(3, join(admin.describeCluster().nodes()).size());
        List<NewTopic> requests = topics.entrySet().stream()
                .map(topic -> {
                    Map<String, String> config = new HashMap<>(topic.getValue());
                    config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas == 3 ? "2" : "1");
                    config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(2 * Wire.MAX_RECORD_BYTES));
                    config.put(TopicConfig.RETENTION_BYTES_CONFIG, "-1");
                    config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
                    return new NewTopic(topic.getKey(), partitions.applyAsInt(topic.getKey()), (short) replicas)
                            .configs(config);
                })
                .toList();
        for (var creation : admin.createTopics(requests).values().values()) {
            try {
                join(creation);
            } catch (CompletionException e) {
                // Another instance that starts at the same moment may have been quicker.
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    private static Map<String, String> keptFor(Duration retention) {
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()),
                // Kafka deletes whole segments, so their age adds to the retention.
                TopicConfig.SEGMENT_MS_CONFIG, String.valueOf(Duration.ofDays(1).toMillis()));
    }
}
