package dev.millrace.engine.pool;

import java.util.function.ToIntFunction;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.execution.ExecutionState;
import org.jspecify.annotations.Nullable;

/**
 * What Flink says of a job at one moment.
 *
 * @param lastCheckpoint the id of the newest checkpoint that it completed, or 0
 */
record JobFacts(
        JobStatus status,
        Tasks tasks,
        int restarts,
        long lastCheckpoint,
        @Nullable Failure failure) {
    enum Tasks {
        WITHOUT_SLOTS,
        STARTING,
        RUNNING;

        /** Tasks that are merely CREATED do not count: a batch job starts them stage by stage. */
        static Tasks of(ToIntFunction<ExecutionState> count) {
            int deploying = count.applyAsInt(ExecutionState.DEPLOYING) + count.applyAsInt(ExecutionState.INITIALIZING);
            int started = count.applyAsInt(ExecutionState.RUNNING) + count.applyAsInt(ExecutionState.FINISHED);
            if (deploying > 0) {
                return STARTING;
            }
            if (started > 0) {
                return RUNNING;
            }
            return count.applyAsInt(ExecutionState.SCHEDULED) > 0 ? WITHOUT_SLOTS : STARTING;
        }
    }

    static JobFacts of(JobStatus status, @Nullable Failure failure) {
        return new JobFacts(status, Tasks.STARTING, 0, 0, failure);
    }
}
