package dev.millrace.engine.codec;

import static dev.millrace.engine.codec.UnusualRecord.unless;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.shaded.guava33.com.google.common.base.Utf8;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/** Reads the structure and the strings of strict JSON in UTF-8. Each method passes over the white space before its token. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
public final class JsonInput extends RecordInput {
    private static final long EACH_BYTE = 0x0101010101010101L;

    /** These three lie below Jackson's limits, so that nothing passes here which it would refuse. */
    private static final int MAX_BYTES = 10_000_000;

    private static final int MAX_KEY_BYTES = 1000;
    private static final int MAX_SKIPPED_DEPTH = 100;

    private final JsonNumber number = new JsonNumber();

    private JsonInput(byte[] record, int start) {
        super(record, start);
    }

    /** The one value that is the rest of the record. */
    public static @Nullable Object read(byte[] record, int start, ValueReader<JsonInput> reader) throws IOException {
        unless(record.length <= MAX_BYTES);
        var in = new JsonInput(record, start);
        Object value = reader.read(in);
        for (int i = in.at; i < record.length; i++) {
            unless(isSpace(record[i]));
        }
        return value;
    }

    public boolean takeNull() {
        if (peek() != 'n') {
            return false;
        }
        word("null");
        return true;
    }

    /** Enters an object or an array, and says whether it holds anything. */
    boolean open(char opening, char closing) {
        expect(opening);
        return !take(closing);
    }

    /** After a member, says whether another follows. */
    boolean goesOn(char closing) {
        byte next = peek();
        at++;
        unless(next == ',' || next == closing);
        return next == ',';
    }

    boolean take(char token) {
        boolean found = peek() == token;
        at += found ? 1 : 0;
        return found;
    }

    void expect(char token) {
        unless(take(token));
    }

    /** Takes exactly these bytes, if they come next. */
    boolean take(byte[] spelling) {
        peek();
        int end = at + spelling.length;
        if (end > bytes.length || !Arrays.equals(bytes, at, end, spelling, 0, spelling.length)) {
            return false;
        }
        at = end;
        return true;
    }

    /** With its colon. */
    Object key(ValueReader<JsonInput> reader) throws IOException {
        unless(peek() == '"');
        int start = at;
        Object key = Objects.requireNonNull(reader.read(this));
        expect(':');
        unless(at - start <= MAX_KEY_BYTES);
        return key;
    }

    boolean bool() {
        boolean value = peek() == 't';
        word(value ? "true" : "false");
        return value;
    }

    /** It is good until the next call. */
    JsonNumber number() {
        peek();
        at = number.scan(bytes, at);
        return number;
    }

    StringData text() {
        expect('"');
        int start = at;
        skipPlainAscii();
        if (bytes[at] == '"') {
            return slice(start, at++ - start);
        }
        skipToQuoteOrEscape();
        if (bytes[at] == '"' && isUsualText(start, at - start)) {
            return slice(start, at++ - start);
        }
        var text = new StringBuilder(at - start + 32).append(textUpToEscape(start));
        while (bytes[at++] != '"') {
            appendEscaped(text);
            text.append(textUpToEscape(at));
        }
        return StringData.fromString(text.toString());
    }

    void skipValue(int depth) throws IOException {
        unless(depth < MAX_SKIPPED_DEPTH);
        switch (peek()) {
            case '"':
                text();
                break;
            case '{':
                for (boolean more = open('{', '}'); more; more = goesOn('}')) {
                    key(JsonInput::text);
                    skipValue(depth + 1);
                }
                break;
            case '[':
                for (boolean more = open('[', ']'); more; more = goesOn(']')) {
                    skipValue(depth + 1);
                }
                break;
            case 't':
            case 'f':
                bool();
                break;
            case 'n':
                takeNull();
                break;
            default:
                number();
        }
    }

    /** The next byte that is not white space, which stays unread. */
    byte peek() {
        byte next = bytes[at];
        while (next <= ' ' && isSpace(next)) {
            next = bytes[++at];
        }
        return next;
    }

    /** Stops at a quote, a backslash, a control character or a byte beyond ASCII. It looks at eight bytes at once. */
    private void skipPlainAscii() {
        int next = at;
        for (; next + Long.BYTES <= bytes.length; next += Long.BYTES) {
            long stops = stopsIn(memory.getLongLittleEndian(next));
            if (stops != 0) {
                at = next + Long.numberOfTrailingZeros(stops) / Byte.SIZE;
                return;
            }
        }
        while (isPlain(bytes[next])) {
            next++;
        }
        at = next;
    }

    /** Whether a string holds the character as it is, in one byte. */
    static boolean isPlain(int character) {
        return character >= ' ' && character < 0x80 && character != '"' && character != '\\';
    }

    /** The lowest bit that is set marks the first byte that is not plain. A subtraction borrows only at such a byte. */
    private static long stopsIn(long word) {
        long quotes = (word ^ (EACH_BYTE * '"')) - EACH_BYTE;
        long backslashes = (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
        long controls = word - EACH_BYTE * ' ';
        return (quotes | backslashes | controls | word) & HIGH_BITS;
    }

    private void skipToQuoteOrEscape() {
        int end = at;
        while (bytes[end] < 0 || isPlain(bytes[end])) {
            end++;
        }
        unless(bytes[end] >= ' ');
        at = end;
    }

    private String textUpToEscape(int start) {
        skipToQuoteOrEscape();
        unless(Utf8.isWellFormed(bytes, start, at - start));
        return new String(bytes, start, at - start, UTF_8);
    }

    /** Starts after the backslash. */
    private void appendEscaped(StringBuilder text) {
        byte letter = bytes[at++];
        if (letter != 'u') {
            text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter)));
            return;
        }
        char unit = hexUnit();
        text.append(unit);
        if (Character.isSurrogate(unit)) {
            word("\\u");
            char low = hexUnit();
            unless(Character.isSurrogatePair(unit, low));
            text.append(low);
        }
    }

    private char hexUnit() {
        int unit = 0;
        for (int i = 0; i < 4; i++) {
            int digit = Character.digit(bytes[at++], 16);
            unless(digit >= 0);
            unit = unit * 16 + digit;
        }
        return (char) unit;
    }

    private void word(String word) {
        for (int i = 0; i < word.length(); i++) {
            unless(bytes[at++] == word.charAt(i));
        }
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }
}
