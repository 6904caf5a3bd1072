package dev.millrace.engine.pool;

import dev.millrace.engine.mistake.RowValues;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Puts into words the exceptions that Flink's own code throws for a mistake in a statement or its data. */
final class PlainFailures {
    private static final Pattern CAST = Pattern.compile(
            "BinaryStringDataUtil\\.to(Byte|Short|Int|Long|Float|Double|Decimal|Boolean|Date|Time|Timestamp)\\(");
    private static final Map<String, String> SQL_TYPES =
            Map.of("Byte", "TINYINT", "Short", "SMALLINT", "Long", "BIGINT");

    /** Each is sought in the exception's first line, and may repeat its message. */
    private static final List<Rule> RULES = List.of(
            new Rule(
                    "EnforcerException: Column .* is NOT NULL",
                    "%s A key is always NOT NULL, also one that CREATE TABLE AS took from a GROUP BY. To keep such rows,"
                            + " give them a value with COALESCE."),
            new Rule(
                    "^[\\w.]+\\.(Mistake|Outage|MissingRows|Transaction|Enforcer|UnsupportedFileSystemScheme)Exception:",
                    "%s"),
            new Rule(
                    "ArithmeticException: (/ by zero|Division by zero|Division undefined)",
                    "A number was divided by zero. To get NULL instead, divide by NULLIF(divisor, 0)."),
            new Rule(
                    "SingleValueAggFunction received more than one",
                    "A subquery that stands for one value gave several rows. Narrow it, aggregate it, or use a join."),
            new Rule("^java\\.io\\.UnsupportedEncodingException:", "There is no encoding of this name: %s"),
            new Rule(
                    "RowTime field should not be null",
                    "A row has NULL in the column of its table's WATERMARK. Correct the row, or define the watermark on a"
                            + " computed column that gives such rows a time with COALESCE."),
            new Rule(
                    "Unmaterialized BinaryRawValueData cannot be compared",
                    "Flink cannot run this window function on a stream. Order its window by a time attribute, or set"
                            + " 'execution.runtime-mode' = 'BATCH'."),
            new Rule(
                    "FileNotFoundException: File .* does not exist",
                    "%s Check the path, which is looked up on the machine where Flink runs."),
            new Rule(
                    "IOException: (Mkdirs failed|Failed to create the parent directory)",
                    "%s Check the table's 'path', and that Flink may write there."),
            new Rule(
                    "FileSystemException: .*\\.part-.*: Not a directory",
                    "The 'path' of the insert's table names a file. An insert writes new files, so give it a table whose 'path' is a folder."),
            new Rule(
                    "math3\\.exception\\.NumberIsTooLargeException: lower bound",
                    "A column of the datagen table has a 'min' that is not below its 'max'. Correct one of them."),
            new Rule(
                    "kafka\\.common\\.errors\\.TimeoutException: (Timed out waiting (for a node|to send)|The AdminClient thread has exited)",
                    "Kafka did not answer. Check the table's 'properties.bootstrap.servers', its security options, and"
                            + " that the brokers can be reached from where Flink runs."),
            new Rule(
                    "kafka\\.common\\.config\\.ConfigException:",
                    "Kafka's client refuses one of the table's 'properties.' options: %s"),
            new Rule("kafka\\.common\\.errors\\.\\w+Exception:", "Kafka reports: %s"));

    /** These tell of a function that misbehaves, or of a fault in Flink, so their names matter. */
    private static final Pattern NO_MISTAKE =
            Pattern.compile("(Error|(NullPointer|ClassCast|ClassNotFound|Interrupted)Exception)(:|$)");

    private record Rule(Pattern sign, String sentences) {
        Rule(String sign, String sentences) {
            this(Pattern.compile(sign), sentences);
        }
    }

    private PlainFailures() {}

    /**
     * @param headline the exception's class and message
     * @param expressionFrames its frames above the code that Flink generated, if an expression of the SQL threw it
     */
    static Optional<String> explain(String headline, Optional<List<String>> expressionFrames) {
        String message = StringUtils.appendIfMissing(
                StringUtils.substringBefore(StringUtils.substringAfter(headline, ": "), " at [Source: "), ".", "?");
        return expressionFrames
                .flatMap(frames -> badCast(frames))
                .or(() -> RULES.stream()
                        .filter(rule -> rule.sign().matcher(headline).find())
                        .findFirst()
                        .map(rule -> rule.sentences().replace("%s", message)))
                .or(() -> expressionFrames
                        .filter(frames -> headline.contains(": ")
                                && !NO_MISTAKE.matcher(headline).find())
                        .map(frames -> "A built-in function cannot take one of its arguments: " + message));
    }

    private static Optional<String> badCast(List<String> frames) {
        Matcher cast = CAST.matcher(String.join("\n", frames));
        if (!cast.find()) {
            return Optional.empty();
        }

        return Optional.of("CAST cannot read %s as %s. Correct the value, or use TRY_CAST, which gives NULL for it."
                .formatted(
                        RowValues.MARK,
                        SQL_TYPES.getOrDefault(cast.group(1), cast.group(1).toUpperCase(Locale.ROOT))));
    }
}
