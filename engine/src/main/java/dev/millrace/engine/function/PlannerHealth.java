package dev.millrace.engine.function;

import dev.millrace.calls.planner.Health;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Measures what finished compiles have left behind, so that the service can replace a leaking process in time. */
public final class PlannerHealth {
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();
    private static final String METASPACE = "Metaspace";
    private static final String OLD_GENERATION = " Gen";

    private static long arrivalsWhenClean = -1;

    private PlannerHealth() {}

    /** Call it between compiles: any thread that still runs user code then has leaked. */
    public static Health check() {
        if (shareInUse(METASPACE) > 0.5 || shareInUse(OLD_GENERATION) > 0.5) {
            System.gc();
        }
        List<Thread> leaked = leakedThreads();
        long cpuNanos = leaked.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
        return new Health(
                shareInUse(METASPACE),
                shareInUse(OLD_GENERATION),
                leaked.size(),
                Duration.ofNanos(cpuNanos).toMillis());
    }

    /** Reading all stacks takes as long as planning some DDL, so it is left out while no thread or user class is new. */
    private static List<Thread> leakedThreads() {
        long arrivals = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() + JarLoader.classesDefined();
        if (arrivals == arrivalsWhenClean) {
            return List.of();
        }
        List<Thread> leaked = Thread.getAllStackTraces().entrySet().stream()
                .filter(PlannerHealth::belongsToUserCode)
                .map(Map.Entry::getKey)
                .toList();
        arrivalsWhenClean = leaked.isEmpty() ? arrivals : -1;
        return leaked;
    }

    private static double shareInUse(String poolNameEnding) {
        for (MemoryPoolMXBean pool : POOLS) {
            if (pool.getName().endsWith(poolNameEnding)) {
                MemoryUsage usage = pool.getUsage();
                return usage.getMax() > 0 ? (double) usage.getUsed() / usage.getMax() : 0;
            }
        }
        return 0;
    }

    /** A thread inherits the context class loader of the compile that started it. */
    private static boolean belongsToUserCode(Map.Entry<Thread, StackTraceElement[]> thread) {
        ClassLoader context = thread.getKey().getContextClassLoader();
        return context instanceof PlanningLoader
                || context instanceof JarLoader
                || Arrays.stream(thread.getValue()).anyMatch(JarLoader::isUserCode);
    }
}
