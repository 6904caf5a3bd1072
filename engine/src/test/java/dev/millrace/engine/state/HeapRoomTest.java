package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeapRoomTest {
    private static final long MB = 1 << 20;

    private double live;
    private double garbage;
    private int collections;
    private final HeapRoom room = new HeapRoom(1024 * MB, () -> live + garbage, () -> {
        garbage = 0;
        collections++;
    });

    @ParameterizedTest
    @CsvSource({
        "0.49, 500000, false",
        "0.50, 17000, true",
        "0.50, 15000, false",
        "0.60, 5000, true",
        "0.60, 3000, false",
        "0.80, 300, true",
        "0.99, 100, false"
    })
    void theFullerTheHeapTheSmallerTheStateThatLeaves(double full, long savedKilobytes, boolean leaves) {
        live = full;

        assertThat(isOutgrownBy(savedKilobytes << 10)).isEqualTo(leaves);
        assertThat(collections).isEqualTo(leaves ? 1 : 0);
    }

    @Test
    void garbageMovesNoState() {
        live = 0.3;
        garbage = 0.6;

        assertThat(isOutgrownBy(30 * MB)).isFalse();
    }

    @Test
    void savedStateIsLoadedOnlyIfItLeavesRoom() {
        live = 0.1;
        assertThat(room.admits(40 * MB)).isTrue();
        assertThat(room.admits(60 * MB)).isFalse();

        live = 0.45;
        assertThat(room.admits(40 * MB)).isFalse();

        live = 0.99;
        assertThat(room.admits(MB / 10)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16, 200})
    void statesThatGrowTogetherNeverFillTheHeap(int count) {
        var random = new Random(count);
        List<Long> onHeap = new ArrayList<>(Collections.nCopies(count, 0L));
        while (!onHeap.isEmpty()) {
            int growing = random.nextInt(onHeap.size());
            onHeap.set(growing, onHeap.get(growing) + MB);
            live = onHeap.stream().mapToLong(Long::longValue).sum() / (1024.0 * MB);
            assertThat(live).isLessThan(0.8);
            if (isOutgrownBy(onHeap.get(growing) / 8)) {
                onHeap.remove(growing);
            }
        }
    }

    private boolean isOutgrownBy(long savedBytes) {
        return room.isOutgrownBy(limit -> savedBytes > limit);
    }
}
