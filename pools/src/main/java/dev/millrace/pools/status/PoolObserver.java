package dev.millrace.pools.status;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.millrace.calls.Threads;
import dev.millrace.commands.pool.ClusterSpec;
import dev.millrace.commands.pool.ImageSpec;
import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.kubernetes.Kubernetes;
import dev.millrace.pools.status.PoolStatus.PoolPhase;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.catalog.ComputePool;
import dev.millrace.schemas.catalog.PoolType;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Finds out how a pool is when somebody asks. That changes by itself, so it stays out of the log. */
public final class PoolObserver {
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);
    private static final int LIMIT_SECONDS = 5;

    private final Optional<DeploymentStatus> deployments;

    /** By address or blueprint. Those who ask at once share one question. */
    private final AsyncCache<Object, PoolStatus> answers = Caffeine.newBuilder()
            .expireAfterWrite(FRESH_FOR)
            .executor(Threads.atMost(32, "pool-status"))
            .buildAsync();

    public PoolObserver(Optional<Kubernetes> kubernetes) {
        this.deployments = kubernetes.map(DeploymentStatus::new);
    }

    /** Completes within five seconds. */
    public CompletableFuture<PoolStatus> observe(Catalog catalog, ComputePool pool) {
        PoolStatus wanted = PoolStatus.wanted(pool);
        PoolType type = pool.getSpec().getType();
        Optional<URI> address =
                ClusterSpec.parse(pool.getSpec().getClusterSpec()).restAddress();
        Optional<Blueprint> blueprint = Blueprint.of(catalog, pool);
        if (pool.getSpec().getSuspended()) {
            return CompletableFuture.completedFuture(wanted);
        } else if (address.isPresent() && type == PoolType.SHARED) {
            return ask(address.get(), "The Flink cluster at " + address.get(), () -> SessionStatus.at(address.get()));
        } else if (blueprint.isPresent() && deployments.isPresent()) {
            return observe(type, blueprint.get());
        } else if (ImageSpec.of(catalog, pool).isEmpty()) {
            return CompletableFuture.completedFuture(wanted);
        }
        String lack = deployments.isEmpty() ? "Kubernetes is not set up" : "The environment has no kubernetesNamespace";
        return CompletableFuture.completedFuture(
                wanted.adding(lack + ", so the pool's jobs run on Millrace's own machine and its image is not used."));
    }

    CompletableFuture<PoolStatus> observe(PoolType type, Blueprint blueprint) {
        return ask(
                blueprint,
                "Kubernetes or the pool's cluster",
                () -> deployments.orElseThrow().of(type, blueprint));
    }

    private CompletableFuture<PoolStatus> ask(Object key, String whom, Supplier<PoolStatus> question) {
        var silent = new PoolStatus(PoolPhase.FAILING, "%s has not answered in %d s.".formatted(whom, LIMIT_SECONDS));
        return answers.get(key, unused -> question.get())
                .copy()
                .completeOnTimeout(silent, LIMIT_SECONDS, TimeUnit.SECONDS);
    }
}
