package dev.millrace.commands.kafka;

import dev.millrace.projections.log.BytesConsumer;
import dev.millrace.projections.log.StreamsClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** The two things that the decider needs of its clients and Streams has no setting for. */
final class DeciderClients extends StreamsClients {
    private final String transactionalId;
    private final Map<Integer, Long> lastPolledByPartition = new ConcurrentHashMap<>();

    DeciderClients(String transactionalId) {
        this.transactionalId = transactionalId;
    }

    /** Streams picks a new id at each start, which would leave a killed process's transaction open until it times out. */
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        Map<String, Object> stable = new HashMap<>(config);
        stable.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        return super.getProducer(stable);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new BytesConsumer(config) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
                records.forEach(record -> lastPolledByPartition.put(record.partition(), record.offset()));
                return records;
            }
        };
    }

    /** Whether no other command of its partition has arrived behind this one. */
    boolean isLastPolled(RecordMetadata record) {
        return record.offset() >= lastPolledByPartition.getOrDefault(record.partition(), 0L);
    }
}
