package dev.millrace.projections.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.millrace.projections.store.OrderedStore;
import java.util.stream.IntStream;

/**
 * Which of an environment's statements are PENDING. Each submission counts them, and a scan would wade through the keys
 * of all that ever were. So they are listed in a few values, each changed by one write that is safe to repeat.
 */
record PendingIndex(OrderedStore store, String environment) {
    private static final int LISTS = 16;
    private static final CharMatcher ENTRY_START = CharMatcher.is('<');

    int count() {
        return IntStream.range(0, LISTS)
                .map(list -> ENTRY_START.countIn(read(list)))
                .sum();
    }

    void set(String uid, boolean pending) {
        int list = Math.floorMod(uid.hashCode(), LISTS);
        String entries = read(list);
        String entry = "<" + uid + ">";
        if (entries.contains(entry) != pending) {
            String changed = pending ? entries + entry : entries.replace(entry, "");
            store.put(keyOf(list), changed.isEmpty() ? null : changed.getBytes(UTF_8));
        }
    }

    private String read(int list) {
        byte[] stored = store.get(keyOf(list));
        return stored == null ? "" : new String(stored, UTF_8);
    }

    private String keyOf(int list) {
        return OrderedStore.key("pending", environment, String.valueOf(list));
    }
}
