package dev.millrace.engine.kafka;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.header.Header;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the records of a transaction before they are sent, as a broker may afterwards: a record is left out only for a
 * later one with its key, and the rest keep their order. So each commit shows the same table, and nothing needs saving.
 */
@SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
final class LatestRecords {
    /** So many of each transaction cost too little to be worth holding back. */
    static final int SENT_AT_ONCE = 1000;

    /** What the objects around a held record's bytes take. */
    static final int BYTES_AROUND_A_RECORD = 200;

    private static final long MOST_BYTES = 32 << 20;

    /** Holding costs more than it saves unless one in so many records is left out. */
    private static final int WORTHWHILE = 8;

    private final ThrowingConsumer<ProducerRecord<byte[], byte[]>, IOException> sender;
    private final long room;

    /** In the order in which the keys were last written. */
    private final Map<Address, ProducerRecord<byte[], byte[]>> held = new LinkedHashMap<>(16, 0.75f, true);

    private long heldBytes;
    private long leftOut;
    private long toSendAtOnce = SENT_AT_ONCE;

    LatestRecords(ThrowingConsumer<ProducerRecord<byte[], byte[]>, IOException> sender, long room) {
        this.sender = sender;
        this.room = room;
    }

    static long roomInThisHeap() {
        return Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 64);
    }

    void add(ProducerRecord<byte[], byte[]> record) throws IOException {
        if (toSendAtOnce > 0) {
            toSendAtOnce--;
            sender.accept(record);
            return;
        }
        ProducerRecord<byte[], byte[]> earlier = held.put(new Address(record), record);
        heldBytes += weightOf(record);
        if (earlier != null) {
            heldBytes -= weightOf(earlier);
            leftOut++;
        }
        if (heldBytes > room) {
            sendHeld();
        }
    }

    void endTransaction() throws IOException {
        sendHeld();
        toSendAtOnce = Math.max(toSendAtOnce, SENT_AT_ONCE);
    }

    private void sendHeld() throws IOException {
        for (ProducerRecord<byte[], byte[]> record : held.values()) {
            sender.accept(record);
        }
        long taken = held.size() + leftOut;
        if (leftOut * WORTHWHILE < taken) {
            toSendAtOnce = taken * WORTHWHILE;
        }
        held.clear();
        heldBytes = 0;
        leftOut = 0;
    }

    /** The map goes on holding the key of the first record too. */
    private static long weightOf(ProducerRecord<byte[], byte[]> record) {
        long bytes = BYTES_AROUND_A_RECORD
                + 2 * TransactionalWriter.sizeOf(record.key())
                + TransactionalWriter.sizeOf(record.value());
        for (Header header : record.headers().toArray()) {
            bytes += BYTES_AROUND_A_RECORD + TransactionalWriter.sizeOf(header.value());
        }
        return bytes;
    }

    /** Comparable, so that keys whose hashes collide are still found quickly. */
    private static final class Address implements Comparable<Address> {
        private final String topic;
        private final byte[] key;

        Address(ProducerRecord<byte[], byte[]> record) {
            this.topic = record.topic();
            this.key = record.key();
        }

        @Override
        public int compareTo(Address other) {
            int byKey = Arrays.compare(key, other.key);
            return byKey == 0 ? topic.compareTo(other.topic) : byKey;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Address && compareTo((Address) other) == 0;
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(key);
        }
    }
}
