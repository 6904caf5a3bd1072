package dev.millrace.bench.measure;

import com.google.common.base.Stopwatch;
import dev.millrace.bench.measure.Trial.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a case round by round. In each round every contender does the same work, and their rows must be equal. */
public final class Rounds {
    private static final AtomicInteger NEXT_ROUND = new AtomicInteger(1);
    private static final int FEWEST_SAMPLES = 3;

    /** Lets a contender finish tidying up, which would otherwise be charged to the next one. */
    private static final Duration PAUSE = Duration.ofMillis(20);

    public record WarmUp(int rounds, boolean settled) {}

    public record Result(Unit unit, List<Samples> samples, int warmRounds) {}

    private Rounds() {}

    /** The contenders run at the same time here, so that one's waits are another's warm-up. */
    public static WarmUp warm(List<Trial> trials, Unit unit, Duration limit) throws Exception {
        List<Samples> samples = emptySamples(trials);
        Stopwatch clock = Stopwatch.createStarted();
        boolean settled = false;
        while (!settled && clock.elapsed().compareTo(limit) < 0) {
            int round = NEXT_ROUND.getAndIncrement();
            keep(
                    Parallel.run(
                            trials.size(),
                            trials.size(),
                            turn -> trials.get(turn).run(round)),
                    samples);
            settled = samples.stream().allMatch(each -> each.stoppedImproving(unit));
        }
        return new WarmUp(samples.get(0).count(), settled);
    }

    /** Warms up, then samples the contenders one at a time, in a new order each round. */
    public static Result measure(List<Trial> trials, Unit unit, Effort effort) throws Exception {
        WarmUp warmUp = warm(trials, unit, effort.warmLimit());
        List<Samples> samples = emptySamples(trials);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, trials.size()).boxed().toList());
        var random = new Random(1);
        Stopwatch clock = Stopwatch.createStarted();
        for (int taken = 0;
                taken < effort.samples()
                        && (taken < FEWEST_SAMPLES || clock.elapsed().compareTo(effort.sampleLimit()) < 0);
                taken++) {
            int round = NEXT_ROUND.getAndIncrement();
            var outcomes = new Outcome[trials.size()];
            Collections.shuffle(order, random);
            for (int turn : order) {
                Thread.sleep(PAUSE.toMillis());
                outcomes[turn] = trials.get(turn).run(round);
            }
            keep(List.of(outcomes), samples);
        }
        return new Result(unit, samples, warmUp.rounds());
    }

    private static List<Samples> emptySamples(List<Trial> trials) {
        return Stream.generate(Samples::new).limit(trials.size()).toList();
    }

    private static void keep(List<Outcome> outcomes, List<Samples> samples) {
        for (int turn = 0; turn < outcomes.size(); turn++) {
            if (!outcomes.get(turn).rows().equals(outcomes.get(0).rows())) {
                throw new IllegalStateException("The contenders' rows differ: "
                        + outcomes.stream().map(Rounds::summary).toList());
            }
            samples.get(turn).add(outcomes.get(turn).value());
        }
    }

    private static String summary(Outcome outcome) {
        return "%d rows from %s"
                .formatted(
                        outcome.rows().size(), outcome.rows().stream().limit(2).toList());
    }
}
