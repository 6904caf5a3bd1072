package dev.millrace.compiler.reconcile;

import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.JobRunner.SavepointResult;
import dev.millrace.pools.results.Results;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;

/** All that a stage can have done for its statement. Nothing here blocks. */
public interface StageActions {
    /** Ends early if the statement or its job has changed since the last rest. */
    CompletableFuture<Ack> rest(Duration limit);

    /** False if the outcome was overtaken, and so changed nothing. */
    CompletableFuture<Boolean> record(SpecificRecord outcome);

    /** Reads the log to its end first. */
    CompletableFuture<Boolean> hasEndedOnRecord(JobRef job);

    RunPlanner planner();

    Cluster clusterOf(JobRef job);

    /** Why the cluster of the pool's present spec could not take the statement's next job now. Empty if it could. */
    CompletableFuture<Optional<String>> obstacleToMoving(Statement statement);

    Results results();

    /** Tells the operator, without the statement's secrets. */
    void warn(String trouble);

    /** Empty if the savepoint takes more than a moment. */
    CompletableFuture<Optional<SavepointResult>> beginSavepoint(CompletableFuture<SavepointResult> writing);

    /** Waits another moment for the savepoint that was last begun. */
    CompletableFuture<Optional<SavepointResult>> awaitSavepoint();

    enum Ack {
        DONE;

        public static CompletableFuture<Ack> of(CompletableFuture<?> action) {
            return action.thenApply(ignored -> DONE);
        }
    }
}
