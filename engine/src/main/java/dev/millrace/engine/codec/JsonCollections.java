package dev.millrace.engine.codec;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.jspecify.annotations.Nullable;

/** Readers of arrays and maps. */
public final class JsonCollections {
    private JsonCollections() {}

    public static ValueReader<JsonInput> array(
            ValueReader<JsonInput> element, IntFunction<@Nullable Object[]> newArray) {
        return in -> {
            if (in.takeNull()) {
                return null;
            }
            List<@Nullable Object> elements = new ArrayList<>();
            for (boolean more = in.open('[', ']'); more; more = in.goesOn(']')) {
                elements.add(element.read(in));
            }
            return new GenericArrayData(elements.toArray(newArray.apply(elements.size())));
        };
    }

    /** From an object. The kind of map decides the order of the entries. */
    public static ValueReader<JsonInput> map(
            ValueReader<JsonInput> key, ValueReader<JsonInput> value, Supplier<Map<Object, @Nullable Object>> newMap) {
        return in -> {
            if (in.takeNull()) {
                return null;
            }
            Map<Object, @Nullable Object> entries = newMap.get();
            for (boolean more = in.open('{', '}'); more; more = in.goesOn('}')) {
                int before = entries.size();
                entries.put(in.key(key), value.read(in));
                UnusualRecord.unless(entries.size() > before);
            }
            return new GenericMapData(entries);
        };
    }
}
