package dev.millrace.projections.log;

import static dev.millrace.projections.log.LogTopics.join;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import dev.millrace.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Whether the event topics are still the ones that the log began on, whole, and set to stay so. */
public final class Integrity {
    private static final String PARTITIONS = "partitions";
    private static final String TOPIC_ID = "topic-id ";
    private static final String SKIP = "skip ";
    private static final String RESTORE = "Restore a backup to new topics.";
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);
    private static final Duration FAILOVER_LIMIT = Duration.ofSeconds(30);
    private static final int TIMEOUT_MILLIS = (int) ANSWER_LIMIT.toMillis();

    private final Log log;
    private final Admin admin;
    private final Topics topics;
    private final SortedMap<String, String> manifest;

    /** A new log's manifest is written from its topics as they are. */
    Integrity(Log log, Admin admin) {
        this.log = log;
        this.admin = admin;
        this.topics = log.topics();
        this.manifest = Manifest.read(log);
        if (!manifest.containsKey(PARTITIONS)) {
            Map<String, String> identity = new HashMap<>();
            identity.put(PARTITIONS, String.valueOf(log.partitions().size()));
            LogTopics.describeOnceKnown(admin, eventTopics())
                    .forEach((name, topic) ->
                            identity.put(TOPIC_ID + name, topic.topicId().toString()));
            add(identity);
        }
    }

    /** How a record is named, to users and in the manifest. */
    public static String place(String topic, int partition, long offset) {
        return topic + "-" + partition + "@" + offset;
    }

    /** The places of the disowned records, for a reader that has no {@link Log}. */
    public static Set<String> skippedPlaces(LogReader reader, Topics topics) {
        Map<String, Boolean> standing = new HashMap<>();
        reader.read(topics.manifest(), record -> {
            if (record.key() != null && record.key().startsWith(SKIP)) {
                standing.put(record.key().substring(SKIP.length()), record.value() != null);
            }
            return true;
        });
        return Set.copyOf(Maps.filterValues(standing, Boolean::booleanValue).keySet());
    }

    /** Disowns a record that nobody can read, for every instance and for good. It stays in its topic. */
    public void skip(String place) {
        if (!isSkipped(place)) {
            add(Map.of(SKIP + place, ""));
        }
    }

    public boolean isSkipped(String place) {
        return manifest.containsKey(SKIP + place);
    }

    /** Throws {@link DamagedLogException} if there is damage, and anything else if Kafka does not answer in time. */
    public void check() {
        Optional<String> damage = identityDamage().or(this::settingsDamage).or(this::lostRecords);
        if (damage.isPresent()) {
            throw new DamagedLogException("The log is damaged: " + damage.get());
        }
    }

    /** Like {@link #check}, but outlasts the move of a dead broker's partitions to another. */
    public void checkPatiently() {
        long deadline = System.nanoTime() + FAILOVER_LIMIT.toNanos();
        while (true) {
            try {
                check();
                return;
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof TimeoutException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }

    /** Says which topics these are. State built from one identity is of no use for another. */
    public String identity() {
        return Maps.filterKeys(manifest, key -> !key.startsWith(SKIP)).toString();
    }

    /** Says which records are disowned. */
    public String skipped() {
        return Maps.filterKeys(manifest, key -> key.startsWith(SKIP)).toString();
    }

    private Optional<String> identityDamage() {
        var described =
                admin.describeTopics(topics.partitioned(), new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS));
        for (String name : topics.partitioned()) {
            TopicDescription topic;
            try {
                topic = join(requireNonNull(described.topicNameValues().get(name)));
            } catch (CompletionException e) {
                if (Throwables.getRootCause(e) instanceof UnknownTopicOrPartitionException) {
                    return Optional.of("topic %s has been deleted. %s".formatted(name, RESTORE));
                }
                throw e;
            }
            String id = topic.topicId().toString();
            if (!manifest.getOrDefault(TOPIC_ID + name, id).equals(id)) {
                return Optional.of("topic %s was deleted and made again. %s".formatted(name, RESTORE));
            }
            String partitions = String.valueOf(topic.partitions().size());
            if (!partitions.equals(manifest.get(PARTITIONS))) {
                return Optional.of(
                        "topic %s has %s partitions, and the log was created with %s. Back it up, and restore that to new topics."
                                .formatted(name, partitions, manifest.get(PARTITIONS)));
            }
        }
        return Optional.empty();
    }

    private Optional<String> settingsDamage() {
        List<ConfigResource> resources = eventTopics().stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        Map<ConfigResource, Config> configs =
                join(admin.describeConfigs(resources, new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all());
        return configs.entrySet().stream()
                .filter(topic -> topic.getValue()
                        .get(TopicConfig.CLEANUP_POLICY_CONFIG)
                        .value()
                        .contains("delete"))
                .findFirst()
                .map(topic -> "topic %s may delete events. Set its cleanup.policy to compact."
                        .formatted(topic.getKey().name()));
    }

    /** Compaction leaves a partition's start where it is; only deletion moves it. */
    private Optional<String> lostRecords() {
        return log
                .offsets(eventTopics(), log.partitions(), OffsetSpec.earliest(), false, ANSWER_LIMIT)
                .entrySet()
                .stream()
                .filter(start -> start.getValue() > 0)
                .findFirst()
                .map(start -> "%s has lost its records before offset %d. %s"
                        .formatted(start.getKey(), start.getValue(), RESTORE));
    }

    private List<String> eventTopics() {
        return List.of(topics.catalogEvents(), topics.statementEvents());
    }

    private void add(Map<String, String> entries) {
        Manifest.write(log, entries);
        manifest.putAll(entries);
    }
}
