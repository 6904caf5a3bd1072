package dev.millrace.pools;

import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.PoolDefinition;
import dev.millrace.pools.cluster.PoolKind;
import dev.millrace.pools.cluster.UnreachableException;
import dev.millrace.pools.flink.PoolProcess;
import dev.millrace.pools.flink.PoolProcesses;
import dev.millrace.pools.kubernetes.ClusterNeeds;
import dev.millrace.pools.kubernetes.Kubernetes;
import dev.millrace.pools.kubernetes.KubernetesPools;
import dev.millrace.pools.local.LocalInserts;
import dev.millrace.pools.local.LocalPools;
import dev.millrace.pools.local.PoolSettings;
import dev.millrace.pools.logs.StatementLogs;
import dev.millrace.pools.process.Engine;
import dev.millrace.pools.results.ResultServer;
import dev.millrace.pools.session.SessionPools;
import dev.millrace.pools.status.Destinations;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The kinds of compute pool, and the processes that they share. */
public final class FlinkPools implements AutoCloseable {
    private final PoolProcesses processes;
    private final LocalPools local;

    private final SessionPools sessions;
    private volatile Optional<KubernetesPools> kubernetes = Optional.empty();
    private volatile Optional<Destinations> destinations = Optional.empty();

    public FlinkPools(Engine engine, PoolSettings settings, ResultServer results, StatementLogs logs) {
        this.processes = new PoolProcesses(engine, logs);
        this.local = new LocalPools(processes, settings, results);
        this.sessions = new SessionPools(processes, settings.storage(), results);
    }

    /** From now on, keeps the clusters that the log needs there. */
    public void useKubernetes(Kubernetes cluster, ClusterNeeds needs) {
        var pools = new KubernetesPools(cluster, needs, sessions);
        destinations = Optional.of(new Destinations(cluster, pools));
        kubernetes = Optional.of(pools);
        pools.start();
    }

    /** Leaves the clusters there as they are. The log is no longer read. */
    public void leaveKubernetes() {
        kubernetes.ifPresent(KubernetesPools::close);
    }

    /** The first kind that takes the pool runs it. */
    public Cluster clusterFor(PoolDefinition pool) {
        if (pool.blueprint().isPresent() && kubernetes.isEmpty()) {
            throw new UnreachableException(
                    "The job was sent to Kubernetes, which this instance is not set up for. Start it with --kubeconfig or --kubernetes-in-cluster.",
                    null);
        }
        return Stream.<PoolKind>concat(kubernetes.stream(), Stream.of(sessions, local))
                .flatMap(kind -> kind.clusterFor(pool).stream())
                .findFirst()
                .orElseThrow();
    }

    /** Why a job that is sent to that cluster on Kubernetes now would not start. Empty if nothing is known against it. */
    public CompletableFuture<Optional<String>> obstacleAt(Blueprint blueprint) {
        return destinations.orElseThrow().obstacleAt(blueprint);
    }

    /** The listener hears, and must not block, whenever observing a watched job may give a new answer. */
    public void onChange(Consumer<JobRef> listener) {
        processes.onChange(listener);
    }

    /** Starts the local shared cluster in the background. */
    public void start() {
        local.start();
    }

    public LocalInserts localInserts() {
        return local.inserts();
    }

    /** The id of the process that runs or watches the job. */
    public Optional<Long> pidOf(JobRef job) {
        return processes.homeOf(job).flatMap(PoolProcess::pid);
    }

    /** Kills all pool processes. Their inserts go on from their checkpoints at the next start. */
    @Override
    public void close() {
        leaveKubernetes();
        processes.close();
    }
}
