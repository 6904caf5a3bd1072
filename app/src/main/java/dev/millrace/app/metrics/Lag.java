package dev.millrace.app.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Maps;
import dev.millrace.projections.Projections;
import dev.millrace.projections.log.LogSettings;
import dev.millrace.schemas.Topics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** How many records each reader of the log has yet to read. Not a number while Kafka does not answer. */
final class Lag implements AutoCloseable {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);
    private static final String PROJECTIONS = "projections";
    private static final String DECIDER = "decider";
    private static final String COMMANDS = "commands";

    private final Admin admin;
    private final Topics topics;
    private final Projections projections;
    private final Map<String, Double> byReader = new HashMap<>();

    Lag(LogSettings log, Projections projections, MeterRegistry registry) {
        this.admin = Admin.create(new HashMap<String, Object>(log.clientProperties()));
        this.topics = log.topics();
        this.projections = projections;
        for (String reader : List.of(PROJECTIONS, DECIDER, COMMANDS)) {
            Gauge.builder("millrace.lag.records", () -> byReader.getOrDefault(reader, Double.NaN))
                    .description("Records that have been written and not yet read")
                    .tag("reader", reader)
                    .register(registry);
        }
    }

    void refresh() {
        byReader.clear();
        try {
            byReader.put(PROJECTIONS, behind(ends(topics.decided()), projections.foldedUpTo()));
            byReader.put(DECIDER, behind(ends(List.of(topics.admitted())), committed(DECIDER)));
            byReader.put(COMMANDS, behind(ends(List.of(topics.commands())), committed(COMMANDS)));
        } catch (ExecutionException | TimeoutException kafkaIsDown) {
            byReader.clear();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private static double behind(Map<TopicPartition, Long> ends, Map<TopicPartition, Long> read) {
        return ends.entrySet().stream()
                .mapToDouble(end -> (double) Math.max(0, end.getValue() - read.getOrDefault(end.getKey(), 0L)))
                .sum();
    }

    private Map<TopicPartition, Long> ends(List<String> names)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        await(admin.describeTopics(names).allTopicNames())
                .forEach((name, topic) -> topic.partitions()
                        .forEach(part -> asked.put(new TopicPartition(name, part.partition()), OffsetSpec.latest())));
        return Maps.transformValues(await(admin.listOffsets(asked).all()), end -> end.offset());
    }

    private Map<TopicPartition, Long> committed(String role)
            throws ExecutionException, InterruptedException, TimeoutException {
        var offsets =
                await(admin.listConsumerGroupOffsets(topics.prefix() + role).partitionsToOffsetAndMetadata());
        return Maps.transformValues(offsets, offset -> offset == null ? 0L : offset.offset());
    }

    private static <T> T await(KafkaFuture<T> answer)
            throws ExecutionException, InterruptedException, TimeoutException {
        return answer.get(ANSWER_LIMIT.toMillis(), MILLISECONDS);
    }
}
