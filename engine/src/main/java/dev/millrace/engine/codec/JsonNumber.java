package dev.millrace.engine.codec;

import static dev.millrace.engine.codec.RecordInput.COMPACT_DIGITS;
import static dev.millrace.engine.codec.RecordInput.POWERS_OF_TEN;
import static dev.millrace.engine.codec.UnusualRecord.unless;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.NumberInput;
import org.apache.flink.table.data.DecimalData;

/** A number in JSON. One that a type would round, other than a floating one, is unusual. */
final class JsonNumber {
    private static final int MAX_LENGTH = 100;
    private static final int MAX_EXPONENT_DIGITS = 3;

    /** A double holds so many digits and such a power of ten exactly, so their quotient is rounded only once. */
    private static final int EXACT_DIGITS = 15;

    private byte[] bytes = {};
    private int start;
    private int end;

    /** All digits before the exponent as one signed number. It overflows if there are many. */
    private long digits;

    private int digitCount;
    private int fractionDigits;
    private boolean hasExponent;

    /** Returns where the number ends. */
    int scan(byte[] record, int from) {
        bytes = record;
        start = from;
        boolean negative = record[from] == '-';
        end = negative ? from + 1 : from;
        digits = 0;
        digitCount = scanDigits();
        unless(digitCount == 1 || record[end - digitCount] != '0');
        fractionDigits = take('.') ? scanDigits() : 0;
        digitCount += fractionDigits;
        long magnitude = digits;
        hasExponent = take('e') || take('E');
        if (hasExponent) {
            var unused = take('-') || take('+');
            unless(scanDigits() <= MAX_EXPONENT_DIGITS);
        }
        digits = negative ? -magnitude : magnitude;
        unless(end - start <= MAX_LENGTH);
        return end;
    }

    long toInteger(long least, long most) {
        unless(fractionDigits == 0 && !hasExponent);
        long value = digitCount <= COMPACT_DIGITS ? digits : Long.parseLong(text());
        unless(value >= least && value <= most);
        return value;
    }

    double toDouble() {
        return agreed(
                digitCount <= EXACT_DIGITS && !hasExponent
                        ? digits / (double) POWERS_OF_TEN[fractionDigits]
                        : NumberInput.parseDouble(text(), true));
    }

    float toFloat() {
        return (float) agreed(NumberInput.parseFloat(text(), true));
    }

    DecimalData toDecimal(int precision, int scale) {
        int missingDigits = scale - fractionDigits;
        DecimalData value = !hasExponent && missingDigits >= 0 && digitCount + missingDigits <= COMPACT_DIGITS
                ? RecordInput.compactDecimal(digits * POWERS_OF_TEN[missingDigits], precision, scale)
                : DecimalData.fromBigDecimal(
                        new BigDecimal(text()).setScale(scale, RoundingMode.UNNECESSARY), precision, scale);
        if (value == null) {
            throw new UnusualRecord();
        }
        return value;
    }

    /** The full codecs differ in what they make of infinity and of minus zero. */
    private double agreed(double value) {
        unless(Double.isFinite(value) && (value != 0 || bytes[start] != '-'));
        return value;
    }

    private int scanDigits() {
        int next = end;
        long value = digits;
        for (; next < bytes.length && bytes[next] >= '0' && bytes[next] <= '9'; next++) {
            value = value * 10 + (bytes[next] - '0');
        }
        int count = next - end;
        unless(count > 0);
        digits = value;
        end = next;
        return count;
    }

    private boolean take(char character) {
        boolean found = end < bytes.length && bytes[end] == character;
        end += found ? 1 : 0;
        return found;
    }

    private String text() {
        return new String(bytes, start, end - start, ISO_8859_1);
    }
}
