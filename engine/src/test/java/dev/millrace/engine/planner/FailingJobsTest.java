package dev.millrace.engine.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.engine.pool.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistake that shows only when a job runs is told in plain words too. */
class FailingJobsTest {
    private static final String FUNCTIONS = """
            public class Quoting {
              public static class Parse extends ScalarFunction {
                public Integer eval(String text) { return Integer.parseInt(text); }
              }
              public static class Wrap extends ScalarFunction {
                public Integer eval(byte[] text) {
                  throw new IllegalStateException("No rate for " + new String(text).toUpperCase(), new Exception("key=" + new String(text)));
                }
              }
              public static class Later extends AsyncScalarFunction {
                public void eval(CompletableFuture<Integer> result, String text) { result.completeExceptionally(new IllegalStateException("Nobody is called " + text)); }
              }
              public static class Each extends TableFunction<Integer> {
                public void eval(String text) { throw new IllegalStateException("Cannot split '" + text.substring(1) + "'"); }
              }
            }""";

    @AutoClose
    private static TestCluster cluster;

    private static TestEnvironment env;

    @BeforeAll
    static void startFlink(@TempDir Path folder) throws Exception {
        cluster = new TestCluster();
        env = TestEnvironment.withUsersAndFunctions(folder);
        env.functionsOf(FUNCTIONS, "f_");
        env.ddl("CREATE TABLE sure (n INT NOT NULL) WITH ('connector' = 'blackhole')");
        env.ddl("CREATE TABLE hole (n INT) WITH ('connector' = 'blackhole')");
        env.ddl("CREATE TABLE dice (n INT) WITH ('connector' = 'datagen', 'fields.n.min' = '6', 'fields.n.max' = '1')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CAST(CAST(name AS BIGINT) AS INT) FROM users | CAST cannot read <value> as BIGINT. Correct the value, or use TRY_CAST
            CAST(CAST(name AS DOUBLE) AS INT) FROM users | CAST cannot read <value> as DOUBLE.
            CAST(HOUR(CAST(name AS TIMESTAMP)) AS INT) FROM users | CAST cannot read <value> as TIMESTAMP.
            1 / (age - 36) FROM users | A number was divided by zero.
            (SELECT age FROM users) | A subquery that stands for one value gave several rows.
            CHAR_LENGTH(FROM_BASE64(CONCAT(name, '!'))) FROM users | A built-in function cannot take one of its arguments: Illegal base64
            JSON_VALUE(name, '$.a' RETURNING INT ERROR ON ERROR) FROM users | A built-in function cannot take one of its arguments: Unrecognized token <value>
            NULLIF(age, 36) FROM users | Column 'n' is NOT NULL
            n FROM dice | A column of the datagen table has a 'min' that is not below its 'max'.
            age FROM users /*+ OPTIONS('path' = '/no/such.csv') */ | File /no/such.csv does not exist
            """)
    void theHeadlineNamesTheMistakeAndNoException(String select, String expected) {
        Throwable failure = failureOf("INSERT INTO sure SELECT " + select);

        assertThat(Failures.headlineOf(failure)).startsWith(expected).doesNotContain("Exception");
        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContainPattern("\\bada\\b");
    }

    @Test
    void aNullInARequiredColumnIsToldHowToKeepItsRow() {
        assertThat(Failures.headlineOf(failureOf("INSERT INTO sure SELECT NULLIF(age, 41) FROM users")))
                .contains("Column 'n'", "GROUP BY", "COALESCE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            f_parse(name) FROM users | java.lang.NumberFormatException: For input string: "<value>" at com.example.Quoting$Parse.eval(
            f_wrap(CAST(name AS BYTES)) FROM users | java.lang.IllegalStateException: No rate for <value> at
            f_later(name) FROM users | java.lang.IllegalStateException: Nobody is called <value>.
            m FROM users, LATERAL TABLE(f_each(name)) AS T(m) | java.lang.IllegalStateException: Cannot split '<value>' at
            """)
    void whatAFunctionQuotesOfItsArgumentsIsHidden(String select, String expected) {
        Throwable failure =
                failureOf("INSERT INTO hole SELECT " + select + " WHERE name = CONCAT('a', 'd', CHR(age + 61))");

        assertThat(Failures.headlineOf(failure)).startsWith(expected).endsWith("among the statement's failed calls.");
        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContainPattern("(?i)\\bada\\b");
    }

    @Test
    void soDoesThatOfAFileThatCannotBeWrittenToOrUnpacked() throws IOException {
        Path file = env.folder.resolve("cut.csv.gz");
        Files.write(file, new byte[] {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, 0});
        env.ddl("CREATE TABLE cut (n INT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                .formatted(file));

        assertThat(headlineOf("INSERT INTO sure SELECT n FROM cut")).startsWith("File " + file + " is cut off");
        assertThat(headlineOf("INSERT INTO cut VALUES (1)"))
                .startsWith("The 'path' of the insert's table names a file.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "raw", "debezium-json", "canal-json", "maxwell-json", "ogg-json"})
    void aLineThatCannotBeReadIsNamedAndNotQuoted(String format) throws IOException {
        Path file = Files.writeString(env.folder.resolve("secret." + format), "hunter2\n");

        assertThat(headlineOf(
                        "CREATE TEMPORARY TABLE t (n INT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = '%s'); INSERT INTO hole SELECT n FROM t"
                                .formatted(file, format)))
                .startsWith("File " + file + ", line 1")
                .contains("'error-handling.mode'")
                .doesNotContain("hunter2");
    }

    @Test
    void aChangeEventWithoutANotNullValueIsABadRow() throws IOException {
        Path file = Files.writeString(env.folder.resolve("changes"), "{\"op\":\"c\",\"after\":{}}\n");

        assertThat(headlineOf(
                        "CREATE TEMPORARY TABLE t (n INT NOT NULL) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'debezium-json'); INSERT INTO hole SELECT n + 1 FROM t"
                                .formatted(file)))
                .startsWith("File " + file + ", line 1, column 'n': there is no value");
    }

    @Test
    void anAvroFileThatCannotBeReadIsNamed() throws Exception {
        Path folder = env.folder.resolve("avro");
        env.ddl(
                "CREATE TABLE packed (n INT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'avro', 'avro.codec' = 'null')"
                        .formatted(folder));
        cluster.runToItsEnd(TestCluster.graphOf(env.job("INSERT INTO packed VALUES (1)")));
        Path file = FileUtils.listFiles(folder.toFile(), null, false)
                .iterator()
                .next()
                .toPath();
        assertThat(cluster.rows(env.job("SELECT * FROM packed"))).containsExactly(List.of("1"));

        byte[] bytes = Files.readAllBytes(file);
        // The only record lies before the block's mark of 16 bytes, and starts with its branch of a union.
        bytes[bytes.length - 18] = 8;
        Files.write(file, bytes);
        assertThat(headlineOf("INSERT INTO hole SELECT n FROM packed"))
                .startsWith("File " + file + " cannot be read as Avro: ");

        Files.writeString(file, "a line of text");
        assertThat(headlineOf("INSERT INTO hole SELECT n FROM packed"))
                .startsWith("File " + file + " cannot be read as Avro: Not an Avro data file.");
    }

    private static String headlineOf(String insert) {
        return Failures.headlineOf(failureOf(insert));
    }

    private static Throwable failureOf(String insert) {
        PlannedJob job = env.job(
                "SET 'restart-strategy.type' = 'none'; SET 'table.exec.async-scalar.retry-strategy' = 'NO_RETRY'; "
                        + insert);
        return catchThrowable(() -> cluster.runToItsEnd(TestCluster.guarded(job)));
    }
}
