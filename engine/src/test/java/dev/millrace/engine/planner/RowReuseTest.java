package dev.millrace.engine.planner;

import static dev.millrace.engine.planner.TestEnvironment.statement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.PlannedJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dreuse.seed} and {@code -Dreuse.queries} choose other generated queries. */
class RowReuseTest {
    private static final long SEED = Long.getLong("reuse.seed", 1);
    private static final int QUERIES = Integer.getInteger("reuse.queries", 6);

    private static final String FUNCTIONS = """
            public class Keepers {
              public static class Previous extends ScalarFunction {
                transient String[] kept;
                public String[] eval(String[] xs) { String[] before = kept; kept = xs; xs[0] = "changed"; return before == null ? xs : before; }
              }
              public static class Held { public String[] best; }
              public static class Best extends AggregateFunction<String[], Held> {
                public Held createAccumulator() { return new Held(); }
                public void accumulate(Held held, String[] xs) {
                  if (held.best == null || Arrays.toString(xs).compareTo(Arrays.toString(held.best)) > 0) held.best = xs;
                }
                public String[] getValue(Held held) { return held.best; }
              }
            }""";

    /** Each gives the columns k, s, n and xs. */
    private static final List<String> STARTS = List.of(
            "SELECT k, s, n, previous(xs) xs FROM t",
            "SELECT k, MAX(s) s, SUM(n) n, ARRAY[MIN(s), k] xs FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '9' SECOND))"
                    + " GROUP BY k, window_start, window_end",
            "SELECT k, s || CAST(window_end AS STRING) s, n, xs FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND,"
                    + " INTERVAL '10' SECOND))",
            "SELECT k, MAX(s) s, COUNT(*) n, best(xs) xs FROM t GROUP BY k",
            "SELECT k, MAX(s) OVER w s, SUM(n) OVER w n, xs FROM t WINDOW w AS (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING)",
            "SELECT k, s, n, xs FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) r FROM t) WHERE r = 1");

    private static final List<String> STEPS = List.of(
            "SELECT k, UPPER(s) || k s, n + 1 n, ARRAY[s, xs[1]] xs FROM %s WHERE MOD(n, 5) > 0",
            "SELECT k, x s, n, xs FROM %s, UNNEST(xs) AS u (x)",
            "SELECT k, MAP[k, s, 'x', xs[1]][k] s, n, xs FROM %s",
            "SELECT k, MAX(s) s, SUM(n) n, ARRAY[MIN(s), MAX(xs[1])] xs FROM %s GROUP BY k",
            "SELECT l.k, l.s || r.s s, l.n, r.xs FROM %s l LEFT JOIN t r ON l.k = r.k AND MOD(l.n, 7) = MOD(r.n, 7)",
            "SELECT * FROM %1$s UNION ALL SELECT k, LOWER(s), n * 2, xs FROM %1$s");

    private static TestEnvironment env;

    @BeforeAll
    static void createTables(@TempDir Path folder) {
        env = TestEnvironment.withUsersAndFunctions(folder);
        env.functionsOf(FUNCTIONS, "");
        var random = new Random(SEED);
        env.fileTable(
                "t",
                "k STRING, s STRING, n BIGINT, xs ARRAY<STRING>, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR",
                IntStream.range(0, 50)
                        .mapToObj(second -> "key number %d,text number %d,%d,first of %d;second,2020-01-01 00:00:%02d"
                                .formatted(
                                        random.nextInt(5),
                                        random.nextInt(999),
                                        random.nextInt(99),
                                        random.nextInt(99),
                                        second))
                        .toArray(String[]::new));
        String kafka = "'topic' = 't', 'properties.bootstrap.servers' = 'localhost:1', 'value.format' = 'json'";
        String events =
                "CREATE TABLE %s (k STRING, n BIGINT, ts TIMESTAMP(3), tags %s, WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', %s)";
        env.ddl(events.formatted("plain", "MAP<STRING, STRING>", kafka));
        env.ddl(events.formatted("timed", "MAP<STRING, TIMESTAMP(3)>", kafka));
        env.ddl("CREATE TABLE copies (k STRING, n BIGINT) WITH ('connector' = 'kafka', %s)".formatted(kafka));
        env.ddl(
                "CREATE TABLE totals (k STRING PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector' = 'upsert-kafka', 'key.format' = 'raw', %s)"
                        .formatted(kafka));
        env.ddl(
                "CREATE TABLE files (k STRING, n BIGINT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                        .formatted(folder.resolve("files")));
    }

    @Test
    void aGeneratedQueryGivesTheSameRowsWithAndWithoutCopies() throws Exception {
        var random = new Random(SEED);
        try (var cluster = new TestCluster()) {
            for (int i = 0; i < QUERIES; i++) {
                String sql = STARTS.get(i % STARTS.size());
                for (int steps = 0; steps < 2; steps++) {
                    sql = STEPS.get(random.nextInt(STEPS.size())).formatted("(" + sql + ")");
                }
                PlannedJob reusing = env.job(sql);
                PlannedJob copying = env.job(statement(sql).setConfiguration(Map.of("pipeline.object-reuse", "false")));

                assertThat(List.of(reuses(reusing), reuses(copying))).as(sql).containsExactly(true, false);
                assertThat(cluster.rows(reusing))
                        .as(sql)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(cluster.rows(copying));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " --> ", quoteCharacter = '"', textBlock = """
            INSERT INTO copies SELECT tag(k), n FROM timed WHERE tags['a'] = ts --> false
            INSERT INTO copies SELECT tag(k), n FROM plain WHERE tags['a'] = 'b' --> true
            INSERT INTO totals SELECT k, SUM(n) FROM plain GROUP BY k --> true
            INSERT INTO copies SELECT k, SUM(n) FROM TABLE(TUMBLE(TABLE plain, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY k, window_start, window_end --> true
            INSERT INTO copies SELECT l.k, r.n FROM plain l JOIN plain r ON l.n = r.n --> true
            INSERT INTO copies /*+ OPTIONS('sink.delivery-guarantee' = 'at-least-once') */ SELECT k, n FROM plain --> true
            INSERT INTO totals /*+ OPTIONS('sink.buffer-flush.max-rows' = '9', 'sink.buffer-flush.interval' = '1 s') */ SELECT k, n FROM plain --> false
            INSERT INTO files SELECT k, n FROM plain --> false
            SET 'pipeline.object-reuse' = 'true'; INSERT INTO files SELECT k, n FROM plain --> true
            SET 'pipeline.object-reuse' = 'false'; INSERT INTO copies SELECT k, n FROM plain --> false
            """)
    void anInsertReusesRowsIfNothingInItsChainsCouldKeepOne(String sql, boolean reuses) throws Exception {
        assertThat(reuses(env.job(sql))).isEqualTo(reuses);
    }

    private static boolean reuses(PlannedJob job) throws Exception {
        return TestCluster.graphOf(job)
                .getSerializedExecutionConfig()
                .deserializeValue(RowReuseTest.class.getClassLoader())
                .isObjectReuseEnabled();
    }
}
