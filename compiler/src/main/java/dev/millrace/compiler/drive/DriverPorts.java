package dev.millrace.compiler.drive;

import dev.millrace.compiler.reconcile.Reconciler;
import dev.millrace.compiler.reconcile.RunPlanner;
import dev.millrace.compiler.reconcile.StageActions;
import dev.millrace.compiler.reconcile.StageActions.Ack;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.peer.InstanceAddress;
import dev.millrace.pools.results.Results;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The step that drives statements, and the ports through which it does.
 *
 * @param steps where the step runs, and the look at the log before it
 * @param obstacles as in {@link StageActions#obstacleToMoving}
 * @param terms for an environment that this instance may act on, a number that changes if another may have had it
 * @param alarm completes a future after a delay
 * @param unreadQueryLimit a query whose rows nobody asks for is stopped after this long
 */
public record DriverPorts(
        Reconciler.StepFunction step,
        Executor steps,
        StatementLog log,
        RunPlanner planner,
        BiFunction<Statement, Run, Cluster> clusters,
        Function<Statement, CompletableFuture<Optional<String>>> obstacles,
        Results results,
        Function<String, OptionalLong> terms,
        BiConsumer<CompletableFuture<Ack>, Duration> alarm,
        InstantSource clock,
        InstanceAddress self,
        Duration unreadQueryLimit) {}
