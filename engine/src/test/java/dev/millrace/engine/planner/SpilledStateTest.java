package dev.millrace.engine.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.StateFit;
import dev.millrace.engine.state.HeapRoom;
import dev.millrace.engine.state.SpillingBackend;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs on a heap that claims to be full must give the rows that they give on Flink's own. {@code -Dspills.seed} and {@code -Dspills.inserts} choose others. */
public class SpilledStateTest {
    private static final AtomicInteger OUTGROWN = new AtomicInteger();
    private static final String CRAMPED = "SET 'state.backend.type' = '%s';".formatted(Cramped.class.getName());
    private static final String TWO_SUBTASKS = "SET 'parallelism.default' = '2';";

    /** It has value, map and list state, and timers. */
    private static final String WINDOWED_TOTALS = """
            SET 'pipeline.max-parallelism' = '8';
            INSERT INTO out1 SELECT CAST(g AS STRING), COUNT(DISTINCT a), SUM(b) FROM (
              SELECT MOD(id, 7) g, a, b, ROW_NUMBER() OVER (PARTITION BY MOD(id, 7), window_start, window_end ORDER BY id) n
              FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '40' SECOND))) WHERE n <= 4 GROUP BY g""";

    /** Those before it are plain totals, which other cases have too. */
    private static final int FIRST_SHAPE = 3;

    private static TapeDeck deck;

    /** No state fits in an operator's first subtask, and any fits in the others. */
    public static final class Cramped implements StateBackendFactory<SpillingBackend> {
        @Override
        public SpillingBackend createFromConfig(ReadableConfig configuration, ClassLoader jars) {
            var looks = new AtomicInteger();
            DoubleSupplier fullness =
                    () -> Thread.currentThread().getName().contains("(1/") ? looks.incrementAndGet() : 0;
            return new SpillingBackend(configuration, jars, new HeapRoom(4096, fullness, OUTGROWN::incrementAndGet));
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        deck = new TapeDeck(TestEnvironment.withUsersAndFunctions(folder), new TestCluster());
        TapeDeck.createTables(deck.env());
    }

    @AfterAll
    static void stop() {
        deck.cluster().close();
    }

    static Stream<String> inserts() {
        var random = new Random(Long.getLong("spills.seed", 1));
        return Stream.concat(
                IntStream.range(0, Integer.getInteger("spills.inserts", 4))
                        .mapToObj(number -> GeneratedInsert.random(random, FIRST_SHAPE + number)
                                .sql()),
                Stream.of(
                        "SET 'table.exec.state.ttl' = '1 h'; " + WINDOWED_TOTALS,
                        "INSERT INTO out1 SELECT k, COUNT(DISTINCT a), SUM(b) FROM t GROUP BY k, SESSION(ts, INTERVAL '3' SECOND)"));
    }

    @ParameterizedTest
    @MethodSource("inserts")
    void stateThatMovesWhileItsJobRunsGivesTheSameRows(String sql) throws Exception {
        Map<String, Integer> expected = deck.playThrough(sql);
        OUTGROWN.set(0);

        assertThat(deck.playThrough(CRAMPED + sql)).isEqualTo(expected);
        assertThat(OUTGROWN).hasPositiveValue();
    }

    /** Here a key has few rows or many, and some are taken back. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "t l JOIN u r ON l.k = r.k",
                "changes l FULL JOIN u r ON l.a = r.a AND l.k = r.k AND l.b > r.b",
                "changes l LEFT JOIN (SELECT k, a, SUM(b) b FROM u GROUP BY k, a) r ON l.k = r.k AND l.a < r.a"
            })
    void aJoinWhoseRowsArePackedGivesTheSameRows(String join) throws Exception {
        String sql =
                "INSERT INTO out1 SELECT CAST(l.a AS STRING), COUNT(*), SUM(r.b) FROM %s GROUP BY l.a".formatted(join);
        String backend = "SET 'state.backend.type' = '%s';";

        assertThat(deck.playThrough(backend.formatted(SpillingBackend.Factory.class.getName()) + sql))
                .isNotEmpty()
                .isEqualTo(deck.playThrough(backend.formatted("hashmap") + sql));
    }

    @Test
    void savedStateOfEveryFormatIsRestoredToDisk() throws Exception {
        Map<String, Integer> expected = deck.playThrough(WINDOWED_TOTALS);
        StateFit fit =
                TapeDeck.fit(deck.env(), TapeDeck.layout(deck.env(), WINDOWED_TOTALS, Map.of()), WINDOWED_TOTALS);
        Map<String, String> savepoints = Map.of(
                "canonical", deck.playFirstHalf(CRAMPED + WINDOWED_TOTALS, Map.of(), null),
                "the heap's", deck.playFirstHalfNatively(WINDOWED_TOTALS),
                "RocksDB's", deck.playFirstHalfNatively(CRAMPED + WINDOWED_TOTALS),
                "one subtask of each", deck.playFirstHalfNatively(CRAMPED + TWO_SUBTASKS + WINDOWED_TOTALS));

        assertThat(expected).isNotEmpty();
        for (Map.Entry<String, String> saved : savepoints.entrySet()) {
            assertThat(deck.playSecondHalf(CRAMPED + WINDOWED_TOTALS, fit, saved.getValue()))
                    .as(saved.getKey())
                    .isEqualTo(expected);
        }
    }
}
