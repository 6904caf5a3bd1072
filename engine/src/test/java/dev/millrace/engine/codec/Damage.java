package dev.millrace.engine.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Small changes to a record, after which it may be sound or not. */
public final class Damage {
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*\"|[-+.\\w]+|.");

    public static final List<String> ODD_TOKENS = Stream.concat(
                    Stream.of(
                            " ",
                            "\n",
                            "\t",
                            "\"a\tb\"",
                            "\" 12 \"",
                            "\"2024-02-30 10:00:00\"",
                            "\"2024-02-29 24:00:00\"",
                            "\"2024-02-29 01:02:03.\""),
                    Stream.of("""
                            null nul true false TRUE "true" 0 -0 -0.0 0.0 00 01 - +1 1. .5 1.0 1.50 1e2 1E+2 1e-2 1e 1e400 -1e-400 1e99999999999
                            127 128 -129 32768 2147483648 9223372036854775807 9223372036854775808 -9223372036854775808 18446744073709551617
                            0.1 0.30000000000000004 123456789012345.6 0.000000000000001 1.00000017881393432617187499 12.345 99999.999 NaN "NaN"
                            "12" "-12.50" "1e2" "" "x" "QQ==" "QQ" "QR==" "QQ=" "QUJD" "é" "\\u00e9" "\\u00E" "\\ud83d\\ude00" "\\ud83d" "\\ude00x" "\\x" "\\/"
                            "2024-02-29" "2023-02-29" "0000-01-01" "2024-02-29T01:02:03" "2024-02-29T01:02" "2024-02-29T01:02:03Z" "2024-02-29T01:02:60"
                            "2024-02-29T01:02:03.1234567891" "2024-02-29T01:02:03.120+01:00" "01:02:03" [] {} [1,] [[1],{"a":[]}] {"a":1,"a":2} , : } ] /**/
                            "id" "key" "value" "\\u0069d" "id":1, "other":{"id":[1,"]"]}, "other":1e5, "value":null,
                            """.split("\\s+")))
            .toList();

    private Damage() {}

    public static byte[] toBytes(byte[] record, Random random) {
        int at = random.nextInt(record.length);
        byte other = random.nextBoolean() ? (byte) random.nextInt() : record[random.nextInt(record.length)];
        return switch (random.nextInt(5)) {
            case 0 -> Arrays.copyOf(record, random.nextInt(record.length + 3));
            case 1 -> ArrayUtils.remove(record, at);
            case 2 -> ArrayUtils.insert(at, record, other);
            default -> ArrayUtils.insert(at, ArrayUtils.remove(record, at), other);
        };
    }

    public static byte[] toJson(byte[] record, Random random) {
        return random.nextBoolean() ? toBytes(record, random) : withOddToken(record, random);
    }

    private static byte[] withOddToken(byte[] record, Random random) {
        List<String> tokens = TOKEN.matcher(new String(record, UTF_8))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(ArrayList::new));
        int at = random.nextInt(tokens.size());
        tokens.set(
                at, ODD_TOKENS.get(random.nextInt(ODD_TOKENS.size())) + (random.nextBoolean() ? "" : tokens.get(at)));
        return String.join("", tokens).getBytes(UTF_8);
    }
}
