package dev.millrace.engine.codec;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/** Reads an object as a row. A topic's keys mostly come in one order, so each is first compared with the one that came there last time. */
public final class JsonObjectReader implements ValueReader<JsonInput> {
    private static final int MAX_OTHER_KEYS = 1000;
    private static final int NO_COLUMN = -1;

    private static final class Key {
        final int column;
        final byte[] spelling;

        @Nullable
        Key next;

        Key(StringData name, int column) {
            this.column = column;
            this.spelling = JsonOutput.key(name.toString());
        }
    }

    private final ValueReader<JsonInput>[] columns;
    private final IntFunction<@Nullable Object> whenAbsent;
    private final boolean skipsOtherKeys;
    private final Map<StringData, Key> keys = new HashMap<>();
    private final Key beforeFirst = new Key(StringData.fromString(""), NO_COLUMN);

    /** For each column, the number of the last object that had it. */
    private final long[] seenIn;

    private long objects;

    @SuppressWarnings("unchecked")
    public JsonObjectReader(
            List<String> names,
            List<ValueReader<JsonInput>> columns,
            IntFunction<@Nullable Object> whenAbsent,
            boolean skipsOtherKeys) {
        this.columns = columns.toArray(ValueReader[]::new);
        this.whenAbsent = whenAbsent;
        this.skipsOtherKeys = skipsOtherKeys;
        this.seenIn = new long[names.size()];
        for (int i = 0; i < names.size(); i++) {
            StringData name = StringData.fromString(names.get(i));
            keys.put(name, new Key(name, i));
        }
    }

    @Override
    public @Nullable Object read(JsonInput in) throws IOException {
        if (in.takeNull()) {
            return null;
        }
        var row = new GenericRowData(columns.length);
        long object = ++objects;
        int found = 0;
        Key key = beforeFirst;
        for (boolean more = in.open('{', '}'); more; more = in.goesOn('}')) {
            key = keyAfter(key, in);
            if (key.column == NO_COLUMN) {
                in.skipValue(0);
            } else {
                UnusualRecord.unless(seenIn[key.column] != object);
                seenIn[key.column] = object;
                row.setField(key.column, columns[key.column].read(in));
                found++;
            }
        }
        for (int i = 0; found < columns.length && i < columns.length; i++) {
            if (seenIn[i] != object) {
                row.setField(i, whenAbsent.apply(i));
            }
        }
        return row;
    }

    private Key keyAfter(Key previous, JsonInput in) throws IOException {
        Key expected = previous.next;
        if (expected != null && in.take(expected.spelling)) {
            return expected;
        }
        var name = (StringData) in.key(JsonInput::text);
        Key key = keys.get(name);
        if (key == null) {
            UnusualRecord.unless(skipsOtherKeys);
            key = new Key(name, NO_COLUMN);
            if (keys.size() >= columns.length + MAX_OTHER_KEYS) {
                return key;
            }
            // A slice would keep its whole record in memory.
            keys.put(StringData.fromString(name.toString()), key);
        }
        previous.next = key;
        return key;
    }
}
