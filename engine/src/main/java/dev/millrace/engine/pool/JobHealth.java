package dev.millrace.engine.pool;

import dev.millrace.schemas.pool.JobReport;
import dev.millrace.schemas.pool.JobState;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.JobStatus;

/** Turns what Flink says from moment to moment into a state that does not flicker. */
final class JobHealth {
    /** Every task is briefly without a slot when it starts. */
    static final Duration SLOT_PATIENCE = Duration.ofSeconds(2);

    static final Duration WELL_AFTER_CHECKPOINT = Duration.ofSeconds(5);
    static final Duration WELL_WITHOUT_CHECKPOINT = Duration.ofSeconds(30);

    private final String jobId;
    private JobFacts last = JobFacts.of(JobStatus.INITIALIZING, null);
    private Instant steadySince = Instant.MAX;
    private long checkpointAtFailure;
    private boolean hasRun;
    private boolean unwell;

    JobHealth(String jobId) {
        this.jobId = jobId;
    }

    JobReport judge(JobFacts facts, boolean startedFromState, Instant now) {
        boolean failedAgain = facts.restarts() > last.restarts() || facts.status() == JobStatus.RESTARTING;
        if (failedAgain) {
            unwell = true;
            checkpointAtFailure = facts.lastCheckpoint();
        }
        if (failedAgain || facts.status() != last.status() || facts.tasks() != last.tasks()) {
            steadySince = now;
        }
        last = facts;
        Failure failure = facts.failure();
        boolean checkpointed = facts.lastCheckpoint() > 0;
        return new JobReport(
                jobId,
                state(facts, Duration.between(steadySince, now)),
                facts.restarts(),
                checkpointed,
                failure == null ? null : failure.describe(),
                failure != null && startedFromState && !checkpointed && failure.cameFromRestoring());
    }

    private JobState state(JobFacts facts, Duration steady) {
        return switch (facts.status()) {
            case FINISHED -> JobState.FINISHED;
            case CANCELED -> JobState.CANCELED;
            case FAILED -> JobState.FAILED;
            default -> liveState(facts, steady);
        };
    }

    private JobState liveState(JobFacts facts, Duration steady) {
        boolean running = facts.status() == JobStatus.RUNNING && facts.tasks() == JobFacts.Tasks.RUNNING;
        Duration proof = facts.lastCheckpoint() > checkpointAtFailure ? WELL_AFTER_CHECKPOINT : WELL_WITHOUT_CHECKPOINT;
        boolean lackedSlots = facts.failure() != null && facts.failure().isLackOfSlots();
        hasRun |= running;
        if (running && (lackedSlots || steady.compareTo(proof) >= 0)) {
            unwell = false;
        }
        if (unwell) {
            return lackedSlots ? JobState.WAITING_FOR_SLOTS : JobState.RESTARTING;
        }
        if (hasRun) {
            return JobState.RUNNING;
        }
        boolean starved = facts.tasks() == JobFacts.Tasks.WITHOUT_SLOTS && steady.compareTo(SLOT_PATIENCE) >= 0;
        return starved ? JobState.WAITING_FOR_SLOTS : JobState.STARTING;
    }
}
