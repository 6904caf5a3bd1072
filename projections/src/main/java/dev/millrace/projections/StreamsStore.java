package dev.millrace.projections;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.millrace.projections.store.OrderedStore;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Kafka Streams global store, which exists only once Streams has started. */
final class StreamsStore implements OrderedStore {
    private static final StringSerializer KEYS = new StringSerializer();
    private static final int CACHE_BYTES = 2 << 20;
    private static final int ENTRY_BYTES = 160;
    private static final int BATCH_ENTRIES = 500;

    private volatile @Nullable KeyValueStore<String, byte[]> store;

    /**
     * A command reads the same few keys dozens of times, most of them absent. A write waits for a load of its key that
     * is under way, so a value that a reader has just fetched never replaces a newer one.
     */
    private final LoadingCache<String, Optional<byte[]>> recent = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHE_BYTES)
            .<String, Optional<byte[]>>weigher((key, value) -> ENTRY_BYTES
                    + key.length()
                    + value.map(bytes -> bytes.length).orElse(0))
            .build(key -> Optional.ofNullable(store().get(key)));

    void attach(KeyValueStore<String, byte[]> opened) {
        store = opened;
        recent.invalidateAll();
    }

    @Override
    public byte @Nullable [] get(String key) {
        return recent.get(key).orElse(null);
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
        store().put(key, value);
        recent.asMap().compute(key, (same, old) -> old == null ? null : Optional.ofNullable(value));
    }

    @Override
    public SortedMap<String, byte[]> scan(String prefix) {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        try (KeyValueIterator<String, byte[]> found = store().prefixScan(prefix, KEYS)) {
            found.forEachRemaining(entry -> entries.put(entry.key, entry.value));
        }
        return entries;
    }

    /** Reads in batches, so that a stream which is dropped halfway leaves no iterator open. */
    @Override
    public Stream<byte[]> values(String prefix) {
        return Stream.iterate(
                        batch(prefix, prefix),
                        batch -> !batch.isEmpty(),
                        batch -> batch(prefix, batch.get(batch.size() - 1).key + Character.MIN_VALUE))
                .flatMap(List::stream)
                .map(entry -> entry.value);
    }

    @Override
    public Optional<byte[]> first(String prefix, String from) {
        try (KeyValueIterator<String, byte[]> found = store().range(from, prefix + Character.MAX_VALUE)) {
            return found.hasNext() ? Optional.of(found.next().value) : Optional.empty();
        }
    }

    private List<KeyValue<String, byte[]>> batch(String prefix, String from) {
        try (KeyValueIterator<String, byte[]> found = store().range(from, prefix + Character.MAX_VALUE)) {
            return ImmutableList.copyOf(Iterators.limit(found, BATCH_ENTRIES));
        }
    }

    private KeyValueStore<String, byte[]> store() {
        return requireNonNull(store, "The projections have not started");
    }
}
