package dev.millrace.bench.chaos.load;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.bench.chaos.check.Evidence;
import dev.millrace.bench.chaos.check.Evidence.Wait;
import java.io.IOException;
import java.time.Duration;

/** Waits for what Millrace has to do, and puts every wait on record. */
public record Patience(Evidence evidence) {
    /** Anything that takes longer has hung. */
    public static final Duration LIMIT = Duration.ofSeconds(60);

    private static final Duration INTERVAL = Duration.ofMillis(100);

    public interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    /** Ends the work that was waiting. The hang is already on record. */
    public static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Exhausted(String what) {
            super("Gave up waiting for " + what);
        }
    }

    public void await(String what, Condition condition) {
        Stopwatch clock = Stopwatch.createStarted();
        try {
            while (!condition.holds()) {
                if (clock.elapsed().compareTo(LIMIT) > 0) {
                    evidence.waits.add(new Wait(what, clock.elapsed(), false));
                    throw new Exhausted(what);
                }
                Uninterruptibles.sleepUninterruptibly(INTERVAL);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot wait for " + what, e);
        }
        evidence.waits.add(new Wait(what, clock.elapsed(), true));
    }
}
