package dev.millrace.compiler.reconcile;

import dev.millrace.calls.pool.JobReport;
import dev.millrace.calls.pool.JobState;
import dev.millrace.calls.pool.SavedState;
import dev.millrace.compiler.reconcile.KnownJob.Launch;
import dev.millrace.pools.cluster.Fence.Claim;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.command.ReportRun;
import dev.millrace.schemas.request.UpdateStatement;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The stages that find out how a compiled run's job is, and that act on the {@link JobMove} which follows from it. */
sealed interface Watching<T> extends Stage<T> {
    /** For so long a job that is still starting is worth waiting for, to stop it cleanly. */
    Duration START_GRACE = Duration.ofSeconds(10);

    static Stage<?> look(KnownJob job, Situation now) {
        if (job.isUnlaunched() && now.run().getStartedAt() == null) {
            return decide(job, job.absent(), false, now);
        }
        return new Observing(job.isUnlaunched() ? job.doubted() : job, false);
    }

    /** The job is looked at once more after its claim, since its last holder may have finished it */
    record Observing(KnownJob job, boolean claimed) implements Watching<JobReport> {
        @Override
        public CompletableFuture<JobReport> act(StageActions actions) {
            return actions.clusterOf(job.ref()).jobs().observe(job.ref());
        }

        @Override
        public Stage<?> after(JobReport report, Situation now) {
            boolean mayRunElsewhere = report.getState() == JobState.ABSENT && !job.query() && !claimed;
            return mayRunElsewhere ? new Claiming(job, report) : judge(job, report, now);
        }
    }

    record Claiming(KnownJob job, JobReport report) implements Watching<Claim> {
        @Override
        public CompletableFuture<Claim> act(StageActions actions) {
            return actions.clusterOf(job.ref()).fence().claim(job.ref());
        }

        @Override
        public Stage<?> after(Claim claim, Situation now) {
            return switch (claim) {
                case UNCONTESTED -> judge(job, report, now);
                case GRANTED -> new Observing(job, true);
                case REFUSED -> new Waiting.Resting(job, Waiting.SOON);
            };
        }
    }

    /** A crash can come between launching a job and recording that, so its checkpoints count as evidence too. */
    record Searching(KnownJob job, JobReport report) implements Watching<Optional<SavedState>> {
        @Override
        public CompletableFuture<Optional<SavedState>> act(StageActions actions) {
            return actions.clusterOf(job.ref()).state().newestState(job.ref());
        }

        @Override
        public Stage<?> after(Optional<SavedState> saved, Situation now) {
            return decide(job, report, saved.isPresent(), now);
        }
    }

    /** A job leaves its cluster only for one that is ready, so that a mistake in a pool's spec stops nothing. */
    record Scouting(KnownJob job, JobReport report, JobMove move, Statement statement)
            implements Watching<Optional<String>> {
        @Override
        public CompletableFuture<Optional<String>> act(StageActions actions) {
            return actions.obstacleToMoving(statement);
        }

        @Override
        public Stage<?> after(Optional<String> obstacle, Situation now) {
            if (now.statement().getEventCount() != statement.getEventCount()) {
                return Reconciler.survey(job, now); // The pool may have changed again.
            }
            return make(
                    obstacle.isEmpty() ? move : JobMove.whileRunning(statement, report), job, report, obstacle, now);
        }
    }

    record Reporting(KnownJob job, ReportRun outcome, JobState state, boolean firstCheckpoint)
            implements Watching<Boolean> {
        @Override
        public CompletableFuture<Boolean> act(StageActions actions) {
            return actions.record(outcome);
        }

        @Override
        public Stage<?> after(Boolean recorded, Situation now) {
            KnownJob shown = job.showing(recorded ? state : null);
            return recorded && firstCheckpoint
                    ? new Upkeep.Tidying(shown, Leftovers.beforeCurrentRun(now.statement()))
                    : Reconciler.survey(shown, now);
        }
    }

    private static Stage<?> judge(KnownJob job, JobReport report, Situation now) {
        boolean everLaunched = report.getState() != JobState.ABSENT
                || job.launch() instanceof Launch.Accepted
                || report.getException() != null // The end of a process that it was given to.
                || now.run().getStartedAt() != null;
        return everLaunched || job.query() ? decide(job, report, everLaunched, now) : new Searching(job, report);
    }

    private static Stage<?> decide(KnownJob job, JobReport report, boolean everLaunched, Situation now) {
        Statement statement = now.statement();
        boolean justLaunched = job.launch() instanceof Launch.Accepted accepted
                && now.time().isBefore(accepted.at().plus(START_GRACE));
        JobMove move = job.query() && sendsRowsElsewhere(job, report, now)
                ? JobMove.CANCEL_AS_ORPHANED
                : JobMove.next(statement, report, everLaunched, justLaunched);
        return move.leavesCluster(statement)
                ? new Scouting(job, report, move, statement)
                : make(move, job, report, Optional.empty(), now);
    }

    private static Stage<?> make(
            JobMove move, KnownJob job, JobReport report, Optional<String> obstacle, Situation now) {
        Statement statement = now.statement();
        var teardown = new Teardown(job, statement, move, report);
        return switch (move) {
            case LAUNCH -> Launching.launch(job, now);
            case REPORT -> report(job, report, obstacle, now);
            case TAKE_SAVEPOINT ->
                new Saving.Taking(
                        job,
                        Lifecycle.savepoint(statement, SavepointState.IN_PROGRESS)
                                .orElseThrow(),
                        0);
            case STOP_WITH_SAVEPOINT -> new Saving.Stopping(teardown);
            case CANCEL, CANCEL_AS_FAILED, CANCEL_AS_ORPHANED ->
                new Ending.Cancelling(teardown, teardown.slotsToKeep());
            case RECORD_END -> Ending.afterJob(teardown, now);
        };
    }

    /** A restarted instance may have the address that it had, but awaits none of the rows that it did. */
    private static boolean sendsRowsElsewhere(KnownJob job, JobReport report, Situation now) {
        boolean startedByAnother =
                now.run().getStartedAt() != null && !now.self().hosts(now.run());
        return switch (report.getState()) {
            case FINISHED -> false;
            case ABSENT -> startedByAnother;
            default -> startedByAnother || job.launch() instanceof Launch.Unknown;
        };
    }

    private static Stage<?> report(KnownJob job, JobReport report, Optional<String> obstacle, Situation now) {
        Run run = now.run();
        if (!Status.isJustAnotherRestart(run, job.shown(), report)) {
            Status status = Status.of(report, job.query(), run.getOrder().getParallelism());
            ReportRun outcome = Outcomes.status(
                    now, obstacle.map(now::scrub).map(status::untilNewCluster).orElse(status), null, report);
            if (Outcomes.isNews(now, outcome)) {
                return new Reporting(
                        job, outcome, report.getState(), report.getCheckpointed() && !run.getCheckpointed());
            }
        }
        if (obstacle.isPresent()) {
            return new Waiting.Resting(job, Waiting.CLUSTER_RETRY);
        } else if (!job.query()) {
            return new Waiting.Resting(job, JobMove.mustEnd(now.statement()) ? Waiting.SOON : Waiting.ROUTINE_CHECK);
        }
        Duration left = now.unreadLimit().minus(now.unread());
        if (!left.isNegative()) {
            return new Waiting.Resting(job, left.plus(Waiting.SOON));
        }
        var stop = UpdateStatement.newBuilder()
                .setName(now.statement().getName())
                .setStopped(true)
                .build();
        String why = "Nobody asked for its rows for %d s."
                .formatted(now.unreadLimit().toSeconds());
        return new Recording(job.remarking(why), stop, Duration.ZERO);
    }
}
