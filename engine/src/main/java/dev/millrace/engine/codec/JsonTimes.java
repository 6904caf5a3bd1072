package dev.millrace.engine.codec;

import static dev.millrace.engine.codec.RecordInput.POWERS_OF_TEN;
import static dev.millrace.engine.codec.UnusualRecord.unless;

import java.time.LocalDate;
import org.apache.flink.table.data.TimestampData;

/** Dates and times as JSON strings in the form of ISO 8601, with seconds, and in UTC if they have a zone. */
public final class JsonTimes {
    /** With a T between the date and the time. */
    public static final JsonTimes ISO = new JsonTimes('T');

    static final JsonTimes SQL = new JsonTimes(' ');

    private static final int MILLIS_PER_DAY = 86_400_000;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int NANO_DIGITS = 9;
    private static final int LAST_PLAIN_YEAR = 9999;

    private final char separator;

    private JsonTimes(char separator) {
        this.separator = separator;
    }

    static int readDate(JsonInput in) {
        in.expect('"');
        int day = day(in);
        exactly('"', in);
        return day;
    }

    TimestampData readTimestamp(boolean zoned, JsonInput in) {
        in.expect('"');
        long day = day(in);
        exactly(separator, in);
        int hour = digits(2, in);
        exactly(':', in);
        int minute = digits(2, in);
        exactly(':', in);
        int second = digits(2, in);
        unless(hour < 24 && minute < 60 && second < 60);
        int nanos = in.bytes[in.at] == '.' ? fraction(in) : 0;
        if (zoned) {
            exactly('Z', in);
        }
        exactly('"', in);
        return TimestampData.fromEpochMillis(
                day * MILLIS_PER_DAY + ((hour * 60L + minute) * 60 + second) * 1000 + nanos / NANOS_PER_MILLI,
                nanos % NANOS_PER_MILLI);
    }

    static void writeDate(int day, JsonOutput out) {
        out.put('"');
        putDay(day, out);
        out.put('"');
    }

    void writeTimestamp(TimestampData time, boolean zoned, JsonOutput out) {
        int millis = Math.floorMod(time.getMillisecond(), MILLIS_PER_DAY);
        out.put('"');
        putDay(Math.floorDiv(time.getMillisecond(), MILLIS_PER_DAY), out);
        out.put(separator);
        out.putDigits(millis / 3_600_000, 2);
        out.put(':');
        out.putDigits(millis / 60_000 % 60, 2);
        out.put(':');
        out.putDigits(millis / 1000 % 60, 2);
        out.putFraction(millis % 1000 * (long) NANOS_PER_MILLI + time.getNanoOfMillisecond(), NANO_DIGITS);
        if (zoned) {
            out.put('Z');
        }
        out.put('"');
    }

    private static void putDay(long day, JsonOutput out) {
        LocalDate date = LocalDate.ofEpochDay(day);
        if (date.getYear() < 0 || date.getYear() > LAST_PLAIN_YEAR) {
            out.putAscii(date.toString());
            return;
        }
        out.putDigits(date.getYear(), 4);
        out.put('-');
        out.putDigits(date.getMonthValue(), 2);
        out.put('-');
        out.putDigits(date.getDayOfMonth(), 2);
    }

    private static int day(JsonInput in) {
        int year = digits(4, in);
        exactly('-', in);
        int month = digits(2, in);
        exactly('-', in);
        return (int) LocalDate.of(year, month, digits(2, in)).toEpochDay();
    }

    private static int fraction(JsonInput in) {
        int first = ++in.at;
        int value = 0;
        do {
            value = value * 10 + digits(1, in);
        } while (in.bytes[in.at] >= '0' && in.bytes[in.at] <= '9');
        unless(in.at - first <= NANO_DIGITS);
        return value * (int) POWERS_OF_TEN[NANO_DIGITS - (in.at - first)];
    }

    private static int digits(int count, JsonInput in) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            int digit = in.bytes[in.at++] - '0';
            unless(digit >= 0 && digit <= 9);
            value = value * 10 + digit;
        }
        return value;
    }

    private static void exactly(char character, JsonInput in) {
        unless(in.bytes[in.at++] == character);
    }
}
