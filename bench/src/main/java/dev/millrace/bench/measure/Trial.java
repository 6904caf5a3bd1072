package dev.millrace.bench.measure;

import java.util.List;

/** One contender's part in a case. */
@FunctionalInterface
public interface Trial {
    /** All contenders get the same round numbers, and no number is used twice in a run. */
    Outcome run(int round) throws Exception;

    /** The figure, and the rows that every contender must agree on. */
    record Outcome(double value, List<String> rows) {
        public static Outcome of(double value) {
            return new Outcome(value, List.of());
        }
    }

    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }

    static double millis(Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        return millisSince(start);
    }

    static double millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e6;
    }
}
