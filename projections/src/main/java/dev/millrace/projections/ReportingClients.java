package dev.millrace.projections;

import com.google.common.collect.Maps;
import dev.millrace.projections.log.StreamsClients;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reports how far the global stores have got. Their processors cannot tell, because they never see the transaction
 * markers and aborted records with which a partition may end.
 */
final class ReportingClients extends StreamsClients {
    @FunctionalInterface
    interface Progress {
        void reached(Map<TopicPartition, Long> positions);
    }

    private final Progress foldedUpTo;

    ReportingClients(Progress foldedUpTo) {
        this.foldedUpTo = foldedUpTo;
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                // Streams polls again only once it has processed all that the last poll returned.
                foldedUpTo.reached(Maps.toMap(assignment(), this::position));
                return super.poll(timeout);
            }
        };
    }
}
