package dev.millrace.compiler.reconcile;

import dev.millrace.calls.pool.JobReport;
import dev.millrace.calls.pool.JobState;
import dev.millrace.schemas.statement.JobException;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Run;
import org.jspecify.annotations.Nullable;

/** How a live statement shows to its user. */
record Status(Phase phase, String detail) {
    static final Status STARTING = new Status(Phase.PENDING, "Starting the job.");
    static final Status RUNNING = new Status(Phase.RUNNING, "Statement execution in progress.");

    /** A query counts as running once it is accepted, since its reader waits for rows anyway. */
    static Status of(JobReport job, boolean query, int parallelism) {
        return switch (job.getState()) {
            case WAITING_FOR_SLOTS ->
                new Status(
                        Phase.PENDING,
                        "Waiting for %d free %s in the compute pool. Stop another statement, or use a larger pool."
                                .formatted(parallelism, parallelism == 1 ? "slot" : "slots"));
            case RESTARTING ->
                new Status(
                        Phase.FAILING,
                        "%s (The job has restarted %d %s.)"
                                .formatted(
                                        headline(job.getException()),
                                        job.getRestarts(),
                                        job.getRestarts() == 1 ? "time" : "times"));
            case STARTING -> query ? RUNNING : STARTING;
            case LAUNCHED_ELSEWHERE -> STARTING;
            case RUNNING, ABSENT, FINISHED, CANCELED, FAILED -> RUNNING;
        };
    }

    /** A restart loop can last for months, and the log keeps an insert's events, so it hears of each further tenth. */
    static boolean isJustAnotherRestart(Run run, @Nullable JobState shown, JobReport job) {
        return job.getState() == JobState.RESTARTING
                && shown == JobState.RESTARTING
                && job.getRestarts() < run.getRestarts() + run.getRestarts() / 10
                && (run.getCheckpointed() || !job.getCheckpointed());
    }

    /** For a job that stays where it is because of the obstacle. */
    Status untilNewCluster(String obstacle) {
        return new Status(
                phase,
                "%s The job stays on its old cluster until the pool's new one is ready. %s"
                        .formatted(detail, obstacle));
    }

    static Status awaitingSavepoint(Phase phase) {
        return new Status(
                phase,
                "Waiting for the job to write a savepoint. A slow or stuck function holds that up, until execution.checkpointing.timeout at most.");
    }

    static String headline(@Nullable JobException exception) {
        return exception == null
                ? "The job failed, and Flink gave no reason."
                : exception.getMessage().lines().findFirst().orElse(exception.getName());
    }
}
