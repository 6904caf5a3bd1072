package dev.millrace.bench.jobs;

import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.bench.rig.Workspace;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A broker that does not sync. It runs in this process, so it can tell when a job first read and last wrote. */
final class ObservedBroker implements AutoCloseable {
    private static final int PARTITIONS = 4;
    private static final String BYTES_OUT = "kafka.server:type=BrokerTopicMetrics,name=BytesOutPerSec";

    private final Path folder;
    private final EmbeddedBroker broker;
    private final Admin admin;

    ObservedBroker(Workspace workspace) throws Exception {
        folder = workspace.newFolder("broker");
        broker = EmbeddedBroker.start(
                folder,
                Ports.free(),
                Map.of(
                        "log.flush.interval.messages",
                        String.valueOf(Long.MAX_VALUE),
                        "log.retention.ms",
                        "-1",
                        "metrics.jmx.exclude",
                        "",
                        "auto.create.topics.enable",
                        "false",
                        // Output that is gone soon is never written to the disk during another job.
                        "log.segment.delete.delay.ms",
                        "0"));
        admin = Admin.create(Map.of("bootstrap.servers", address()));
    }

    String address() {
        return broker.bootstrapServers();
    }

    void create(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                .all()
                .get();
        // A consumer waits until the broker has made the partitions.
        readCommitted(topic, none -> {});
    }

    void delete(String topic) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
    }

    /** Deals the records out to the partitions, in batches of Kafka's default size. */
    void fill(String topic, int count, RecordShape shape, WireFormat.Encoder encoder) throws Exception {
        create(topic);
        Map<String, Object> config = Map.of("bootstrap.servers", address(), "linger.ms", 100);
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int number = 0; number < count; number++) {
                var unused = producer.send(
                        new ProducerRecord<>(topic, number % PARTITIONS, null, encoder.encode(shape.record(number))));
            }
        }
        // Or the system would write them back in the middle of some job.
        for (Path segment : segments(topic)) {
            try (var file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                file.force(false);
            }
        }
    }

    void readCommitted(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                address(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                10,
                "receive.buffer.bytes",
                1 << 20);
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(partitions(topic));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions(topic));
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(20)).forEach(reader);
            }
        }
    }

    /** Of all records that consumers have fetched so far. */
    long bytesServed() throws JMException {
        return (Long) ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName(BYTES_OUT), "Count");
    }

    /** A commit counts, since it leaves a marker in the topic. */
    Instant lastWrite(String topic) throws IOException {
        List<Instant> writes = new ArrayList<>();
        for (Path segment : segments(topic)) {
            writes.add(Files.getLastModifiedTime(segment).toInstant());
        }
        return Collections.max(writes);
    }

    @Override
    public void close() {
        admin.close();
        broker.close();
    }

    private List<Path> segments(String topic) throws IOException {
        List<Path> segments = new ArrayList<>();
        for (TopicPartition partition : partitions(topic)) {
            try (var logs = Files.newDirectoryStream(folder.resolve(partition.toString()), "*.log")) {
                logs.forEach(segments::add);
            }
        }
        return segments;
    }

    private static List<TopicPartition> partitions(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(number -> new TopicPartition(topic, number))
                .toList();
    }
}
