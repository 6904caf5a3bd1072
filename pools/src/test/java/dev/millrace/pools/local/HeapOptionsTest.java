package dev.millrace.pools.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapOptionsTest {
    private static final long GB = 1L << 30;

    @ParameterizedTest
    @CsvSource({
        "-Dnone, 1, -Xmn64m",
        "-Dnone, 4, -Xmn128m",
        "-Dnone, 500, -Xmn256m",
        "-Xmx256m, 500, -Xmn64m",
        "-Xmx8g -Xmx1G, 500, -Xmn128m",
        "-Xmx1073741824, 1, -Xmn128m"
    })
    void newObjectsGetAnEighthOfTheHeapWithinLimits(String given, long machineGigabytes, String expected) {
        assertThat(HeapOptions.before(List.of(given.split(" ")), machineGigabytes * GB, false))
                .contains(expected)
                .doesNotContain("-XX:+UseTransparentHugePages");
    }

    @Test
    void whoeverSetsAShareOfFreeHeapGetsNoneThatContradictsIt() {
        assertThat(HeapOptions.before(List.of("-XX:MaxHeapFreeRatio=50"), 8 * GB, false))
                .isNotEmpty()
                .noneMatch(option -> option.contains("HeapFreeRatio"));
    }

    @Test
    void whoeverChoosesACollectorGetsNoneOfThem() {
        assertThat(HeapOptions.before(List.of("-XX:+UseG1GC"), 8 * GB, true)).isEmpty();
    }
}
