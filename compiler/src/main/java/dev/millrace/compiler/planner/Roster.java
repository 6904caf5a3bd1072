package dev.millrace.compiler.planner;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Lends warm processes to callers, first come first served. The oldest free process goes first, because its JIT
 * compiler has seen the most; so a caller would rather wait for a quick compile than take a colder process.
 */
final class Roster<P> {
    /** How long a compile may run before the next caller stops waiting for it. */
    static final Duration PATIENCE = Duration.ofMillis(300);

    private record State(boolean lent, long sinceNanos) {
        static State fromNow(boolean lent) {
            return new State(lent, System.nanoTime());
        }

        boolean olderThan(Duration age) {
            return System.nanoTime() - sinceNanos >= age.toNanos();
        }
    }

    private final int parallelCompiles;
    private final Map<P, State> processes = new LinkedHashMap<>();
    private final Deque<Thread> queue = new ArrayDeque<>();
    private boolean closed;

    /** @param parallelCompiles how many quick compiles are worth running side by side */
    Roster(int parallelCompiles) {
        this.parallelCompiles = parallelCompiles;
    }

    /** Empty if no process came free in time, or the roster closed. */
    synchronized Optional<P> borrow(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        queue.add(Thread.currentThread());
        try {
            while (!closed && deadline - System.nanoTime() > 0) {
                long wait = deadline - System.nanoTime();
                if (Thread.currentThread().equals(queue.peek())) {
                    List<P> free = having(state -> !state.lent());
                    List<State> quick = processes.values().stream()
                            .filter(state -> state.lent() && !state.olderThan(PATIENCE))
                            .toList();
                    if (!free.isEmpty() && quick.size() < parallelCompiles) {
                        processes.put(free.get(0), State.fromNow(true));
                        return Optional.of(free.get(0));
                    }
                    for (State state : quick) {
                        wait = Math.min(wait, state.sinceNanos() + PATIENCE.toNanos() - System.nanoTime());
                    }
                }
                TimeUnit.NANOSECONDS.timedWait(this, wait);
            }
            return Optional.empty();
        } finally {
            queue.remove(Thread.currentThread());
            notifyAll();
        }
    }

    /** For the pool's own business with one process. False if it is lent or gone. */
    synchronized boolean tryBorrow(P process) {
        State state = processes.get(process);
        return state != null && !state.lent() && processes.replace(process, state, State.fromNow(true));
    }

    synchronized void giveBack(P process) {
        processes.replace(process, State.fromNow(false));
        notifyAll();
    }

    synchronized void add(P process) {
        processes.put(process, State.fromNow(false));
        notifyAll();
    }

    /** Returns whether it was there. */
    synchronized boolean remove(P process) {
        notifyAll();
        return processes.remove(process) != null;
    }

    /** Oldest first. */
    synchronized List<P> all() {
        return List.copyOf(processes.keySet());
    }

    synchronized List<P> freeFor(Duration time) {
        return having(state -> !state.lent() && state.olderThan(time));
    }

    synchronized List<P> lentFor(Duration time) {
        return having(state -> state.lent() && state.olderThan(time));
    }

    /** Whether callers queue although there are cores for more compiles. */
    synchronized boolean isShortOfProcesses() {
        return !queue.isEmpty() && processes.size() < parallelCompiles;
    }

    /** Turns away all who wait, now or later. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private List<P> having(Predicate<State> condition) {
        return processes.entrySet().stream()
                .filter(entry -> condition.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
