package dev.millrace.projections.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.millrace.projections.store.OrderedStore;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small set that every statement passes through. With a key for each member, a scan would wade through the deleted
 * keys of all that ever were in it. So members are listed in a few values, each changed by one write that is safe to
 * repeat.
 */
record UidSet(OrderedStore store, String prefix) {
    private static final int LISTS = 16;
    private static final CharMatcher ENTRY_START = CharMatcher.is('<');
    private static final Splitter ENTRIES = Splitter.on(CharMatcher.anyOf("<>")).omitEmptyStrings();

    int count() {
        return lists().mapToInt(ENTRY_START::countIn).sum();
    }

    Stream<String> members() {
        return lists().flatMap(ENTRIES::splitToStream).sorted();
    }

    void set(String uid, boolean member) {
        int list = Math.floorMod(uid.hashCode(), LISTS);
        String entries = read(list);
        String entry = "<" + uid + ">";
        if (entries.contains(entry) != member) {
            String changed = member ? entries + entry : entries.replace(entry, "");
            store.put(prefix + list, changed.isEmpty() ? null : changed.getBytes(UTF_8));
        }
    }

    private Stream<String> lists() {
        return IntStream.range(0, LISTS).mapToObj(this::read);
    }

    private String read(int list) {
        byte[] stored = store.get(prefix + list);
        return stored == null ? "" : new String(stored, UTF_8);
    }
}
