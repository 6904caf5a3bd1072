package dev.millrace.compiler.reconcile;

import dev.millrace.calls.pool.JobReport;
import dev.millrace.calls.pool.JobState;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.Statement;

/** What to do next for a compiled run, given what the log wants and what Flink shows. */
enum JobMove {
    LAUNCH,
    /** The job does what is wanted; keep its status up to date. */
    REPORT,
    TAKE_SAVEPOINT,
    STOP_WITH_SAVEPOINT,
    /** The job has to go, and a savepoint is of no use or cannot be had. */
    CANCEL,
    /** Flink would restart the job for ever, and it can never succeed or has an earlier run to go back to. */
    CANCEL_AS_FAILED,
    /** The query's rows go to an instance that no longer drives it. */
    CANCEL_AS_ORPHANED,
    /** The job is gone, or was never needed. */
    RECORD_END;

    /**
     * The one place that pairs wanted state with observed state.
     *
     * @param everLaunched whether anything shows that this attempt's job was submitted
     * @param justLaunched whether a job that is still starting is worth waiting for, to stop it cleanly
     */
    static JobMove next(Statement statement, JobReport job, boolean everLaunched, boolean justLaunched) {
        boolean insert = Lifecycle.executesAs(statement, Execution.INSERT);
        return switch (job.getState()) {
            case ABSENT -> everLaunched || mustEnd(statement) ? RECORD_END : LAUNCH;
            case FINISHED, CANCELED, FAILED -> RECORD_END;
            case LAUNCHED_ELSEWHERE -> CANCEL_AS_ORPHANED;
            case WAITING_FOR_SLOTS, STARTING, RUNNING, RESTARTING -> {
                if (statement.getPhase() == Phase.DELETING) {
                    yield CANCEL;
                } else if (isHopeless(statement, job)) {
                    yield CANCEL_AS_FAILED;
                } else if (!mustEnd(statement)) {
                    yield whileRunning(statement, job);
                } else if (insert && job.getState() == JobState.RUNNING) {
                    yield STOP_WITH_SAVEPOINT;
                }
                yield insert && job.getState() == JobState.STARTING && justLaunched ? REPORT : CANCEL;
            }
        };
    }

    /** Whether it ends a job that could run on, for a next one that needs another cluster. */
    boolean leavesCluster(Statement statement) {
        return (this == STOP_WITH_SAVEPOINT || this == CANCEL) && Lifecycle.isMoving(statement);
    }

    /** For a job that is to run on. */
    static JobMove whileRunning(Statement statement, JobReport job) {
        boolean asked =
                Lifecycle.savepoint(statement, SavepointState.IN_PROGRESS).isPresent();
        return asked && job.getState() == JobState.RUNNING ? TAKE_SAVEPOINT : REPORT;
    }

    /** How many slots the statement's next job should inherit from the one that this move ends. */
    int slotsToKeep(Statement statement, JobReport job) {
        boolean endsJob = this == STOP_WITH_SAVEPOINT || this == CANCEL || this == CANCEL_AS_FAILED;
        boolean goesOn = statement.getPhase() != Phase.DELETING
                && !statement.getSpec().getStopped()
                && (mustEnd(statement)
                        || Lifecycle.isOnProbation(statement)
                        || Lifecycle.fallbackParallelism(statement).isPresent());
        return endsJob && goesOn && job.getState() != JobState.WAITING_FOR_SLOTS
                ? Math.min(
                        Lifecycle.currentRun(statement).getOrder().getParallelism(),
                        statement.getSpec().getParallelism())
                : 0;
    }

    /** Whether the log no longer wants the job that the current run asked for. */
    static boolean mustEnd(Statement statement) {
        RunOrder run = Lifecycle.currentRun(statement).getOrder();
        boolean replaced = run.getParallelism() != statement.getSpec().getParallelism()
                || !Edition.of(run).equals(Lifecycle.wantedEdition(statement))
                || !Lifecycle.currentRun(statement)
                        .getFlinkConfiguration()
                        .equals(statement.getSpec().getFlinkConfiguration())
                || statement.getRedeployFrom() != null;
        return statement.getPhase() == Phase.DELETING
                || statement.getSpec().getStopped()
                || Lifecycle.mustFollowPool(statement)
                || (replaced && Lifecycle.executesAs(statement, Execution.INSERT));
    }

    private static boolean isHopeless(Statement statement, JobReport job) {
        return job.getException() != null
                && !job.getCheckpointed()
                && (job.getRestoreFailed()
                        || Lifecycle.isOnProbation(statement)
                        || Lifecycle.fallbackParallelism(statement).isPresent());
    }
}
