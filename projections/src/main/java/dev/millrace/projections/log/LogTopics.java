package dev.millrace.projections.log;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.projections.reply.Replies;
import dev.millrace.schemas.Topics;
import dev.millrace.schemas.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics with the settings that the log's guarantees rest on. */
final class LogTopics {
    static final int MAX_BATCH_BYTES = 2 * Wire.MAX_RECORD_BYTES;

    private static final int REPLICAS = 3;
    private static final int CREATE_ATTEMPTS = 20;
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
        int partitions = partitions(admin, settings, existing);
        Map<String, Map<String, String>> missing = new HashMap<>(wanted);
        missing.keySet().removeAll(existing);
        createOnceUnfenced(admin, missing, name -> name.equals(topics.manifest()) ? 1 : partitions);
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

    /** Throws {@link DamagedLogException} if one is missing. */
    static List<TopicDescription> describeOrDamaged(Admin admin, List<String> names, int timeoutMillis) {
        List<TopicDescription> found = new ArrayList<>();
        admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs(timeoutMillis))
                .topicNameValues()
                .forEach((name, answer) -> {
                    try {
                        found.add(join(answer));
                    } catch (CompletionException e) {
                        throw e.getCause() instanceof UnknownTopicOrPartitionException
                                ? DamagedLogException.beyondRepair("topic %s has been deleted".formatted(name))
                                : e;
                    }
                });
        return found;
    }

    static <T> T join(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }

    /** Integrity finds out if the topics of a log disagree. */
    private static int partitions(Admin admin, LogSettings settings, Set<String> existing) {
        Topics topics = settings.topics();
        Collection<TopicDescription> found = describeOnceKnown(
                        admin,
                        topics.partitioned().stream().filter(existing::contains).toList())
                .values();
        if (existing.contains(topics.manifest())) {
            return found.stream()
                    .mapToInt(topic -> topic.partitions().size())
                    .min()
                    .orElse(settings.partitions());
        }
        for (TopicDescription topic : found) {
            if (topic.partitions().size() != settings.partitions()) {
                boolean mayHoldEvents = topics.events().stream().anyMatch(existing::contains);
                throw new DamagedLogException(
                        "topic %s has %d partitions, and a log without a manifest is to have %d. Set --kafka.partitions to match%s."
                                .formatted(
                                        topic.name(),
                                        topic.partitions().size(),
                                        settings.partitions(),
                                        mayHoldEvents ? "" : " or, if a client caused it to be created, delete it"));
            }
        }
        return settings.partitions();
    }

    /** Only the controller knows of brokers that are down for the moment, and they must count. */
    private static int mostReplicas(Admin admin, String newTopic) {
        for (int replicas = REPLICAS; replicas > 1; replicas--) {
            try {
                join(tryOut(admin, newTopic, replicas).all());
                return replicas;
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof InvalidReplicationFactorException)) {
                    return replicas; // The real request shows whether the rest of the answer matters.
                }
            }
        }
        return 1;
    }

    /** A managed cluster may fix this setting, and refuse a request that names it, whatever the value. */
    private static Map<String, String> inSyncUnlessDefault(Admin admin, String newTopic, int replicas) {
        String needed = replicas == REPLICAS ? "2" : "1";
        boolean isDefault = tryOut(admin, newTopic, replicas)
                .config(newTopic)
                .toCompletionStage()
                .thenApply(defaults -> defaults.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG)
                        .value()
                        .equals(needed))
                .exceptionally(notTold -> false)
                .toCompletableFuture()
                .join();
        return isDefault ? Map.of() : Map.of(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, needed);
    }

    private static CreateTopicsResult tryOut(Admin admin, String newTopic, int replicas) {
        return admin.createTopics(
                List.of(new NewTopic(newTopic, 1, (short) replicas)), new CreateTopicsOptions().validateOnly(true));
    }

    /** A broker that is short of CPU may miss its heartbeats, and takes no new partition until the next one. */
    private static void createOnceUnfenced(
            Admin admin, Map<String, Map<String, String>> topics, ToIntFunction<String> partitions) {
        for (int attempt = 1; ; attempt++) {
            try {
                create(admin, topics, partitions);
                return;
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof InvalidReplicationFactorException) || attempt == CREATE_ATTEMPTS) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
        }
    }

    private static void create(Admin admin, Map<String, Map<String, String>> topics, ToIntFunction<String> partitions) {
        if (topics.isEmpty()) {
            return;
        }
        String trial = topics.keySet().iterator().next() + ".trial";
        int replicas = mostReplicas(admin, trial);
        Map<String, String> inSync = inSyncUnlessDefault(admin, trial, replicas);
        List<NewTopic> requests = topics.entrySet().stream()
                .map(topic -> {
                    Map<String, String> config = new HashMap<>(topic.getValue());
                    config.putAll(inSync);
                    config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(MAX_BATCH_BYTES));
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
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                String.valueOf(retention.toMillis()));
    }
}
