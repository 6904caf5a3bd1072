package dev.millrace.engine.state;

import dev.millrace.engine.task.Heap;
import java.util.function.DoubleSupplier;
import java.util.function.LongPredicate;

/**
 * How much state one subtask of one operator may keep on a heap that it shares. Jobs cannot ask each other, so each goes by
 * how full the heap is: the fuller, the smaller the state that has to leave it.
 */
public final class HeapRoom {
    /** Up to this share nothing has to leave. The rest is room for checkpoints, and for what grows while state moves. */
    private static final double ROOMY = 0.5;

    private static final double FIRST_ALLOWANCE = 1.0 / 8;
    private static final double HALVES_EVERY = 0.05;

    /** State that is too small to matter stays, whatever else fills the heap. */
    private static final double LAST_ALLOWANCE = 1.0 / 1024;

    /** State that only just fits after a collection would soon ask for the next one. */
    private static final double MARGIN = 0.1;

    /** What narrow rows take as objects for each byte that they take in a savepoint. */
    private static final int SWELLING = 8;

    private final long heapBytes;
    private final DoubleSupplier fullness;
    private final Runnable collector;

    public HeapRoom(long heapBytes, DoubleSupplier fullness, Runnable collector) {
        this.heapBytes = heapBytes;
        this.fullness = fullness;
        this.collector = collector;
    }

    static HeapRoom ofThisProcess() {
        long bytes = Heap.usage().getMax();
        return new HeapRoom(bytes, () -> (double) Heap.usage().getUsed() / bytes, System::gc);
    }

    /** The share of the heap that is in use. Some of that may be garbage. */
    double fullness() {
        return fullness.getAsDouble();
    }

    static boolean isTight(double fullness) {
        return fullness >= ROOMY;
    }

    /** Whether state that is on the heap has to leave. The test says whether it has more than so many saved bytes. */
    boolean isOutgrownBy(LongPredicate exceeds) {
        return isOutgrownBy(exceeds, 0);
    }

    /** Whether saved state of this size may be loaded. */
    boolean admits(long savedBytes) {
        return !isOutgrownBy(limit -> savedBytes > limit, (double) savedBytes * SWELLING / heapBytes);
    }

    /** The saved size of state that fits for a moment, unless the heap is as good as full. */
    long sliceBytes() {
        return Math.max(1, heapBytes / SWELLING / 32);
    }

    private boolean isOutgrownBy(LongPredicate exceeds, double toCome) {
        double before = fullness();
        if (!exceedsAllowance(exceeds, before + toCome)) {
            return false;
        }
        // Many subtasks come here at about the same time, and one collection serves them all.
        if (fullness() >= before) {
            collector.run();
        }
        return exceedsAllowance(exceeds, fullness() + toCome + MARGIN);
    }

    private boolean exceedsAllowance(LongPredicate exceeds, double full) {
        double share = Math.max(LAST_ALLOWANCE, FIRST_ALLOWANCE / Math.pow(2, (full - ROOMY) / HALVES_EVERY));
        return isTight(full) && exceeds.test((long) (share * heapBytes / SWELLING));
    }
}
