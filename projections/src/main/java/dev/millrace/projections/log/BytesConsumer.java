package dev.millrace.projections.log;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer for Streams. It has no offsets of its own to commit, so closing does not wait out the fetch in flight. */
public class BytesConsumer extends KafkaConsumer<byte[], byte[]> {
    public BytesConsumer(Map<String, Object> config) {
        super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void close() {
        close(CloseOptions.timeout(Duration.ZERO));
    }

    @Override
    public void close(CloseOptions options) {
        super.close(options.withTimeout(Duration.ZERO));
    }
}
