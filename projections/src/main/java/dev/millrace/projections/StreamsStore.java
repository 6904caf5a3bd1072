package dev.millrace.projections;

import static java.util.Objects.requireNonNull;

import dev.millrace.projections.store.OrderedStore;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Kafka Streams global store, which exists only once Streams has started. */
final class StreamsStore implements OrderedStore {
    private static final StringSerializer KEYS = new StringSerializer();

    private volatile @Nullable KeyValueStore<String, byte[]> store;

    void attach(KeyValueStore<String, byte[]> opened) {
        store = opened;
    }

    @Override
    public byte @Nullable [] get(String key) {
        return store().get(key);
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
        store().put(key, value);
    }

    @Override
    public SortedMap<String, byte[]> scan(String prefix) {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        try (KeyValueIterator<String, byte[]> found = store().prefixScan(prefix, KEYS)) {
            found.forEachRemaining(entry -> entries.put(entry.key, entry.value));
        }
        return entries;
    }

    @Override
    public Optional<byte[]> first(String prefix, String from) {
        try (KeyValueIterator<String, byte[]> found = store().range(from, prefix + Character.MAX_VALUE)) {
            return found.hasNext() ? Optional.of(found.next().value) : Optional.empty();
        }
    }

    private KeyValueStore<String, byte[]> store() {
        return requireNonNull(store, "The projections have not started");
    }
}
