package dev.millrace.bench.alone;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** The least that an exactly-once command can cost: a Streams application that copies one topic to another. */
final class BareStreams implements AutoCloseable {
    private static final String REQUESTS = "bare-requests";
    private static final String REPLIES = "bare-replies";
    private static final String PAYLOAD = "x".repeat(200);

    private final Map<String, CompletableFuture<Void>> waiting = new ConcurrentHashMap<>();
    private final KafkaProducer<String, String> producer;
    private final KafkaStreams streams;
    private volatile boolean closed;

    BareStreams(String bootstrapServers, Path stateFolder) throws Exception {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "linger.ms",
                0,
                "retry.backoff.ms",
                2,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        try (Admin admin = Admin.create(config)) {
            admin.createTopics(List.of(new NewTopic(REQUESTS, 1, (short) 1), new NewTopic(REPLIES, 1, (short) 1)))
                    .all()
                    .get();
        }
        producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
        streams = copier(config, stateFolder);
        streams.start();
        new Thread(() -> readReplies(config), "bare-replies").start();
    }

    /** Returns once the copy is committed and has been read. */
    void roundTrip() throws Exception {
        String id = UUID.randomUUID().toString();
        var reply = new CompletableFuture<Void>();
        waiting.put(id, reply);
        var unused = producer.send(new ProducerRecord<>(REQUESTS, id, PAYLOAD));
        reply.get(1, TimeUnit.MINUTES);
    }

    @Override
    public void close() {
        closed = true;
        streams.close(Duration.ofSeconds(10));
        producer.close(Duration.ZERO);
    }

    private static KafkaStreams copier(Map<String, Object> common, Path stateFolder) {
        Map<String, Object> config = new HashMap<>(common);
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, "bare");
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 2);
        config.put(StreamsConfig.POLL_MS_CONFIG, 2);
        var builder = new StreamsBuilder();
        builder.stream(REQUESTS, Consumed.with(Serdes.String(), Serdes.String()))
                .to(REPLIES, Produced.with(Serdes.String(), Serdes.String()));
        return new KafkaStreams(builder.build(), new StreamsConfig(config));
    }

    private void readReplies(Map<String, Object> config) {
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(REPLIES, 0)));
            while (!closed) {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(reply ->
                                requireNonNull(waiting.remove(reply.key())).complete(null));
            }
        }
    }
}
