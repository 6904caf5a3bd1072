package dev.millrace.engine.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProducerBatchesTest {
    @ParameterizedTest
    @CsvSource({"1, 262144", "16, 262144", "100, 32768", "5000, 16384"})
    void batchesShrinkAsPartitionsAreAdded(int partitions, String size) {
        assertThat(fitted(partitions, Map.of("buffer.memory", "11184810")))
                .containsEntry("batch.size", size)
                .containsEntry("buffer.memory", "11184810");
    }

    @Test
    void aTablesOwnSettingsWin() {
        assertThat(fitted(1, Map.of("batch.size", "100", "linger.ms", "0")))
                .containsOnly(Map.entry("batch.size", "100"), Map.entry("linger.ms", "0"));
        assertThat(fitted(1, Map.of("max.request.size", "50000", "delivery.timeout.ms", "30005")))
                .containsEntry("batch.size", "50000")
                .doesNotContainKey("linger.ms");
    }

    private static Properties fitted(int partitions, Map<String, String> settings) {
        var table = new Properties();
        table.putAll(settings);
        return ProducerBatches.fitted(table, partitions);
    }
}
