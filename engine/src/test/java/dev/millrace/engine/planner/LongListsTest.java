package dev.millrace.engine.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.StateFit;
import dev.millrace.schemas.ListPlanning;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.StatementSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Long lists against Flink's own way, which is how 0.1.0 planned them. {@code -Dlists.seed} and {@code -Dlists.rounds} choose others. */
class LongListsTest {
    private static final long SEED = Long.getLong("lists.seed", 1);
    private static final int ROUNDS = Integer.getInteger("lists.rounds", 1);
    private static final String OURS = "SET 'millrace.long-list-size' = '2';";
    private static final String FLINKS = "SET 'millrace.long-list-size' = '%d';".formatted(ListPlanning.NEVER);
    private static final String LOOKUP = "isOneOf";

    private static final List<String> TEXTS =
            List.of("''", "' '", "'a'", "'a '", "'a  '", "'A'", "'ab'", "'abc'", "'abcd'", "'é😀'", "'a''b'");
    private static final List<String> NUMBERS = List.of(
            "0", "1", "-1", "2", "127", "128", "-128", "300", "44", "65537", "1.0", "1.50", "2.5", "4294967297");
    private static final List<String> DATES =
            List.of("DATE '2024-02-29'", "DATE '1969-12-31'", "DATE '1500-03-01'", "DATE '2024-03-01'");
    private static final List<Subject> SUBJECTS = List.of(
            new Subject("text", TEXTS),
            new Subject("NULLIF(text, 'A')", TEXTS),
            new Subject("CAST(text AS VARCHAR(2))", TEXTS),
            // Flink trims a lone constant that fills a CHAR, or does not, as other terms happen to be merged.
            new Subject(
                    "padded",
                    TEXTS.stream().filter(text -> !text.equals("'a  '")).toList()),
            new Subject("tiny", NUMBERS),
            new Subject("CAST(tiny AS SMALLINT)", NUMBERS),
            new Subject("whole", NUMBERS),
            new Subject("COALESCE(whole, 2)", NUMBERS),
            new Subject("big", NUMBERS),
            new Subject("price", NUMBERS),
            new Subject("CAST(price AS DOUBLE)", NUMBERS),
            new Subject("born", DATES));

    private static final List<String> PADDED = List.of(
            "padded IN ('a  ', 'abc')", "padded NOT IN ('a  ', 'b')", "CAST(text AS CHAR(3)) IN ('a  ', 'A', 'abc')");

    private record Subject(String sql, List<String> constants) {}

    private static TestCluster cluster;
    private TestEnvironment env;

    @BeforeAll
    static void startFlink() throws Exception {
        cluster = new TestCluster();
    }

    @AfterAll
    static void stopFlink() {
        cluster.close();
    }

    @BeforeEach
    void fillTheCatalog(@TempDir Path folder) {
        env = TestEnvironment.withUsersAndFunctions(folder);
    }

    @Test
    void everyTestOfAValueGivesWhatFlinksOwnWayGives() throws Exception {
        env.fileTable(
                "samples",
                "id INT, text STRING, padded CHAR(3), tiny TINYINT, whole INT, big BIGINT, price DECIMAL(6, 2), born DATE",
                "1,a,a,1,1,1,1.00,2024-02-29",
                "2,\"a \",\"a  \",44,300,4294967297,1.50,1969-12-31",
                "3,abc,abc,-128,65537,-1,2.50,1500-03-01",
                "4,é😀,ab,127,2,2,0.00,2000-01-01",
                "5,A,\" \",0,0,128,300.00,2024-03-01",
                "6,a'b,A,2,-1,0,2.00,2024-03-01",
                "7,abcd,\"a \",-1,128,300,-1.00,2024-03-01",
                "8,,,,,,,");
        var random = new Random(SEED);
        for (int round = 0; round < ROUNDS; round++) {
            List<String> tests = SUBJECTS.stream()
                    .flatMap(subject ->
                            Stream.generate(() -> test(subject, random)).limit(2))
                    .collect(Collectors.toList());
            tests.addAll(PADDED);
            String query = "SELECT id, %s FROM samples".formatted(String.join(", ", tests));

            List<List<String>> ours = cluster.rows(env.job(OURS + query));
            List<List<String>> flinks = cluster.rows(env.job(FLINKS + query));

            assertThat(ours).hasSize(8);
            var all = new SoftAssertions();
            for (int test = 0; test < tests.size(); test++) {
                all.assertThat(column(ours, test + 1))
                        .as("seed %d: %s", SEED, tests.get(test))
                        .isEqualTo(column(flinks, test + 1));
            }
            all.assertAll();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"name IN (%s)", "age NOT IN (%2$s)", "CAST(age AS DECIMAL(9, 1)) IN (%2$s, NULL)", "%3$s", "%4$s"
            })
    void aLongListBecomesOneLookup(String test) {
        String condition = test.formatted(
                many(50, "'%d'", ","),
                many(50, "%d", ","),
                many(50, "name = '%d'", " OR "),
                many(50, "age <> %d", " AND "));

        assertThat(optimized("SELECT * FROM users WHERE " + condition))
                .contains(LOOKUP + "50$")
                .doesNotContain("SEARCH");
    }

    @Test
    void aDatabaseIsStillSentAListOfUpToAThousand() {
        env.ddl(
                "CREATE TABLE stored (id INT) WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://127.0.0.1:1/a', 'table-name' = 'a')");
        String query = "SELECT * FROM stored WHERE id IN (%s)";

        assertThat(optimized(query.formatted(many(50, "%d", ","))))
                .contains("=(id, 49)")
                .doesNotContain(LOOKUP);
        assertThat(optimized(query.formatted(many(1001, "%d", ",")))).contains(LOOKUP);
    }

    @Test
    void thousandsOfValuesWorkInAViewAndBesideCalls() throws Exception {
        env.ddl("CREATE VIEW known AS SELECT * FROM users WHERE name IN (%s, 'ada', 'émile')"
                .formatted(many(5000, "'%d'", ",")));

        PlannedJob job = env.job("SELECT %s FROM known WHERE age NOT IN (%s, 41)"
                .formatted(many(20, "tag(name || '%d')", ","), many(5000, "-%d", ",")));

        assertThat(cluster.rows(job))
                .containsExactly(List.of(many(20, "ada%d-one", ",").split(",")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.k, t.a, u.a FROM t LEFT JOIN u ON t.k = u.k WHERE u.a IN (1, 2, 3)",
                "SELECT t.k, t.a, u.a FROM t FULL JOIN u ON t.k = u.k WHERE NOT (t.a IN (1, 2, 3) OR u.k IN ('a', 'b'))",
                "SELECT k, SUM(a) FILTER (WHERE b NOT IN (1, 2)), SUM(b) FROM t GROUP BY k HAVING k IN ('a', 'b')",
                "SELECT name, age, 1 FROM users WHERE age IN (1, 2) UNION ALL SELECT name, age, 2 FROM users WHERE age IN (3, 4)",
                "SELECT name, age, 1 FROM users WHERE age IN (1, 2) UNION ALL SELECT name, age, 2 FROM users WHERE age IN (2, 1)"
            })
    void theStateIsKeptByTheSameOperators(String query) {
        TapeDeck.createTables(env);
        String insert = "INSERT INTO out1 " + query;

        assertThat(statefulSteps(OURS + insert)).isEqualTo(statefulSteps(FLINKS + insert));
        assertThat(TapeDeck.fit(env, TapeDeck.layout(env, OURS + insert, Map.of()), OURS + insert)
                        .getDifferences())
                .isEmpty();
    }

    @Test
    void aSavepointOfFlinksOwnPlanGoesOn() throws Exception {
        TapeDeck.createTables(env);
        var deck = new TapeDeck(env, cluster);
        String insert = "INSERT INTO out1 SELECT t.k, SUM(t.a) FILTER (WHERE t.b NOT IN (1, 2)), COUNT(*)"
                + " FROM t LEFT JOIN u ON t.k = u.k WHERE u.a IN (1, 2, 3, 5, 8) GROUP BY t.k";
        String savepoint = deck.playFirstHalf(FLINKS + insert, Map.of(), null);

        // A resume compiles the same text again, and compares nothing.
        assertThat(deck.playSecondHalf(OURS + insert, new StateFit(List.of(), List.of(), Map.of()), savepoint))
                .isNotEmpty()
                .isEqualTo(deck.playThrough(FLINKS + insert));
    }

    @Test
    void whatTakesTheStateOfFlinksOwnPlanLeavesItsListsToFlinkToo() {
        Compilation ours = env.job("SELECT 1").getCompilation();
        Compilation released = Compilation.newBuilder(ours).clearShortensLists().build();
        var spec = StatementSpec.newBuilder()
                .setSql("SELECT 1")
                .setComputePoolName("any")
                .setParallelism(1)
                .build();

        Map<String, String> after = ListPlanning.asIn(released, spec).getFlinkConfiguration();

        assertThat(ListPlanning.asIn(ours, spec)).isEqualTo(spec);
        assertThat(after).containsEntry(ListPlanning.KEY, String.valueOf(ListPlanning.NEVER));
        assertThat(env.job(TestEnvironment.statement("SELECT 1").setConfiguration(after))
                        .getCompilation()
                        .getShortensLists())
                .isFalse();
    }

    @Test
    void anUpgradeSeesThatAListBehindATotalHasChanged() {
        TapeDeck.createTables(env);
        String insert = OURS + "INSERT INTO out1 SELECT k, SUM(a) FILTER (WHERE b IN (1, 2)), SUM(b) FROM t GROUP BY k";

        assertThat(TapeDeck.fit(env, TapeDeck.layout(env, insert, Map.of()), insert.replace("(1, 2)", "(1, 3)"))
                        .getDifferences())
                .isNotEmpty();
    }

    private static String test(Subject subject, Random random) {
        List<String> list = random.ints(2 + random.nextInt(6), 0, subject.constants.size())
                .mapToObj(subject.constants::get)
                .collect(Collectors.toList());
        int form = random.nextInt(4);
        if (form < 2 && random.nextInt(4) == 0) {
            list.add(random.nextInt(list.size()), "NULL");
        }
        String test = switch (form) {
            case 0 -> "%s IN (%s)".formatted(subject.sql, String.join(", ", list));
            case 1 -> "%s NOT IN (%s)".formatted(subject.sql, String.join(", ", list));
            case 2 ->
                list.stream().map(value -> subject.sql + " = " + value).collect(joining(" OR ", "id = 4 OR ", ""));
            default -> list.stream().map(value -> subject.sql + " <> " + value).collect(joining(" AND "));
        };
        // As in a WHERE, where Calcite may take unknown for false.
        return (random.nextInt(3) == 0 ? "CASE WHEN %s THEN 1 END" : "(%s)").formatted(test);
    }

    private static List<String> column(List<List<String>> rows, int index) {
        return rows.stream()
                .map(row -> row.get(0) + ":" + row.get(index))
                .sorted()
                .toList();
    }

    private static String many(int count, String pattern, String separator) {
        return IntStream.range(0, count).mapToObj(pattern::formatted).collect(joining(separator));
    }

    private String optimized(String query) {
        return StringUtils.substringAfter(env.answer("EXPLAIN " + query).get(0).get(0), "Optimized Physical Plan");
    }

    /** The kind of each step that has state, with a join's type and an aggregate's keys. */
    private List<String> statefulSteps(String script) {
        String plan =
                env.answer(script.replace("INSERT", "EXPLAIN INSERT")).get(0).get(0);
        return Pattern.compile("(TableSourceScan|Join|GroupAggregate)\\(\\w+=\\[[^]]*]")
                .matcher(StringUtils.substringAfter(plan, "Optimized Execution Plan"))
                .results()
                .map(step -> step.group().replaceFirst(", (filter|project).*", ""))
                .toList();
    }
}
