package dev.millrace.compiler.compile;

import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.commands.topic.KafkaCatalogs;
import dev.millrace.compiler.reconcile.RunPlanner.Planned;
import dev.millrace.compiler.state.StateHandover;
import dev.millrace.compiler.state.StateWriter;
import dev.millrace.compiler.topic.LetterTables;
import dev.millrace.compiler.topic.LiveTopics;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.command.ReportUpgradeCheck;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.SqlError;
import dev.millrace.schemas.statement.StateMisfit;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.schemas.statement.Upgrade;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/** Compiles a statement's current run against the catalog at that run's revision, however long ago that was. */
record RunCompilation(KafkaCatalogs kafka, LiveTopics live, StatementCompiler compiler, Statement statement) {
    /** A statement that has compiled before is more likely the victim of a busy or dying planner than at fault. */
    private static final int TRIES_AFTER_A_SUCCESS = 3;

    Planned compile(CatalogExecution execution) {
        PlanBasis basis = PlanBasis.of(statement, Edition.of(order()), kafka, live);
        Plan plan = firstPlan(basis);
        while (!(plan.answer() instanceof Rejected)) {
            if (plan.answer() instanceof PlannedJob job && !Lifecycle.isDryRun(statement)) {
                return execution.prepare(statement, notingLetterState(job), live);
            }
            Optional<Planned> outcome = execution.execute(statement, plan, basis.catalog(), live);
            if (outcome.isPresent() || !awaitsCompletion()) {
                return outcome.orElseGet(Planned.CarriedOut::new);
            }
            live.forget();
            basis = basis.with(kafka.state().catalog(statement.getEnvironment()));
            plan = compiler.plan(spec(), basis);
        }
        return execution.completeIfAltered(statement) ? new Planned.CarriedOut() : refused(plan);
    }

    ReportUpgradeCheck checkUpgrade(Upgrade upgrade) {
        PlanBasis basis =
                PlanBasis.recorded(statement, Edition.of(upgrade), kafka).with(live);
        SpecificRecord answer = LetterTables.review(
                kafka, statement.getEnvironment(), new UpgradePlanning(compiler, statement, upgrade).plan(basis));
        return new ReportUpgradeCheck(
                Lifecycle.uid(statement),
                upgrade.getToRevision(),
                answer instanceof Rejected rejected ? rejected.getMessage() : null,
                answer instanceof PlannedJob job ? job.getCompilation() : null,
                answer instanceof Rejected rejected && rejected.getCause() instanceof StateMisfit misfit
                        ? misfit
                        : null,
                upgrade.getToEdition(),
                answer instanceof Rejected rejected && rejected.getCause() instanceof SqlError error ? error : null);
    }

    Planned planAgain(Run run) {
        var ran = new StateWriter(statement, run);
        StateHandover handover = handover(ran.spec(), PlanBasis.of(statement, Edition.of(run), kafka, live));
        Plan plan = persistently(
                TRIES_AFTER_A_SUCCESS, () -> handover.plan(ran.operatorUids(), List.of(), run.getCompilation()));
        return plan.answer() instanceof PlannedJob job ? new Planned.Job(job) : refused(plan);
    }

    private Optional<StateWriter> writer() {
        return Optional.ofNullable(order().getRestoreFrom()).flatMap(path -> StateWriter.of(path, kafka.state()));
    }

    /** Such state is only transactions, which were committed when their job ended. All other state has been compared. */
    private PlannedJob notingLetterState(PlannedJob job) {
        boolean leaves = writer().map(saved -> saved.run().getCompilation())
                .filter(saved -> !job.getCompilation().getDeadLetterTables().containsAll(saved.getDeadLetterTables()))
                .isPresent();
        return leaves ? PlannedJob.newBuilder(job).setLeavesLetterState(true).build() : job;
    }

    private static Planned refused(Plan plan) {
        var rejected = (Rejected) plan.answer();
        return new Planned.Refused(
                rejected.getMessage(), rejected.getCause() instanceof SqlError error ? error : null, null);
    }

    private static Plan persistently(int tries, Supplier<Plan> planning) {
        Plan plan = planning.get();
        return plan.answer() instanceof Rejected && tries > 1 ? persistently(tries - 1, planning) : plan;
    }

    private Plan firstPlan(PlanBasis basis) {
        Optional<StateWriter> writer = writer();
        return persistently(
                Lifecycle.compilation(statement).isPresent() ? TRIES_AFTER_A_SUCCESS : 1,
                () -> compiler.takePlanMadeAhead(Lifecycle.uid(statement), basis.catalog())
                        .filter(ahead ->
                                writer.isEmpty() && basis.topics() instanceof LiveTopics && !basis.targetCreated())
                        .orElseGet(() -> plan(basis, writer)));
    }

    private Plan plan(PlanBasis basis, Optional<StateWriter> writer) {
        StateHandover handover = handover(spec(), basis);
        Compilation recorded = Lifecycle.currentRun(statement).getCompilation();
        if (recorded != null) {
            return handover.plan(recorded.getOperatorUids(), recorded.getDroppedState(), recorded);
        }
        return writer.map(saved -> handover.planAfter(saved, order().getAllowNonRestoredState()))
                .orElseGet(() -> compiler.plan(spec(), basis));
    }

    private StateHandover handover(StatementSpec spec, PlanBasis basis) {
        return new StateHandover(compiler, spec, basis);
    }

    private boolean awaitsCompletion() {
        return kafka.state()
                .statements(statement.getEnvironment())
                .byUid(Lifecycle.uid(statement))
                .filter(now -> Lifecycle.isLive(now) && now.getPhase() != Phase.DELETING)
                .isPresent();
    }

    /** The spec may have been rescaled or reconfigured since the run was requested. */
    private StatementSpec spec() {
        return new StateWriter(statement, Lifecycle.currentRun(statement)).spec();
    }

    private RunOrder order() {
        return Lifecycle.currentRun(statement).getOrder();
    }
}
