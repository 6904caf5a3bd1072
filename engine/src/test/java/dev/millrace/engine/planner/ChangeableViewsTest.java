package dev.millrace.engine.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.state.SpillingBackend;
import dev.millrace.testkit.TestJar;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which jobs may have their state moved to disk. */
class ChangeableViewsTest {
    private static final String AGGREGATE = """
            public class %1$s extends AggregateFunction<Long, %1$s.Seen> {
                public static class Seen {
                    public org.apache.flink.table.api.dataview.%2$s view = new org.apache.flink.table.api.dataview.%2$s();
                }
                public Seen createAccumulator() { return new Seen(); }
                public void accumulate(Seen seen, String name) {}
                public Long getValue(Seen seen) { return 0L; }
            }""";

    private static final String PROCESS = """
            public class %1$s extends ProcessTableFunction<String> {
                public void eval(
                        @StateHint org.apache.flink.table.api.dataview.%2$s view,
                        @ArgumentHint(ArgumentTrait.SET_SEMANTIC_TABLE) Row input) {}
            }""";

    private static TestEnvironment env;

    @BeforeAll
    static void createFunctions(@TempDir Path folder) {
        env = TestEnvironment.withUsersAndFunctions(folder);
        Map<String, String> sources = Map.of(
                "Counts", AGGREGATE.formatted("Counts", "MapView<String, Long>"),
                "Cells", AGGREGATE.formatted("Cells", "MapView<String, long[]>"),
                "Lists", AGGREGATE.formatted("Lists", "ListView<java.util.List<String>>"),
                "ProcessCounts", PROCESS.formatted("ProcessCounts", "MapView<String, Long>"),
                "ProcessCells", PROCESS.formatted("ProcessCells", "MapView<String, long[]>"));
        var jar = new TestJar();
        sources.values().forEach(jar::example);
        String uri = env.upload("views.jar", jar);
        sources.keySet().forEach(name -> env.function(name, name, uri));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT age, COUNT(DISTINCT name), COLLECT(name) FROM users GROUP BY age| true
            SELECT age, Counts(name), COUNT(DISTINCT name) FROM users GROUP BY age | true
            SELECT age, Cells(name) FROM users GROUP BY age                        | false
            SELECT Lists(name) FROM users                                         | false
            SELECT * FROM ProcessCounts(TABLE users PARTITION BY age)              | true
            SELECT * FROM ProcessCells(TABLE users PARTITION BY age)               | false
            """)
    void stateMovesOnlyIfNoFunctionCouldTell(String sql, boolean moves) {
        JobGraph job = TestCluster.graphOf(env.job(sql));

        SpillingBackend.install(job, new Configuration());

        assertThat(job.getJobConfiguration().containsKey("state.backend.type")).isEqualTo(moves);
    }
}
