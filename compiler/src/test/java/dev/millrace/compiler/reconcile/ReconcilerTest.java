package dev.millrace.compiler.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.pool.JobReport;
import dev.millrace.calls.pool.JobState;
import dev.millrace.calls.pool.SavedState;
import dev.millrace.compiler.reconcile.KnownJob.Launch;
import dev.millrace.compiler.reconcile.Situation.Tenure;
import dev.millrace.pools.cluster.JobRunner.SavepointResult;
import dev.millrace.pools.cluster.UnreachableException;
import dev.millrace.pools.peer.InstanceAddress;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.command.ReportRun;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.RunEnd;
import dev.millrace.schemas.statement.RunOutcome;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointFormat;
import dev.millrace.schemas.statement.SavepointSpec;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the simulation cannot tell: the words of an outcome, and what is kept where dropping it would be safe too. */
class ReconcilerTest {
    private final Statement statement = JobMoveTest.statement(Execution.INSERT);
    private final KnownJob job =
            KnownJob.of(now(Tenure.HELD), Lifecycle.compilation(statement).orElseThrow(), new Launch.Unknown());

    @ParameterizedTest
    @CsvSource({"HELD, Awaiting", "REGAINED, Awaiting", "LEAVING, Awaiting", "LOST, Surrendering"})
    void aSlowSavepointIsAwaitedUnlessAnotherInstanceMayActAlready(Tenure tenure, String expected) {
        var stopping = new Saving.Stopping(teardown(JobMove.STOP_WITH_SAVEPOINT));

        Stage<?> next =
                Reconciler.next(stopping, new Observation.Answered<>(Optional.<SavepointResult>empty()), now(tenure));

        assertThat(next.getClass().getSimpleName()).isEqualTo(expected);
    }

    @Test
    void aJobThatCheckpointedJustBeforeItsRollbackGoesOnFromThere() {
        Teardown failing = teardown(JobMove.CANCEL_AS_FAILED);

        assertThat(failing.ending(Optional.empty()).end().getOutcome()).isEqualTo(RunOutcome.FAILED);
        assertThat(failing.ending(Optional.of(new SavedState("chk-1", false))).end())
                .isEqualTo(new RunEnd(RunOutcome.LOST, "chk-1", null));
    }

    @Test
    void anUnreachableClusterKeepsThePhaseAndItsWordsAreScrubbed() {
        var silence = new Observation.Failed<JobReport>(new UnreachableException("Refused hunter2.", null), 0);

        var next = (Recording) Reconciler.next(new Watching.Observing(job, false), silence, now(Tenure.HELD));

        assertThat((ReportRun) next.outcome())
                .extracting(ReportRun::getPhase, ReportRun::getDetail)
                .containsExactly(Phase.RUNNING, "Refused ***.");
    }

    @ParameterizedTest
    @CsvSource({"RUNNING, RUNNING, Stopping", "RESTARTING, FAILING, Cancelling"})
    void anInsertLeavesItsClusterOnlyOnceThePoolsNewOneIsReady(JobState state, Phase phase, String leaving) {
        Lifecycle.currentRun(statement).setPoolChanged(true);
        statement.getSpec().setParallelism(2);
        var scouting = (Watching.Scouting) afterSeeing(state);

        var waiting = (Watching.Reporting) scouting.after(Optional.of("No image for hunter2."), now(Tenure.HELD));

        assertThat(waiting.outcome().getPhase()).isEqualTo(phase);
        assertThat(waiting.outcome().getDetail()).endsWith("until the pool's new one is ready. No image for ***.");
        assertThat(scouting.after(Optional.empty(), now(Tenure.HELD)).getClass().getSimpleName())
                .isEqualTo(leaving);
    }

    @Test
    void anInsertThatWaitsForItsNewClusterTakesSavepointsAndCanBeStopped() {
        Lifecycle.currentRun(statement).setPoolChanged(true);
        var spec = new SavepointSpec(null, SavepointFormat.CANONICAL, 0);
        statement.setBusySavepoints(
                List.of(new Savepoint("s", statement.getMetadata(), spec, SavepointState.IN_PROGRESS, null, null)));

        assertThat(((Watching.Scouting) afterSeeing(JobState.RUNNING)).after(Optional.of("Soon."), now(Tenure.HELD)))
                .isInstanceOf(Saving.Taking.class);
        statement.getSpec().setStopped(true);
        assertThat(afterSeeing(JobState.RUNNING)).isInstanceOf(Saving.Stopping.class);
    }

    @Test
    void aClusterThatWasReadyBeforeAnotherChangeCountsForNothing() {
        Statement earlier = Statement.newBuilder(statement).setEventCount(0).build();
        var scouting =
                new Watching.Scouting(job, JobMoveTest.job(JobState.RUNNING), JobMove.STOP_WITH_SAVEPOINT, earlier);

        assertThat(scouting.after(Optional.empty(), now(Tenure.HELD))).isInstanceOf(Watching.Observing.class);
    }

    private Stage<?> afterSeeing(JobState state) {
        return new Watching.Observing(job, false).after(JobMoveTest.job(state), now(Tenure.HELD));
    }

    private Teardown teardown(JobMove move) {
        return new Teardown(job, statement, move, JobMoveTest.job(JobState.RESTARTING));
    }

    private Situation now(Tenure tenure) {
        return new Situation(
                statement,
                Instant.EPOCH,
                InstanceAddress.LONE,
                tenure,
                false,
                Duration.ZERO,
                Duration.ofMinutes(10),
                text -> text.replace("hunter2", "***"));
    }
}
