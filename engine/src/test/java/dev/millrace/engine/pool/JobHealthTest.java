package dev.millrace.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.pool.JobFacts.Tasks;
import dev.millrace.schemas.pool.JobState;
import java.time.Instant;
import org.apache.flink.api.common.JobStatus;
import org.junit.jupiter.api.Test;

class JobHealthTest {
    private static final Failure THROWN = new Failure("java.lang.Error: no", Instant.EPOCH);

    private final JobHealth health = new JobHealth("job");

    private JobState at(int second, Tasks tasks, int restarts, long checkpoint, Failure failure) {
        var facts = new JobFacts(JobStatus.RUNNING, tasks, restarts, checkpoint, failure);
        return health.judge(facts, false, Instant.ofEpochSecond(second)).getState();
    }

    @Test
    void aCheckpointBetweenTwoFailuresDoesNotMakeAJobWell() {
        for (int restart = 1; restart < 5; restart++) {
            assertThat(at(restart * 4, Tasks.RUNNING, restart, restart - 1, THROWN))
                    .isEqualTo(JobState.RESTARTING);
            assertThat(at(restart * 4 + 3, Tasks.RUNNING, restart, restart, THROWN))
                    .isEqualTo(JobState.RESTARTING);
        }
    }

    @Test
    void aJobIsWellSoonAfterACheckpoint() {
        at(0, Tasks.RUNNING, 1, 7, THROWN);

        assertThat(at(5, Tasks.RUNNING, 1, 8, THROWN)).isEqualTo(JobState.RUNNING);
    }

    @Test
    void withoutACheckpointItMustRunForLonger() {
        at(0, Tasks.RUNNING, 1, 7, THROWN);

        assertThat(at(29, Tasks.RUNNING, 1, 7, THROWN)).isEqualTo(JobState.RESTARTING);
        assertThat(at(30, Tasks.RUNNING, 1, 7, THROWN)).isEqualTo(JobState.RUNNING);
    }

    @Test
    void tasksThatStayWithoutSlotsAreWaiting() {
        assertThat(at(0, Tasks.WITHOUT_SLOTS, 0, 0, null)).isEqualTo(JobState.STARTING);
        assertThat(at(2, Tasks.WITHOUT_SLOTS, 0, 0, null)).isEqualTo(JobState.WAITING_FOR_SLOTS);
    }

    @Test
    void restartsForLackOfSlotsAreWaitingToo() {
        var noSlots = new Failure("a.NoResourceAvailableException: none", Instant.EPOCH);

        assertThat(at(0, Tasks.WITHOUT_SLOTS, 1, 0, noSlots)).isEqualTo(JobState.WAITING_FOR_SLOTS);
        assertThat(at(1, Tasks.RUNNING, 1, 0, noSlots)).isEqualTo(JobState.RUNNING);
    }
}
