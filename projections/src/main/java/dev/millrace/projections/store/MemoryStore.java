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
import org.jspecify.annotations.Nullable;

/** A store on the heap, for a fold that one thread runs and reads. */
public sealed class MemoryStore implements OrderedStore permits PresentStore {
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
            sortedKeys.remove(key);
        } else if (entries.put(key, value) == null) {
            unsortedKeys.add(key);
        }
    }

    @Override
    public SortedMap<String, byte[]> scan(String prefix) {
        SortedMap<String, byte[]> found = new TreeMap<>();
        keys().subSet(prefix, prefix + Character.MAX_VALUE).forEach(key -> found.put(key, entries.get(key)));
        return found;
    }

    @Override
    public Optional<byte[]> first(String prefix, String from) {
        return Optional.ofNullable(keys().ceiling(from))
                .filter(key -> key.startsWith(prefix))
                .map(entries::get);
    }

    private NavigableSet<String> keys() {
        unsortedKeys.stream().filter(entries::containsKey).forEach(sortedKeys::add);
        unsortedKeys.clear();
        return sortedKeys;
    }
}
