package dev.millrace.bench.jobs;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Sums up a topic's bytes, whatever their order. Of records with a key, only the last one counts. */
final class OutputDigest implements Consumer<ConsumerRecord<byte[], byte[]>> {
    record Sum(long rows, long hash) {}

    private final Map<ByteBuffer, Long> latest = new HashMap<>();
    private long appended;
    private long appendedHash;

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null) {
            appended++;
            appendedHash += hash(record.value());
        } else if (record.value() == null) {
            latest.remove(ByteBuffer.wrap(record.key()));
        } else {
            latest.put(ByteBuffer.wrap(record.key()), hash(Bytes.concat(record.key(), record.value())));
        }
    }

    Sum sum() {
        return new Sum(appended + latest.size(), latest.values().stream().reduce(appendedHash, Long::sum));
    }

    private static long hash(byte[] bytes) {
        return Hashing.farmHashFingerprint64().hashBytes(bytes).asLong();
    }
}
