package dev.millrace.compiler.planner;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The limits of planner processes.
 *
 * @param timeLimit for one compile
 * @param maxProcesses how many may run while slow compiles keep others busy; at least 2, since one is the spare
 * @param classAllowlist comma-separated class name prefixes, or empty for the engine's default
 */
public record PlannerSettings(
        Duration timeLimit,
        int heapMegabytes,
        int metaspaceMegabytes,
        int maxProcesses,
        Optional<String> classAllowlist) {
    /** The time limit lets a statement that hangs fail within the 30 s that its POST waits. */
    public static final PlannerSettings DEFAULTS =
            new PlannerSettings(Duration.ofSeconds(20), 768, 384, 4, Optional.empty());

    public PlannerSettings withTimeLimit(Duration limit) {
        return new PlannerSettings(limit, heapMegabytes, metaspaceMegabytes, maxProcesses, classAllowlist);
    }

    public PlannerSettings withClassAllowlist(String prefixes) {
        return new PlannerSettings(timeLimit, heapMegabytes, metaspaceMegabytes, maxProcesses, Optional.of(prefixes));
    }

    List<String> jvmOptions() {
        List<String> options = new ArrayList<>(List.of(
                "-Xmx" + heapMegabytes + "m",
                "-XX:MaxMetaspaceSize=" + metaspaceMegabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                // One compile at a time needs no parallel collector, and a small heap keeps an idle process small.
                "-XX:+UseSerialGC",
                "-Xms64m",
                "-Xmn32m",
                // Spares start-up the full collections that a growing metaspace sets off.
                "-XX:MetaspaceSize=128m",
                // Soft references are how caches hold on to the classes of finished compiles.
                "-XX:SoftRefLRUPolicyMSPerMB=50",
                // Planning has no hot loop: the optimising compiler costs more than it saves, even after 1,000
                // compiles.
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData"));
        classAllowlist.ifPresent(prefixes -> options.add("-Dcmf.sql.classAllowlist=" + prefixes));
        return options;
    }
}
