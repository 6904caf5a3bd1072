package dev.millrace.compiler.drive;

import dev.millrace.compiler.reconcile.RunPlanner;
import dev.millrace.compiler.reconcile.Situation;
import dev.millrace.compiler.reconcile.StageActions;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.JobRunner.SavepointResult;
import dev.millrace.pools.results.Results;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one statement's actions, of which one is under way at a time. */
final class StatementActions implements StageActions {
    private static final Logger LOG = LoggerFactory.getLogger(StatementActions.class);
    private static final Duration SAVEPOINT_PATIENCE = Duration.ofSeconds(1);

    private final DriverPorts ports;
    private final Supplier<Situation> situation;
    private final Map<JobRef, Cluster> lastCluster = new HashMap<>();
    private final Signal change;
    private final Signal savepointEnd;
    private CompletableFuture<SavepointResult> savepoint = new CompletableFuture<>();

    StatementActions(DriverPorts ports, Signal change, Supplier<Situation> situation) {
        this.ports = ports;
        this.situation = situation;
        this.change = change;
        this.savepointEnd = new Signal(ports.alarm());
    }

    @Override
    public CompletableFuture<Ack> rest(Duration limit) {
        return change.await(limit);
    }

    @Override
    public CompletableFuture<Boolean> record(SpecificRecord outcome) {
        return ports.log().report(situation.get().statement().getEnvironment(), outcome);
    }

    @Override
    public CompletableFuture<Boolean> hasEndedOnRecord(JobRef job) {
        return ports.log().hasEnded(job);
    }

    @Override
    public RunPlanner planner() {
        return ports.planner();
    }

    /** Kept, so that a job can still be stopped when a secret that its pool names has gone. */
    @Override
    public Cluster clusterOf(JobRef job) {
        Statement statement = situation.get().statement();
        lastCluster.keySet().removeIf(other -> other.attempt() < job.attempt());
        return lastCluster.computeIfAbsent(
                job, unused -> ports.clusters().apply(statement, ports.log().run(statement, job.attempt())));
    }

    @Override
    public CompletableFuture<Optional<String>> obstacleToMoving(Statement statement) {
        return ports.obstacles().apply(statement);
    }

    @Override
    public Results results() {
        return ports.results();
    }

    @Override
    public void warn(String trouble) {
        Situation now = situation.get();
        LOG.warn(
                "Statement {}: {}",
                Lifecycle.uid(now.statement()),
                now.scrubber().apply(trouble));
    }

    @Override
    public CompletableFuture<Optional<SavepointResult>> beginSavepoint(CompletableFuture<SavepointResult> writing) {
        savepoint = writing;
        var unused = writing.whenComplete((result, failure) -> savepointEnd.raise());
        return awaitSavepoint();
    }

    @Override
    public CompletableFuture<Optional<SavepointResult>> awaitSavepoint() {
        return savepointEnd.await(SAVEPOINT_PATIENCE).thenApply(woken -> Optional.ofNullable(savepoint.getNow(null)));
    }
}
