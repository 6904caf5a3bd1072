package dev.millrace.engine.registry.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.codec.RecordInput;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.DecimalType;

/** Reads one record of Avro, and believes no length or count that the record is too short for. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class AvroInput extends RecordInput {
    /** An item such as null takes no bytes, so the record's length does not bound their number. */
    private static final int EMPTY_ITEMS = 100_000;

    private static final int MAX_SKIPPED_DEPTH = 500;

    private long itemsLeft;
    private boolean plain = true;

    AvroInput(byte[] record, int start) {
        super(record, start);
        itemsLeft = (long) remaining() + EMPTY_ITEMS;
    }

    /** Whether it had no padded number and no block with a size, which decoders treat in different ways. */
    boolean wasPlain() {
        return plain;
    }

    boolean bool() {
        return bytes[at++] == 1;
    }

    long int64() throws IOException {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                if (shift > 0 && (next == 0 || (shift == 63 && next > 1))) {
                    plain = false;
                }
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw new IOException("A number has more than ten bytes.");
    }

    int int32() throws IOException {
        long value = int64();
        if (value != (int) value) {
            throw new IOException("An int has more than 32 bits.");
        }
        return (int) value;
    }

    float float32() throws IOException {
        return Float.intBitsToFloat(memory.getIntLittleEndian(pass(Float.BYTES)));
    }

    double float64() throws IOException {
        return Double.longBitsToDouble(memory.getLongLittleEndian(pass(Double.BYTES)));
    }

    byte[] bytes() throws IOException {
        return fixed(int64());
    }

    byte[] fixed(long length) throws IOException {
        int start = pass(length);
        return Arrays.copyOfRange(bytes, start, at);
    }

    /** It must be UTF-8. */
    StringData text() throws IOException {
        int start = pass(int64());
        return isUsualText(start, at - start)
                ? slice(start, at - start)
                : ExactValues.text(Arrays.copyOfRange(bytes, start, at));
    }

    /** As Flink's formats give it, with a replacement for each byte that is not UTF-8. */
    StringData anyText() throws IOException {
        int start = pass(int64());
        return isUsualText(start, at - start)
                ? slice(start, at - start)
                : StringData.fromString(new String(bytes, start, at - start, UTF_8));
    }

    DecimalData decimal(long length, DecimalType type) throws IOException {
        int start = pass(length);
        DecimalData value = null;
        if (length > 0 && length <= Long.BYTES) {
            long unscaled = bytes[start];
            for (int i = start + 1; i < at; i++) {
                unscaled = (unscaled << Byte.SIZE) | (bytes[i] & 0xFF);
            }
            value = compactDecimal(unscaled, type.getPrecision(), type.getScale());
        }
        plain &= length > 0;
        return value != null
                ? value
                : (DecimalData) ExactValues.decimal(Arrays.copyOfRange(bytes, start, at), type.getScale(), type);
    }

    int indexBelow(int count) throws IOException {
        return Objects.checkIndex((int) Math.max(-1, Math.min(int64(), count)), count);
    }

    /** The number of items in the next block of an array or a map, which is 0 at its end. */
    long block() throws IOException {
        long count = int64();
        if (count < 0) {
            int64();
            count = -count;
            plain = false;
        }
        if (count < 0 || count > itemsLeft) {
            throw new EOFException();
        }
        itemsLeft -= count;
        return count;
    }

    void skip(Schema schema, int depth) throws IOException {
        if (depth > MAX_SKIPPED_DEPTH) {
            throw new FieldException("is nested more than " + MAX_SKIPPED_DEPTH + " deep");
        }
        switch (schema.getType()) {
            case NULL:
                break;
            case RECORD:
                for (Schema.Field field : schema.getFields()) {
                    skip(field.schema(), depth + 1);
                }
                break;
            case UNION:
                skip(schema.getTypes().get(indexBelow(schema.getTypes().size())), depth);
                break;
            case ARRAY:
            case MAP:
                skipItems(schema, depth + 1);
                break;
            case STRING:
            case BYTES:
                pass(int64());
                break;
            case FIXED:
                pass(schema.getFixedSize());
                break;
            case BOOLEAN:
                pass(1);
                break;
            case FLOAT:
                pass(Float.BYTES);
                break;
            case DOUBLE:
                pass(Double.BYTES);
                break;
            case LONG:
                int64();
                break;
            default:
                int32();
        }
    }

    private void skipItems(Schema schema, int depth) throws IOException {
        boolean map = schema.getType() == Schema.Type.MAP;
        for (long left = block(); left > 0; left = left > 1 ? left - 1 : block()) {
            if (map) {
                pass(int64());
            }
            skip(map ? schema.getValueType() : schema.getElementType(), depth);
        }
    }

    /** Returns where those bytes start. */
    private int pass(long length) throws IOException {
        if (length < 0 || length > remaining()) {
            throw new EOFException();
        }
        at += (int) length;
        return at - (int) length;
    }
}
