package dev.millrace.pools.status;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.kubernetes.Kubernetes;
import dev.millrace.pools.kubernetes.KubernetesPools;
import dev.millrace.schemas.catalog.PoolType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Finds out whether an insert could go on from its savepoint on a cluster on Kubernetes. */
public final class Destinations {
    /** Each question about state sends the cluster a job. */
    private static final Duration STATE_FRESH_FOR = Duration.ofSeconds(30);

    private static final int LIMIT_SECONDS = 5;

    private final KubernetesPools pools;
    private final PoolObserver observer;
    private final AsyncCache<Blueprint, Optional<String>> stateTrouble =
            Caffeine.newBuilder().expireAfterWrite(STATE_FRESH_FOR).buildAsync();

    public Destinations(Kubernetes kubernetes, KubernetesPools pools) {
        this.pools = pools;
        this.observer = new PoolObserver(Optional.of(kubernetes));
    }

    /** Empty if the cluster is ready, runs our Flink, and can read its checkpoint directory. */
    public CompletableFuture<Optional<String>> obstacleAt(Blueprint blueprint) {
        Optional<String> notReady = pools.whyNotReady(blueprint);
        if (notReady.isPresent()) {
            return completedFuture(notReady);
        }
        return observer.observe(PoolType.SHARED, blueprint)
                .thenCompose(status -> status.phase() == PoolStatus.PoolPhase.RUNNING
                        ? stateTroubleAt(blueprint)
                        : completedFuture(Optional.of(status.message())));
    }

    private CompletableFuture<Optional<String>> stateTroubleAt(Blueprint blueprint) {
        return stateTrouble
                .get(blueprint, (key, threads) -> pools.whyStateIsUnreadable(key))
                .copy()
                .completeOnTimeout(
                        Optional.of("It has yet to show that it can read its checkpoint directory."),
                        LIMIT_SECONDS,
                        TimeUnit.SECONDS);
    }
}
