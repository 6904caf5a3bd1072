package dev.millrace.engine.internals.job;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a join keeps for one key, side by side in one array. As objects each would take five, which the collector
 * copies and a checkpoint seeks all over the heap. Bytes are never overwritten, so a row that has been handed out stays whole.
 */
final class PackedRows<V> extends AbstractMap<RowData, V> {
    /** A row is found by comparing every hash, and adding one may copy all the others. */
    private static final int MOST_ROWS = 64;

    private static final int LONGEST_ROW = 1024;

    private static final int HASH = 0;
    private static final int START = 1;
    private static final int LENGTH = 2;
    private static final int INTS_OF_A_ROW = 3;
    private static final int ABSENT = -1;

    private final int arity;
    private byte[] bytes = {};
    private int[] places = {};
    private @Nullable Object[] values = {};
    private int size;
    private int end;

    private PackedRows(int arity) {
        this.arity = arity;
    }

    /** Returns the map that has the row. Only a row that is new, which no iteration would survive, can make that another one. */
    static <V> Map<RowData, V> with(@Nullable Map<RowData, V> present, RowData row, V value) {
        Map<RowData, V> rows = present == null ? new PackedRows<>(row.getArity()) : present;
        boolean packed = rows instanceof PackedRows;
        boolean fits = rows.size() < MOST_ROWS && isSmall(row);
        if (packed && !fits && !rows.containsKey(row)) {
            rows = unpacked(rows);
        } else if (!packed
                && fits
                && rows.size() < MOST_ROWS / 2
                && !rows.containsKey(row)
                && rows.keySet().stream().allMatch(PackedRows::isSmall)) {
            // Flink makes a HashMap when it restores a key, and when it copies one that a checkpoint is reading.
            rows = new PackedRows<>(row.getArity());
            rows.putAll(Objects.requireNonNull(present));
        }
        rows.put(row, value);
        return rows;
    }

    @SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
    private static boolean isSmall(RowData row) {
        return row instanceof BinaryRowData && ((BinaryRowData) row).getSizeInBytes() <= LONGEST_ROW;
    }

    private static <V> Map<RowData, V> unpacked(Map<RowData, V> packed) {
        Map<RowData, V> rows = new HashMap<>();
        packed.forEach((row, value) -> rows.put(((BinaryRowData) row).copy(), value));
        return rows;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(Object row) {
        return indexOf(row, row.hashCode()) != ABSENT;
    }

    @Override
    public @Nullable V get(Object row) {
        int index = indexOf(row, row.hashCode());
        return index == ABSENT ? null : valueAt(index);
    }

    @Override
    public @Nullable V put(RowData row, V value) {
        int hash = row.hashCode();
        int index = indexOf(row, hash);
        if (index == ABSENT) {
            index = append((BinaryRowData) row, hash);
        }
        V former = valueAt(index);
        values[index] = value;
        return former;
    }

    @Override
    public @Nullable V remove(Object row) {
        int index = indexOf(row, row.hashCode());
        if (index == ABSENT) {
            return null;
        }
        V former = valueAt(index);
        size--;
        int place = index * INTS_OF_A_ROW;
        System.arraycopy(places, place + INTS_OF_A_ROW, places, place, size * INTS_OF_A_ROW - place);
        System.arraycopy(values, index + 1, values, index, size - index);
        values[size] = null;
        return former;
    }

    /** In the order of adding. A join changes nothing through it. */
    @Override
    public Set<Entry<RowData, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Entry<RowData, V>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < size;
                    }

                    @Override
                    public Entry<RowData, V> next() {
                        int index = Objects.checkIndex(next++, size);
                        return new SimpleImmutableEntry<>(rowAt(index), valueAt(index));
                    }
                };
            }
        };
    }

    private int indexOf(Object row, int hash) {
        for (int index = 0; index < size; index++) {
            if (places[index * INTS_OF_A_ROW + HASH] == hash && row.equals(rowAt(index))) {
                return index;
            }
        }
        return ABSENT;
    }

    private RowData rowAt(int index) {
        var row = new BinaryRowData(arity);
        int place = index * INTS_OF_A_ROW;
        row.pointTo(MemorySegmentFactory.wrap(bytes), places[place + START], places[place + LENGTH]);
        return row;
    }

    @SuppressWarnings("unchecked")
    private @Nullable V valueAt(int index) {
        return (V) values[index];
    }

    private int append(BinaryRowData row, int hash) {
        int length = row.getSizeInBytes();
        if (size == values.length) {
            values = Arrays.copyOf(values, Math.max(1, 2 * size));
            places = Arrays.copyOf(places, values.length * INTS_OF_A_ROW);
        }
        if (length > bytes.length - end) {
            moveToLargerArray(length);
        }
        BinarySegmentUtils.copyToBytes(row.getSegments(), row.getOffset(), bytes, end, length);
        int place = size * INTS_OF_A_ROW;
        places[place + HASH] = hash;
        places[place + START] = end;
        places[place + LENGTH] = length;
        end += length;
        return size++;
    }

    /** The bytes of rows that have been removed stay behind. */
    private void moveToLargerArray(int more) {
        int kept = 0;
        for (int place = 0; place < size * INTS_OF_A_ROW; place += INTS_OF_A_ROW) {
            kept += places[place + LENGTH];
        }
        byte[] larger = new byte[kept + Math.max(kept, more)];
        end = 0;
        for (int place = 0; place < size * INTS_OF_A_ROW; place += INTS_OF_A_ROW) {
            System.arraycopy(bytes, places[place + START], larger, end, places[place + LENGTH]);
            places[place + START] = end;
            end += places[place + LENGTH];
        }
        bytes = larger;
    }
}
