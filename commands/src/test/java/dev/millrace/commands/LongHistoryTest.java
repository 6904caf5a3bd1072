package dev.millrace.commands;

import static dev.millrace.commands.Actions.ended;
import static dev.millrace.commands.Actions.putEnvironment;
import static dev.millrace.commands.Actions.running;
import static dev.millrace.commands.Actions.stopped;
import static dev.millrace.commands.Actions.submit;
import static dev.millrace.commands.Actions.update;
import static dev.millrace.commands.Given.PROD;
import static dev.millrace.commands.Given.START;
import static dev.millrace.schemas.statement.Execution.INSERT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.commands.savepoint.StartingPath;
import dev.millrace.commands.schedule.InsertSchedule;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.Statements;
import dev.millrace.projections.store.MemoryStore;
import dev.millrace.projections.store.Stores;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.command.FireSchedule;
import dev.millrace.schemas.command.PurgeStatements;
import dev.millrace.schemas.command.ReportSavepoint;
import dev.millrace.schemas.event.RunEnded;
import dev.millrace.schemas.event.RunRequested;
import dev.millrace.schemas.event.SavepointChanged;
import dev.millrace.schemas.event.StatementCompiled;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.request.DeleteSavepoint;
import dev.millrace.schemas.request.DeleteStatement;
import dev.millrace.schemas.schedule.SavepointRetention;
import dev.millrace.schemas.schedule.SavepointSchedule;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.RunEnd;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.RunOutcome;
import dev.millrace.schemas.statement.RunReason;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointFormat;
import dev.millrace.schemas.statement.SavepointSpec;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.StartFromSavepoint;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts what the decider and the fold read and write of the statements' store. */
class LongHistoryTest {
    private final CountingStore store = new CountingStore();
    private final Given given =
            new Given(new Stores(new MemoryStore(), store, new MemoryStore())).and(putEnvironment("flink"));
    private final Statements statements = given.state.statements(PROD);

    @Test
    void anEventCostsNoMoreAfter5000RunsAndSavepointsThanAfter10() {
        long young = bytesPerEventAfter("a", 10);
        long old = bytesPerEventAfter("b", 5000);

        // Larger numbers take a byte more to write.
        assertThat(old).as("against %d", young).isLessThan(young * 105 / 100);
        Statement statement = given.statement("b");
        assertThat(statements.runs(statement))
                .extracting(run -> run.getOrder().getAttempt())
                .isEqualTo(IntStream.rangeClosed(1, 5003).boxed().toList());
        assertThat(given.savepoints("b")).hasSize(5002);
    }

    @Test
    void aRunThatSavedStateIsRememberedThroughAnyNumberThatDidNot() {
        given.and(submit("job"), running("job", INSERT, false), ended("job", RunOutcome.LOST, null));
        given.and(running("job", INSERT, true), ended("job", RunOutcome.LOST, "checkpoint"));

        for (int loss = 0; loss < 20; loss++) {
            given.and(ended("job", RunOutcome.LOST, null));
        }

        Statement job = given.statement("job");
        assertThat(job.getKeyRuns())
                .extracting(run -> run.getOrder().getAttempt())
                .containsExactly(1, 2, 22, 23);
        assertThat(Lifecycle.lossesInARow(job)).isEqualTo(20);
        assertThat(Lifecycle.currentRun(job).getCheckpointedBefore()).isEqualTo(2);
        assertThat(Lifecycle.currentRun(job).getOrder().getRestoreFrom()).isEqualTo("checkpoint");
    }

    @Test
    void aPurgeLeavesNoRunBehind() {
        given.and(
                submit("query"),
                running("query", Execution.QUERY, false),
                ended("query", RunOutcome.LOST, null),
                ended("query", RunOutcome.FAILED, null));
        String uid = given.uid("query");
        assertThat(statements.runs(given.statement("query"))).hasSize(2);

        given.and(new PurgeStatements(List.of(uid), START.plusSeconds(100)));

        assertThat(store.scan("").keySet()).noneMatch(key -> key.contains(uid));
    }

    private long bytesPerEventAfter(String name, int count) {
        var hourly = SavepointSchedule.newBuilder()
                .setCronExpression("0 0 * * * *")
                .setCatchUpOnRestart(true)
                .setRetention(SavepointRetention.newBuilder().setKeepLast(1).build())
                .build();
        given.at(START)
                .and(
                        submit(name, StatementSpec.newBuilder().setSavepointSchedule(hourly)),
                        running(name, INSERT, true));
        age(name, count);
        String uid = given.uid(name);
        given.at(START.plusSeconds(7200));
        long bytes = store.bytes;
        long position = statements.position();

        given.and(new FireSchedule(uid), new ReportSavepoint(uid, "scheduled~20300101-020000", "path", null));
        InsertSchedule schedule =
                InsertSchedule.of(given.statement(name), given.catalog()).orElseThrow();
        assertThat(schedule.expired(given.state, START.plusSeconds(7200))).isEmpty();
        var byUid = StartFromSavepoint.newBuilder().setUid(name + 5).build();
        assertThat(StartingPath.of(statements, byUid, schedule.statement())).isEqualTo("old");
        given.and(
                new DeleteSavepoint(name, "scheduled~20300101-020000", false),
                new ReportSavepoint(uid, "scheduled~20300101-020000", null, null),
                stopped(name, true),
                ended(name, RunOutcome.SUSPENDED, "stop"),
                stopped(name, false),
                running(name, INSERT, true),
                update(name).setParallelism(2).build(),
                ended(name, RunOutcome.SUSPENDED, "rescale"),
                running(name, INSERT, true));

        long perEvent = (store.bytes - bytes) / (statements.position() - position);
        given.and(stopped(name, true), ended(name, RunOutcome.LOST, "checkpoint"), new DeleteStatement(name, false));
        return perEvent;
    }

    /** Folds the events of so many restarts from a savepoint, which is far quicker than deciding them. */
    private void age(String name, int count) {
        Statement statement = given.statement(name);
        Run first = Lifecycle.currentRun(statement);
        var spec = new SavepointSpec(null, SavepointFormat.CANONICAL, 0);
        int sequence = statement.getEventCount();
        for (int attempt = 1; attempt <= count; attempt++) {
            var metadata = new Metadata(name + attempt, START, START, Map.of(), Map.of());
            var savepoint = new Savepoint("stop~" + attempt, metadata, spec, SavepointState.COMPLETED, "old", null);
            for (Object change : List.of(
                    new SavepointChanged(savepoint),
                    new RunEnded(new RunEnd(RunOutcome.SUSPENDED, "old", null)),
                    new RunRequested(new RunOrder(attempt + 1, RunReason.RESUMED, 1L, 1, "old", false, 0)),
                    new StatementCompiled(first.getCompilation(), List.of()))) {
                statements.append(new StatementEvent(
                        PROD,
                        Lifecycle.uid(statement),
                        ++sequence,
                        statements.position() + 1,
                        1L,
                        START,
                        statement.getSubmitter(),
                        "id",
                        change,
                        null));
            }
        }
    }
}
