package dev.millrace.projections;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Wakes just the threads that wait on a subject, so that none has to poll. */
final class Signals {
    private final Map<Object, List<Semaphore>> waiters = new ConcurrentHashMap<>();

    private final Set<Object> changed = new HashSet<>();

    /** For the one thread that folds. Waiters hear of it at {@link #fire}, and so wake once for a batch of records. */
    void note(Object subject) {
        changed.add(subject);
    }

    void fire() {
        changed.forEach(subject -> waiters.getOrDefault(subject, List.of()).forEach(Semaphore::release));
        changed.clear();
    }

    /** Tests the condition now and after each signal. False if time runs out or the thread is interrupted. */
    boolean await(Object subject, BooleanSupplier condition, Duration limit) {
        if (condition.getAsBoolean()) {
            return true;
        }
        long deadline = System.nanoTime() + limit.toNanos();
        var signal = new Semaphore(0);
        waiters.merge(
                subject,
                List.of(signal),
                (others, added) ->
                        Stream.concat(others.stream(), added.stream()).toList());
        try {
            while (!condition.getAsBoolean()) {
                if (!signal.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    return false;
                }
                signal.drainPermits();
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            waiters.computeIfPresent(
                    subject,
                    (unused, all) -> all.size() == 1
                            ? null
                            : all.stream().filter(other -> other != signal).toList());
        }
    }
}
