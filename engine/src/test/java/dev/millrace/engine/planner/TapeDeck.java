package dev.millrace.engine.planner;

import static dev.millrace.engine.planner.TestEnvironment.statement;
import static org.awaitility.Awaitility.await;

import dev.millrace.calls.planner.CompareState;
import dev.millrace.calls.planner.DescribeState;
import dev.millrace.calls.planner.StateFit;
import dev.millrace.calls.planner.StateLayout;
import dev.millrace.calls.planner.UseUids;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;

/** Plans inserts over {@link Tape} tables, and moves their state from one to another half way. */
record TapeDeck(TestEnvironment env, TestCluster cluster) {

    /** Tables t and u only grow, and changes also retracts. The sinks are out1 and out2. */
    static void createTables(TestEnvironment env) {
        String table = "CREATE TABLE %s (" + Tape.COLUMNS + "%s) WITH ('connector' = 'tape', %s)";
        // So late that every window closes at the end of the input.
        String watermark = ", WATERMARK FOR ts AS ts - INTERVAL '1' HOUR";
        env.ddl(table.formatted("t", watermark, "'reel' = '1'"));
        env.ddl(table.formatted("u", watermark, "'reel' = '2'"));
        env.ddl(table.formatted("changes", "", "'reel' = '3', 'retracts' = 'true'"));
        env.ddl("CREATE TABLE out1 (%s) WITH ('connector' = 'tape')".formatted(Tape.SINK_COLUMNS));
        env.ddl("CREATE TABLE out2 (%s) WITH ('connector' = 'tape')".formatted(Tape.SINK_COLUMNS));
    }

    static StateLayout layout(TestEnvironment env, String sql, Map<String, String> uids) {
        return env.plan(statement(sql).setAboutState(new DescribeState(uids, false)), StateLayout.class);
    }

    static StateFit fit(TestEnvironment env, StateLayout saved, String sql) {
        return env.plan(statement(sql).setAboutState(new CompareState(saved)), StateFit.class);
    }

    /** Returns the savepoint. */
    String playFirstHalf(String sql, Map<String, String> uids, String savepoint) throws Exception {
        return stop(startAndPause(sql, uids, savepoint), SavepointFormatType.CANONICAL);
    }

    /** Returns a savepoint in the format of the job's checkpoints, one of which comes before it. */
    String playFirstHalfNatively(String sql) throws Exception {
        JobGraph job = startAndPause(sql, Map.of(), null);
        once(() -> cluster.flink.triggerCheckpoint(job.getJobID()).get());
        return stop(job, SavepointFormatType.NATIVE);
    }

    Map<String, Integer> playSecondHalf(String sql, StateFit fit, String savepoint) throws Exception {
        JobGraph job = graph(sql, fit.getOperatorUids());
        job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(
                savepoint, !fit.getDifferences().isEmpty()));
        Tape.playSecondHalf();
        cluster.runToItsEnd(job);
        return Tape.changesOfSecondHalf();
    }

    /** The changes of the second half, in a job that is never stopped. */
    Map<String, Integer> playThrough(String sql) throws Exception {
        JobGraph job = startAndPause(sql, Map.of(), null);
        // Its barrier drives the first half's last rows into the sinks.
        once(() -> cluster.flink.triggerCheckpoint(job.getJobID()).get());
        Tape.playSecondHalf();
        cluster.flink
                .requestJobResult(job.getJobID())
                .get(1, TimeUnit.MINUTES)
                .toJobExecutionResult(getClass().getClassLoader());
        return Tape.changesOfSecondHalf();
    }

    private JobGraph startAndPause(String sql, Map<String, String> uids, String savepoint) throws Exception {
        JobGraph job = graph(sql, uids);
        if (savepoint != null) {
            job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, true));
        }
        long sources = job.getVerticesSortedTopologicallyFromSources().stream()
                .filter(vertex -> vertex.isInputVertex())
                .count();
        Tape.rewind();
        cluster.flink.submitJob(job).get();
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> Tape.pausedSources() == sources);
        return job;
    }

    private String stop(JobGraph job, SavepointFormatType format) {
        return once(() -> cluster.flink
                .stopWithSavepoint(job.getJobID(), env.folder.toUri().toString(), false, format)
                .get());
    }

    private JobGraph graph(String sql, Map<String, String> uids) {
        return TestCluster.graphOf(env.job(statement(sql)
                .setConfiguration(Map.of("restart-strategy.type", "none"))
                .setAboutState(new UseUids(uids))));
    }

    /** Flink declines until every task runs. */
    private static String once(Callable<String> snapshot) {
        return await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(snapshot, path -> true);
    }
}
