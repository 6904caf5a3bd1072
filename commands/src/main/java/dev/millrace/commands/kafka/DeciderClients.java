package dev.millrace.commands.kafka;

import dev.millrace.projections.log.StreamsClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The two things that the decider needs of its clients and Streams has no setting for. */
final class DeciderClients extends StreamsClients {
    private static final Duration BRIEF_POLL = Duration.ofMillis(1);
    private static final int BRIEF_POLLS = 5;

    private final String transactionalId;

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

    /** Streams commits only between polls. Brief polls after a command commit it at once; long ones keep idling cheap. */
    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            private int briefPollsLeft;

            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                boolean brief = briefPollsLeft > 0 && timeout.compareTo(BRIEF_POLL) > 0;
                ConsumerRecords<byte[], byte[]> records = super.poll(brief ? BRIEF_POLL : timeout);
                if (!records.isEmpty()) {
                    briefPollsLeft = BRIEF_POLLS;
                } else if (brief) {
                    briefPollsLeft--;
                }
                return records;
            }
        };
    }
}
