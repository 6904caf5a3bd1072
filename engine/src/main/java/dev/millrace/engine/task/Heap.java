package dev.millrace.engine.task;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** How full the part of the heap is in which long-lived objects end up. */
public final class Heap {
    private static final double FULL = 0.9;
    private static final MemoryPoolMXBean OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .max(Comparator.comparingLong(pool -> pool.getUsage().getMax()))
            .orElseThrow();

    private Heap() {}

    /** Some of what fills it may be garbage. */
    public static MemoryUsage usage() {
        return OLD.getUsage();
    }

    public static boolean wasFullWhenLastCollected() {
        return isFull(OLD.getCollectionUsage());
    }

    static boolean isFull(@Nullable MemoryUsage usage) {
        return usage != null && usage.getMax() > 0 && usage.getUsed() > FULL * usage.getMax();
    }
}
