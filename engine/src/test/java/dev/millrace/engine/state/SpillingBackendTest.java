package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpillingBackendTest {
    private final JobGraph job = new JobGraph("totals");

    @BeforeEach
    void streams() {
        job.setJobType(JobType.STREAMING);
    }

    @Test
    void aJobGetsItIfNobodyHasChosen() {
        assertThat(backendOn(Map.of())).isEqualTo(SpillingBackend.Factory.class.getName());
    }

    @Test
    void theStatementsOwnChoiceWins() {
        job.getJobConfiguration().setString("state.backend.type", "hashmap");

        assertThat(backendOn(Map.of())).isEqualTo("hashmap");
    }

    @ParameterizedTest
    @CsvSource({
        "state.backend.type, hashmap",
        "state.backend, rocksdb",
        "state.changelog.enabled, true",
        "table.exec.async-state.enabled, true"
    })
    void soDoesTheClusters(String key, String value) {
        assertThat(backendOn(Map.of(key, value))).isEmpty();
    }

    private String backendOn(Map<String, String> cluster) {
        SpillingBackend.install(job, Configuration.fromMap(cluster));
        return job.getJobConfiguration().getString("state.backend.type", "");
    }
}
