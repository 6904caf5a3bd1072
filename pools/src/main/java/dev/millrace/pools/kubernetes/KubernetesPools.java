package dev.millrace.pools.kubernetes;

import dev.millrace.calls.Loops;
import dev.millrace.calls.Threads;
import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.Fence;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.PoolDefinition;
import dev.millrace.pools.cluster.PoolKind;
import dev.millrace.pools.cluster.Site;
import dev.millrace.pools.cluster.UnreachableException;
import dev.millrace.pools.session.SessionPools;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Runs a pool that has an image on session clusters that the operator makes for it. */
public final class KubernetesPools implements PoolKind, AutoCloseable {
    private static final Duration ROUND_INTERVAL = Duration.ofSeconds(1);

    private final Kubernetes kubernetes;
    private final ClusterNeeds needs;
    private final SessionPools sessions;
    private final ClusterKeeper keeper;
    private final ScheduledExecutorService rounds =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("cluster-keeper"));
    private final ExecutorService lookups = Threads.atMost(8, "kubernetes");
    private final Map<Blueprint, DeploymentManifest> spokenTo = new ConcurrentHashMap<>();

    public KubernetesPools(Kubernetes kubernetes, ClusterNeeds needs, SessionPools sessions) {
        this.kubernetes = kubernetes;
        this.needs = needs;
        this.sessions = sessions;
        this.keeper = new ClusterKeeper(kubernetes, needs, InstantSource.system());
    }

    public void start() {
        var unused = rounds.scheduleWithFixedDelay(
                Loops.surviving("Keeping clusters on Kubernetes", this::round),
                0,
                ROUND_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public Optional<Cluster> clusterFor(PoolDefinition pool) {
        return pool.blueprint().map(blueprint -> {
            var route = new ClusterRoute(blueprint, this);
            return new Cluster(new DeployedJobs(route), new DeployedState(route), Fence.BY_JOB_ID);
        });
    }

    /** Empty if, by the last list, the cluster takes jobs. */
    public Optional<String> whyNotReady(Blueprint blueprint) {
        return inventoryOf(blueprint.site()).presenceOf(blueprint).isReady()
                ? Optional.empty()
                : Optional.of(new ClusterRoute(blueprint, this).whyNotReady());
    }

    /** Has the cluster look for the state of a job that does not exist. Empty if it could. */
    public CompletableFuture<Optional<String>> whyStateIsUnreadable(Blueprint blueprint) {
        var nobody = new JobRef(blueprint.site().environment(), "nobody", 1);
        return new ClusterRoute(blueprint, this)
                .ifReady(cluster -> cluster.state().newestState(nobody))
                .map(look -> look.handle((found, failure) -> Optional.ofNullable(failure)
                        .map(thrown -> thrown instanceof CompletionException ? thrown.getCause() : thrown)
                        .map(cause -> manifestOf(blueprint).scrub(String.valueOf(cause.getMessage())))))
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.of("It is no longer ready.")));
    }

    /** Leaves all clusters as they are. */
    @Override
    public void close() {
        rounds.shutdownNow();
        lookups.shutdownNow();
    }

    Inventory inventoryOf(Site site) {
        return keeper.inventoryOf(site);
    }

    Optional<ClusterNeeds.SiteNeeds> needsAt(Site site) {
        return needs.at(site);
    }

    DeploymentManifest manifestOf(Blueprint blueprint) {
        return spokenTo.computeIfAbsent(blueprint, kubernetes::manifestOf);
    }

    /** The worker's cluster, looking into the state folders of the owner's jobs. */
    Cluster sessionOf(Blueprint worker, Optional<String> stateRoot) {
        DeploymentManifest manifest = manifestOf(worker);
        return sessions.clusterAt(manifest.address(), manifest.spec(), stateRoot);
    }

    /** Asks the API server itself, since what it listed before may be out of date. */
    CompletableFuture<Boolean> isGone(Blueprint blueprint) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return kubernetes.deployments().isGone(blueprint);
                    } catch (KubernetesFailure e) {
                        throw new UnreachableException(e.sentence(), e);
                    }
                },
                lookups);
    }

    /** Ends the process that speaks to a cluster which is gone for good. */
    CompletableFuture<?> retire(Blueprint blueprint) {
        DeploymentManifest manifest = spokenTo.remove(blueprint);
        return manifest == null
                ? CompletableFuture.completedFuture(null)
                : sessions.retire(manifest.address(), manifest.spec());
    }

    private void round() {
        keeper.round();
        for (Blueprint blueprint : spokenTo.keySet()) {
            if (inventoryOf(blueprint.site()).presenceOf(blueprint) instanceof Presence.Missing
                    && needsAt(blueprint.site())
                            .filter(now -> !now.needed().contains(blueprint))
                            .isPresent()) {
                var unused = retire(blueprint);
            }
        }
    }
}
