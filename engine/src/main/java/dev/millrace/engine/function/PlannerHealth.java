package dev.millrace.engine.function;

import dev.millrace.schemas.planner.Health;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;

/** Measures what finished compiles have left behind, so that the service can replace a leaking process in time. */
public final class PlannerHealth {
    private PlannerHealth() {}

    /** Call it between compiles: any thread that still runs user code then has leaked. */
    public static Health check() {
        System.gc();
        long metaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        long leaked = Thread.getAllStackTraces().entrySet().stream()
                .filter(PlannerHealth::belongsToUserCode)
                .count();
        return new Health(metaspace, heap, (int) leaked);
    }

    /** A thread inherits the context class loader of the compile that started it. */
    private static boolean belongsToUserCode(Map.Entry<Thread, StackTraceElement[]> thread) {
        ClassLoader context = thread.getKey().getContextClassLoader();
        return context instanceof PlanningLoader
                || context instanceof JarLoader
                || Arrays.stream(thread.getValue()).anyMatch(JarLoader::isUserCode);
    }
}
