package dev.millrace.compiler;

import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.commands.sealing.Revealer;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.compiler.reconcile.RunPlanner;
import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.PoolDefinition;
import dev.millrace.projections.LogState;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.catalog.ComputePool;
import dev.millrace.schemas.catalog.ComputePoolSpec;
import dev.millrace.schemas.catalog.PoolType;
import dev.millrace.schemas.command.ReportUpgradeCheck;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.Upgrade;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Says where a run's job is. Kubernetes is a setting of the instance, so a run's compilation records whether it was used. */
record Placement(LogState state, SecretSealer secrets, boolean hasKubernetes) {

    /** The pool as it was when the run was requested: its jobs must be found even after it has changed or gone. */
    PoolDefinition poolOf(Statement statement, Run run) {
        Revealer revealer = secrets.revealer(statement.getEnvironment());
        ComputePoolSpec spec = catalogOf(statement, run)
                .pool(statement.getSpec().getComputePoolName())
                .map(ComputePool::getSpec)
                .map(pool -> new ComputePoolSpec(
                        pool.getType(), pool.getSuspended(), revealer.revealJson(pool.getClusterSpec())))
                .orElseGet(() -> new ComputePoolSpec(PoolType.SHARED, false, "{}"));
        return PoolDefinition.of(spec, blueprintOf(statement, run));
    }

    Optional<Blueprint> blueprintOf(Statement statement, Run run) {
        Compilation compilation = run.getCompilation();
        if (!(compilation == null ? hasKubernetes : compilation.getOnKubernetes())) {
            return Optional.empty();
        }
        return blueprintIn(catalogOf(statement, run), statement);
    }

    /** The cluster on Kubernetes that an insert is to follow its pool to, if any. */
    Optional<Blueprint> destinationOf(Statement statement) {
        return hasKubernetes && Lifecycle.isMoving(statement)
                ? blueprintIn(state.history(statement.getEnvironment()).at(statement.getSeenRevision()), statement)
                : Optional.empty();
    }

    /** The same planner, whose plans say where their jobs go. */
    RunPlanner placing(RunPlanner planner) {
        return new RunPlanner() {
            @Override
            public CompletableFuture<Planned> compile(Statement statement) {
                return planner.compile(statement)
                        .thenApply(planned -> planned instanceof Planned.Job job
                                ? new Planned.Job(place(statement, job.plan()))
                                : planned);
            }

            @Override
            public CompletableFuture<Planned> planAgain(Statement statement, Run run) {
                return planner.planAgain(statement, run);
            }

            @Override
            public CompletableFuture<ReportUpgradeCheck> checkUpgrade(Statement statement, Upgrade upgrade) {
                return planner.checkUpgrade(statement, upgrade);
            }
        };
    }

    /** A cached plan is shared, so it is copied. */
    private PlannedJob place(Statement statement, PlannedJob plan) {
        boolean onKubernetes =
                blueprintOf(statement, Lifecycle.currentRun(statement)).isPresent();
        return onKubernetes == plan.getCompilation().getOnKubernetes()
                ? plan
                : PlannedJob.newBuilder(plan)
                        .setCompilation(Compilation.newBuilder(plan.getCompilation())
                                .setOnKubernetes(onKubernetes)
                                .build())
                        .build();
    }

    private static Optional<Blueprint> blueprintIn(Catalog catalog, Statement statement) {
        return catalog.pool(statement.getSpec().getComputePoolName())
                .flatMap(pool -> Blueprint.of(catalog, pool, Lifecycle.uid(statement)));
    }

    private Catalog catalogOf(Statement statement, Run run) {
        return state.history(statement.getEnvironment()).at(run.getRequestedRevision());
    }
}
