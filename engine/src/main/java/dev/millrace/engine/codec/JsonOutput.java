package dev.millrace.engine.codec;

import static dev.millrace.engine.codec.RecordInput.POWERS_OF_TEN;

import java.util.Arrays;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.NumberOutput;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;

/** A buffer for one record of JSON, which gets the very bytes that Jackson would write. */
public final class JsonOutput {
    private static final int LONGEST_INTEGER = 20;
    private static final int LONGEST_ESCAPE = 6;

    /** A decimal with a longer fraction may be written with an exponent. */
    private static final int MAX_PLAIN_SCALE = 6;

    private byte[] bytes = new byte[256];
    private int size;

    /** A key with its quotes and its colon. */
    public static byte[] key(String name) {
        var out = new JsonOutput();
        out.putEscaped(name);
        out.put(':');
        return out.toByteArray();
    }

    public int size() {
        return size;
    }

    /** Takes back all that was written after so many bytes. */
    public void truncate(int length) {
        size = length;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    public void put(char token) {
        reserve(1);
        bytes[size++] = (byte) token;
    }

    public void put(byte[] json) {
        reserve(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
    }

    /** Ends an object or an array, after each of whose members a comma was put. */
    public void close(char closing) {
        size -= bytes[size - 1] == ',' ? 1 : 0;
        put(closing);
    }

    public void putAscii(String json) {
        reserve(json.length());
        for (int i = 0; i < json.length(); i++) {
            bytes[size + i] = (byte) json.charAt(i);
        }
        size += json.length();
    }

    public void putInteger(long value) {
        reserve(LONGEST_INTEGER);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    public void putText(StringData value) {
        var text = (BinaryStringData) value;
        if (text.getBinarySection() == null || !putIfPlain(text)) {
            putEscaped(text.toString());
        }
    }

    /** Without the zeros at its end. */
    void putShortest(DecimalData value) {
        if (value.isCompact() && value.scale() <= MAX_PLAIN_SCALE) {
            long unscaled = value.toUnscaledLong();
            long whole = Math.abs(unscaled) / POWERS_OF_TEN[value.scale()];
            long fraction = Math.abs(unscaled) % POWERS_OF_TEN[value.scale()];
            if (fraction != 0 || whole % 10 != 0) {
                if (unscaled < 0) {
                    put('-');
                }
                putInteger(whole);
                putFraction(fraction, value.scale());
                return;
            }
        }
        putAscii(value.toBigDecimal().stripTrailingZeros().toString());
    }

    /** With zeros in front. */
    void putDigits(long value, int count) {
        reserve(count);
        long rest = value;
        for (int i = size + count - 1; i >= size; i--, rest /= 10) {
            bytes[i] = (byte) ('0' + rest % 10);
        }
        size += count;
    }

    /** With its point and without the zeros at its end, or nothing for zero. */
    void putFraction(long value, int count) {
        if (value != 0) {
            put('.');
            putDigits(value, count);
            while (bytes[size - 1] == '0') {
                size--;
            }
        }
    }

    private boolean putIfPlain(BinaryStringData text) {
        int length = text.getSizeInBytes();
        reserve(length + 2);
        int start = size + 1;
        BinarySegmentUtils.copyToBytes(text.getSegments(), text.getOffset(), bytes, start, length);
        int highBits = 0;
        for (int i = start; i < start + length; i++) {
            highBits |= bytes[i];
            if (bytes[i] >= 0 && !JsonInput.isPlain(bytes[i])) {
                return false;
            }
        }
        if (highBits < 0 && !UsualText.is(bytes, start, length)) {
            return false;
        }
        bytes[size] = '"';
        bytes[start + length] = '"';
        size += length + 2;
        return true;
    }

    private void putEscaped(String text) {
        put('"');
        for (int i = 0; i < text.length(); i++) {
            reserve(LONGEST_ESCAPE);
            char unit = text.charAt(i);
            if (JsonInput.isPlain(unit)) {
                bytes[size++] = (byte) unit;
            } else if (unit < 0x80 || Character.isSurrogate(unit)) {
                putEscape(unit);
            } else if (unit < 0x800) {
                bytes[size++] = (byte) (0xC0 | (unit >> 6));
                bytes[size++] = (byte) (0x80 | (unit & 0x3F));
            } else {
                bytes[size++] = (byte) (0xE0 | (unit >> 12));
                bytes[size++] = (byte) (0x80 | ((unit >> 6) & 0x3F));
                bytes[size++] = (byte) (0x80 | (unit & 0x3F));
            }
        }
        put('"');
    }

    private void putEscape(char unit) {
        int known = "\"\\\b\f\n\r\t".indexOf(unit);
        put('\\');
        put(known < 0 ? 'u' : "\"\\bfnrt".charAt(known));
        for (int shift = 12; known < 0 && shift >= 0; shift -= 4) {
            put("0123456789ABCDEF".charAt((unit >> shift) & 0xF));
        }
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(size, more)));
        }
    }
}
