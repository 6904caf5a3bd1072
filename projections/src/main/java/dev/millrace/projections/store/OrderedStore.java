package dev.millrace.projections.store;

import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sorted map with one writer and any number of readers. */
public interface OrderedStore {
    /** Ends each part of a key, so the key of some parts is a prefix of every key that adds more. */
    char PART_END = '\0';

    static String key(String... parts) {
        var key = new StringBuilder();
        for (String part : parts) {
            key.append(part).append(PART_END);
        }
        return key.toString();
    }

    /** The part that follows {@code prefix} in {@code key}. */
    static String partAfter(String prefix, String key) {
        return key.substring(prefix.length(), key.indexOf(PART_END, prefix.length()));
    }

    /** A part that sorts as the number, which must not be negative, does. */
    static String sortable(long number) {
        String digits = Long.toString(number);
        return (char) ('a' + digits.length()) + digits;
    }

    byte @Nullable [] get(String key);

    /** A null value deletes the key. */
    void put(String key, byte @Nullable [] value);

    /** Writes what only a read of an earlier revision will need. */
    default void putPast(Supplier<String> key, byte[] value) {
        put(key.get(), value);
    }

    SortedMap<String, byte[]> scan(String prefix);

    /** The values under a prefix, in key order, for more than should be in memory at once. */
    default Stream<byte[]> values(String prefix) {
        return scan(prefix).values().stream();
    }

    /** The value of the first key with this prefix that is not before {@code from}. */
    Optional<byte[]> first(String prefix, String from);
}
