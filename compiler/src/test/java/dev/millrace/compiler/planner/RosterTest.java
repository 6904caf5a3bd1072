package dev.millrace.compiler.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RosterTest {
    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void theHottestFreeProcessGoesFirst() throws InterruptedException {
        Roster<String> roster = roster(2);
        assertThat(roster.borrow(LONG)).contains("hot");
        assertThat(roster.borrow(LONG)).contains("spare");

        roster.giveBack("hot");
        roster.giveBack("spare");

        assertThat(roster.borrow(LONG)).contains("hot");
    }

    @Test
    void theSpareIsLentOnceACompileTurnsOutSlow() throws InterruptedException {
        Roster<String> roster = roster(1);
        assertThat(roster.borrow(LONG)).contains("hot");

        assertThat(roster.borrow(LONG)).contains("spare");

        assertThat(roster.lentFor(Roster.PATIENCE)).contains("hot");
    }

    @Test
    void aProcessThatWasRemovedWhileLentStaysGone() throws InterruptedException {
        Roster<String> roster = roster(1);
        assertThat(roster.borrow(LONG)).contains("hot");

        assertThat(roster.remove("hot")).isTrue();
        roster.giveBack("hot");

        assertThat(roster.all()).containsExactly("spare");
    }

    @Test
    void aClosedRosterLendsNothing() throws InterruptedException {
        Roster<String> roster = roster(1);

        roster.close();

        assertThat(roster.borrow(LONG)).isEmpty();
    }

    private static Roster<String> roster(int parallelCompiles) {
        var roster = new Roster<String>(parallelCompiles);
        List.of("hot", "spare").forEach(roster::add);
        return roster;
    }
}
