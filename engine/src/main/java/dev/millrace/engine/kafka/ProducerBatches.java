package dev.millrace.engine.kafka;

import java.util.Properties;

/**
 * Has a transaction's records sent in large batches, which nobody waits for before the commit. Each partition fills a batch
 * of its own, so the batches shrink as partitions are added, and a producer's memory stays what it was.
 */
final class ProducerBatches {
    private static final String SIZE = "batch.size";
    private static final String LINGER_MILLIS = "50";
    private static final long KAFKAS_SIZE = 16 << 10;
    private static final long LARGEST = 256 << 10;
    private static final String KAFKAS_MEMORY = Integer.toString(32 << 20);

    /** One that is being filled, and one on its way. */
    private static final int BATCHES_OF_A_PARTITION = 2;

    private ProducerBatches() {}

    /** The table's own settings win. */
    static Properties fitted(Properties table, int partitions) {
        var client = new Properties();
        client.putAll(table);
        long share = number(table, "buffer.memory", KAFKAS_MEMORY) / BATCHES_OF_A_PARTITION / partitions;
        long size = Math.min(Long.highestOneBit(share), number(table, "max.request.size", Long.toString(LARGEST)));
        client.putIfAbsent(SIZE, Long.toString(Math.max(KAFKAS_SIZE, Math.min(size, LARGEST))));
        // Kafka refuses a time for delivery that leaves no room to linger.
        if (!table.containsKey("delivery.timeout.ms")) {
            client.putIfAbsent("linger.ms", LINGER_MILLIS);
        }
        return client;
    }

    private static long number(Properties client, String key, String fallback) {
        return Long.parseLong(String.valueOf(client.getOrDefault(key, fallback)).strip());
    }
}
