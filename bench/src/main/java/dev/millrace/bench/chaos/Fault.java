package dev.millrace.bench.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** What can befall a process. */
enum Fault {
    KILL_INSTANCE,
    PAUSE_INSTANCE,
    CUT_OFF_INSTANCE,
    /** Like the next, for about as long as Kafka waits, so that the instance is back before or in the midst of a takeover. */
    PAUSE_INSTANCE_BRIEFLY,
    CUT_OFF_INSTANCE_BRIEFLY,
    KILL_BROKER,
    PAUSE_BROKER,
    KILL_PLANNER,
    PAUSE_PLANNER,
    /** The embedded server, with its broker. */
    KILL_SERVER;

    static final List<Fault> OF_A_CLUSTER = List.copyOf(EnumSet.complementOf(EnumSet.of(KILL_SERVER)));

    /** Deals the kinds from shuffled decks, so that even a short run has each. */
    static List<Fault> schedule(List<Fault> kinds, int count, Random random) {
        List<Fault> dealt = new ArrayList<>();
        while (dealt.size() < count) {
            List<Fault> deck = new ArrayList<>(kinds);
            Collections.shuffle(deck, random);
            dealt.addAll(deck);
        }
        return dealt.subList(0, count);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
