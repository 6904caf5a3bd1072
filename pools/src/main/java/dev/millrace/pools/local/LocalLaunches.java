package dev.millrace.pools.local;

import com.google.common.collect.Maps;
import dev.millrace.calls.pool.OpenLocal;
import dev.millrace.commands.pool.ClusterSpec;
import dev.millrace.pools.flink.PoolLaunch;
import dev.millrace.pools.process.ChildProcess;
import dev.millrace.projections.log.FencingTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How the processes of local pools are sized. */
final class LocalLaunches {
    private static final long MB = 1 << 20;

    /** Flink takes managed memory only as operators ask for it. With less, a batch job's sort refuses to start. */
    private static final long SHARED_MANAGED_PER_SLOT = 128 * MB;

    private static final long MIN_MANAGED_PER_SLOT = 48 * MB;

    /** The rest is about Kubernetes, addresses or failover between machines, and has no meaning in one process. */
    private static final Pattern DEDICATED_KEYS = Pattern.compile(
            "(state|execution\\.checkpointing|restart-strategy|task\\.cancellation|taskmanager\\.network|classloader|fs)\\..+");

    private LocalLaunches() {}

    static PoolLaunch shared(PoolSettings settings) {
        var configuration = memory(SHARED_MANAGED_PER_SLOT * settings.slots(), 96 * MB);
        configuration.putAll(settings.storage().configuration());
        return new PoolLaunch(
                "The local Flink cluster",
                "pool",
                jvmOptions(List.of("-XX:MaxDirectMemorySize=1g"), settings),
                new OpenLocal(settings.slots(), configuration));
    }

    /** Spare slots cost nothing, and serve a script that sets its own parallelism. */
    static PoolLaunch dedicated(ClusterSpec spec, int parallelism, PoolSettings settings) {
        long total = spec.memoryBytes();
        int slots = Math.max(parallelism, settings.slots());
        long network = Math.min(Math.max(total / 16, 32 * MB), 1024 * MB);
        var configuration = memory(Math.max(total / 5 / parallelism, MIN_MANAGED_PER_SLOT) * slots, network);
        configuration.putAll(Maps.filterKeys(spec.flinkConfiguration(), DEDICATED_KEYS.asMatchPredicate()::test));
        configuration.putAll(settings.storage().configuration());
        List<String> options = new ArrayList<>(List.of(
                "-Xmx" + total * 3 / 5 / MB + "m", "-XX:MaxDirectMemorySize=" + (network + 128 * MB + total / 8)));
        spec.cpu().ifPresent(cpu -> options.add("-XX:ActiveProcessorCount=" + (int) Math.ceil(cpu)));
        return new PoolLaunch(
                "The statement's own Flink process",
                "dedicated-pool",
                jvmOptions(options, settings),
                new OpenLocal(slots, configuration));
    }

    private static Map<String, String> memory(long managed, long network) {
        return new HashMap<>(Map.of(
                "taskmanager.memory.managed.size", Long.toString(managed),
                "taskmanager.memory.network.max", Long.toString(network)));
    }

    private static List<String> jvmOptions(List<String> sizing, PoolSettings settings) {
        // Loading each job's classes would otherwise set off full collections.
        List<String> options = new ArrayList<>(List.of("-XX:MetaspaceSize=128m"));
        // Caches hold softly on to the classes of ended jobs, whose static fields would make the heap look full.
        options.add("-XX:SoftRefLRUPolicyMSPerMB=10");
        // The optimising compiler would take a third of a start's CPU. Code that handles records gets this far at once.
        options.addAll(List.of(
                "-XX:Tier4InvocationThreshold=30000",
                "-XX:Tier4CompileThreshold=90000",
                "-XX:Tier4BackEdgeThreshold=120000"));
        // Only time-outs use this timer, which by default wakes an idle pool 100 times a second.
        options.add("-Dpekko.scheduler.tick-duration=100ms");
        List<String> given =
                Stream.concat(settings.jvmOptions().stream(), sizing.stream()).toList();
        options.addAll(HeapOptions.before(given));
        options.addAll(given);
        if (Runtime.version().feature() < 24) {
            options.add("-Djava.security.manager=allow");
        }
        if (settings.amongPeers()) {
            options.add(ChildProcess.endIfParentStalls(FencingTimes.SHORTEST.stall()));
        }
        return options;
    }
}
