package dev.millrace.bench.alone;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FootprintTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "noise, 120, 118, 124, true",
        "a process that was replaced, 130, 90, 128, true",
        "a leaked thread for each version, 110, 125, 150, false",
        "a file left behind for each version, 10, 25, 50, false"
    })
    void onlyContinuedGrowthIsALeak(String story, long early, long midway, long end, boolean flat) {
        assertThat(Footprint.isFlat(early, midway, end)).isEqualTo(flat);
    }
}
