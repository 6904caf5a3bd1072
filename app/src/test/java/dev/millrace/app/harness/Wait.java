package dev.millrace.app.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits on conditions, with one limit that is generous enough for a busy machine. */
public final class Wait {
    private Wait() {}

    public static void until(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    /** Returns the first value that passes. A time-out shows the last one that did not. */
    public static <T> T until(String what, Callable<T> value, Predicate<T> condition) {
        return patiently(what).until(value, condition);
    }

    private static ConditionFactory patiently(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofSeconds(Long.getLong("millrace.patience", 90)));
    }
}
