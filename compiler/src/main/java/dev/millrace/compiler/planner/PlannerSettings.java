package dev.millrace.compiler.planner;

import dev.millrace.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The limits of planner processes.
 *
 * @param timeLimit for one compile
 * @param maxProcesses how many may run while slow compiles keep others busy; at least 2, since one is the spare
 * @param properties system properties of the process
 */
public record PlannerSettings(
        Duration timeLimit,
        int heapMegabytes,
        int metaspaceMegabytes,
        int maxProcesses,
        Map<String, String> properties) {
    /** The time limit lets a statement that hangs fail within the 30 s that its POST waits. */
    public static final PlannerSettings DEFAULTS = new PlannerSettings(Duration.ofSeconds(20), 768, 384, 4, Map.of());

    public PlannerSettings withTimeLimit(Duration limit) {
        return new PlannerSettings(limit, heapMegabytes, metaspaceMegabytes, maxProcesses, properties);
    }

    /** Takes comma-separated class name prefixes, in place of the engine's default. */
    public PlannerSettings withClassAllowlist(String prefixes) {
        return with("cmf.sql.classAllowlist", prefixes);
    }

    /** Says where the log is, which no table may write to. */
    public PlannerSettings withLog(Topics topics, List<String> brokers) {
        return with("millrace.log.prefix", topics.prefix()).with("millrace.log.brokers", String.join(",", brokers));
    }

    /** No statement then reaches a table: rows that a case gives stand in for each. */
    public PlannerSettings withTablesStoodIn() {
        return with("millrace.tables-stood-in", "true");
    }

    private PlannerSettings with(String property, String value) {
        Map<String, String> all = new TreeMap<>(properties);
        all.put(property, value);
        return new PlannerSettings(timeLimit, heapMegabytes, metaspaceMegabytes, maxProcesses, all);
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
                // Much of it runs once for a statement, and would otherwise be interpreted for the first 200 of them.
                "-XX:CompileThresholdScaling=0.15",
                "-XX:-UsePerfData"));
        properties.forEach((property, value) -> options.add("-D" + property + "=" + value));
        return options;
    }
}
