package dev.millrace.engine.codec;

import java.math.BigDecimal;
import java.util.stream.LongStream;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.jspecify.annotations.Nullable;

/** A place in one record, which reaches to the end of its array. Reading beyond that is an {@link IndexOutOfBoundsException}. */
public abstract class RecordInput {
    static final long HIGH_BITS = 0x8080808080808080L;

    /** Flink holds a decimal of so many digits in a long. */
    protected static final int COMPACT_DIGITS = 18;

    static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(COMPACT_DIGITS + 1).toArray();

    protected final byte[] bytes;
    protected int at;

    protected final MemorySegment memory;
    private final MemorySegment[] segments;

    protected RecordInput(byte[] record, int start) {
        bytes = record;
        at = start;
        memory = MemorySegmentFactory.wrap(record);
        segments = new MemorySegment[] {memory};
    }

    public final int remaining() {
        return bytes.length - at;
    }

    /** It shares the record's bytes. */
    protected final StringData slice(int start, int length) {
        return BinaryStringData.fromAddress(segments, start, length);
    }

    /** Other text gets a Java string, as from Flink's formats, since Flink sorts it differently without one. */
    protected final boolean isUsualText(int start, int length) {
        return isAscii(start, length) || UsualText.is(bytes, start, length);
    }

    private boolean isAscii(int start, int length) {
        int end = start + length;
        int next = start;
        long seen = 0;
        for (; next + Long.BYTES <= end; next += Long.BYTES) {
            seen |= memory.getLong(next);
        }
        for (; next < end; next++) {
            seen |= bytes[next];
        }
        return (seen & HIGH_BITS) == 0;
    }

    /** Null if it has too many digits. */
    protected static @Nullable DecimalData compactDecimal(long unscaled, int precision, int scale) {
        long limit = POWERS_OF_TEN[Math.min(precision, COMPACT_DIGITS)];
        if (unscaled <= -limit || unscaled >= limit) {
            return null;
        }
        return precision <= COMPACT_DIGITS
                ? DecimalData.fromUnscaledLong(unscaled, precision, scale)
                : DecimalData.fromBigDecimal(BigDecimal.valueOf(unscaled, scale), precision, scale);
    }
}
