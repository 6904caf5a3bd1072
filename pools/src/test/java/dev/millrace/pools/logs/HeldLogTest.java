package dev.millrace.pools.logs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.millrace.schemas.statement.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The instance "here" has held log lines since it started, at second 100. */
class HeldLogTest {
    private static final HeldLog HELD = new HeldLog(List.of(), Instant.ofEpochSecond(100));

    @Test
    void aStatementThatBeganSinceHasLostNothing() {
        assertThat(HELD.lostBefore(List.of(run(101, "here"), run(200, "here")))).isEmpty();
    }

    @Test
    void oneThatRanBeforeTheRestartHasLostThoseLines() {
        assertThat(HELD.lostBefore(List.of(run(50, "here"), run(101, "here")))).contains(Instant.ofEpochSecond(100));
    }

    @Test
    void oneThatMovedHasLostThoseOfTheOtherInstance() {
        assertThat(HELD.lostBefore(List.of(run(150, "there"), run(200, "here"))))
                .contains(Instant.ofEpochSecond(200));
    }

    @Test
    void runsThatEndedBeforeTheRestartAreNotRead() {
        List<Integer> read = new ArrayList<>();
        List<Run> runs =
                Lists.transform(IntStream.rangeClosed(-5000, 100).boxed().toList(), second -> {
                    read.add(second);
                    Run run = run(second, second < 99 ? "there" : "here");
                    run.setEndedAt(Instant.ofEpochSecond(second + 1));
                    return run;
                });

        assertThat(HELD.lostBefore(runs)).contains(Instant.ofEpochSecond(100));
        assertThat(read).containsOnly(-5000, 98, 99, 100);
    }

    private static Run run(int second, String host) {
        var run = new Run();
        run.setRequestedAt(Instant.ofEpochSecond(second));
        run.setStartedAt(Instant.ofEpochSecond(second + 1));
        run.setHost(host);
        return run;
    }
}
