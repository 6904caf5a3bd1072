package dev.millrace.engine.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the upserts of a transaction before they are written, as a broker may afterwards: a row is left out only for a
 * later one with its key, and the rest keep their order. So each commit shows the same table, and nothing needs saving.
 */
@SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
final class LatestRows {
    /** So many of each transaction cost too little to be worth holding back. */
    static final int SENT_AT_ONCE = 1000;

    private static final long MOST_BYTES = 32 << 20;
    private static final int BYTES_AROUND_A_ROW = 130;
    private static final int BYTES_AROUND_A_TEXT = 160;
    private static final int BYTES_OF_A_FIELD = 30;

    /** How many times its binary form a nested value may take as objects. */
    private static final int NESTED_GROWTH = 10;

    /** Holding costs more than it saves unless one in so many rows is left out. */
    private static final int WORTHWHILE = 8;

    private final RowData.FieldGetter[] keyFields;
    private final RowDataSerializer rows;
    private final ThrowingConsumer<RowData, IOException> sender;
    private final long room;
    private final Map<Object, Held> held = new HashMap<>();

    private long heldBytes;
    private long taken;
    private long toSendAtOnce = SENT_AT_ONCE;

    private static final class Held {
        RowData row;
        long bytes;
        long turn;

        Held(RowData row) {
            this.row = row;
        }
    }

    LatestRows(
            RowData.FieldGetter[] keyFields,
            RowDataSerializer rows,
            ThrowingConsumer<RowData, IOException> sender,
            long room) {
        this.keyFields = keyFields;
        this.rows = rows;
        this.sender = sender;
        this.room = room;
    }

    static long roomInThisHeap() {
        return Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 64);
    }

    void add(RowData row) throws IOException {
        if (toSendAtOnce > 0) {
            toSendAtOnce--;
            sender.accept(row);
            return;
        }
        RowData copy = rows.copy(row);
        Held latest = held.computeIfAbsent(keyOf(copy), key -> new Held(copy));
        long bytes = weightOf(copy);
        heldBytes += bytes - latest.bytes;
        latest.row = copy;
        latest.bytes = bytes;
        latest.turn = taken++;
        if (heldBytes > room) {
            sendHeld();
        }
    }

    void endTransaction() throws IOException {
        sendHeld();
        toSendAtOnce = Math.max(toSendAtOnce, SENT_AT_ONCE);
    }

    private void sendHeld() throws IOException {
        List<Held> inTurn = new ArrayList<>(held.values());
        inTurn.sort(Comparator.comparingLong(latest -> latest.turn));
        for (Held latest : inTurn) {
            sender.accept(latest.row);
        }
        if ((taken - held.size()) * WORTHWHILE < taken) {
            toSendAtOnce = taken * WORTHWHILE;
        }
        held.clear();
        heldBytes = 0;
        taken = 0;
    }

    private Object keyOf(RowData row) {
        if (keyFields.length == 1) {
            return comparable(keyFields[0].getFieldOrNull(row));
        }
        var parts = new Object[keyFields.length];
        Arrays.setAll(parts, i -> comparable(keyFields[i].getFieldOrNull(row)));
        return Arrays.asList(parts);
    }

    /** Any other value equals none, so that no row with it is left out. A part of a binary row would keep all of it. */
    private static Object comparable(@Nullable Object field) {
        if (field instanceof BinaryStringData) {
            return ByteBuffer.wrap(((BinaryStringData) field).toBytes());
        } else if (field instanceof byte[]) {
            return ByteBuffer.wrap((byte[]) field);
        }
        return field != null && isSmall(field) ? field : new Object();
    }

    private static boolean isSmall(Object field) {
        return field instanceof Number
                || field instanceof TimestampData
                || field instanceof DecimalData
                || field instanceof Boolean;
    }

    /** Texts count twice, since the map has those of the key too. */
    private long weightOf(RowData row) {
        long bytes = BYTES_AROUND_A_ROW;
        for (int i = 0; i < row.getArity(); i++) {
            // A binary row is its own measure.
            Object field = row instanceof GenericRowData ? ((GenericRowData) row).getField(i) : row;
            if (field == null || isSmall(field)) {
                bytes += BYTES_OF_A_FIELD;
            } else if (field instanceof BinaryStringData) {
                bytes += BYTES_AROUND_A_TEXT + 2L * ((BinaryStringData) field).getSizeInBytes();
            } else {
                return BYTES_AROUND_A_ROW
                        + (long) NESTED_GROWTH * rows.toBinaryRow(row).getSizeInBytes();
            }
        }
        return bytes;
    }
}
