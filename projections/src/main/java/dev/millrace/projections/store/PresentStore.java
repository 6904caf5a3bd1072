package dev.millrace.projections.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A store on the heap for a replay that wants only its last revision. It drops the past, so it is as large as the catalog. */
public final class PresentStore implements OrderedStore {
    private final Map<String, byte[]> entries = new HashMap<>();
    private final NavigableSet<String> sortedKeys = new TreeSet<>();
    /** A fold seldom scans, so keys are sorted only when it does. */
    private final List<String> unsortedKeys = new ArrayList<>();

    @Override
    public byte @Nullable [] get(String key) {
        return entries.get(key);
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
        if (value == null) {
            entries.remove(key);
        } else if (entries.put(key, value) == null) {
            unsortedKeys.add(key);
        }
    }

    @Override
    public void putPast(Supplier<String> key, byte[] value) {}

    @Override
    public SortedMap<String, byte[]> scan(String prefix) {
        sortedKeys.addAll(unsortedKeys);
        unsortedKeys.clear();
        SortedMap<String, byte[]> found = new TreeMap<>();
        sortedKeys
                .subSet(prefix, prefix + Character.MAX_VALUE)
                .forEach(key -> found.compute(key, (same, none) -> entries.get(key)));
        return found;
    }

    @Override
    public Optional<byte[]> first(String prefix, String from) {
        throw new IllegalStateException("A store of the present was asked about the past");
    }
}
