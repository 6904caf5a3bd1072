package dev.millrace.compiler.state;

import dev.millrace.calls.planner.CompareState;
import dev.millrace.calls.planner.DescribeState;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.calls.planner.StateFit;
import dev.millrace.calls.planner.StateLayout;
import dev.millrace.calls.planner.UseUids;
import dev.millrace.compiler.compile.Plan;
import dev.millrace.compiler.compile.PlanBasis;
import dev.millrace.compiler.compile.StatementCompiler;
import dev.millrace.compiler.topic.RecordedTopics;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.PinnedCatalog;
import dev.millrace.schemas.ListPlanning;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.StateMisfit;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.secrets.Masker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Plans an insert so that it gets only the saved state that means the same to it. */
public record StateHandover(StatementCompiler compiler, StatementSpec spec, PlanBasis basis) {
    private static final int MAX_DIFFERENCES_NAMED = 5;

    /** Rejected, saying what differs, if some state does not fit and {@code mayDrop} is false. */
    public Plan planAfter(StateWriter writer, boolean mayDrop) {
        Compilation earlier = writer.run().getCompilation();
        if (hasSameText(writer) && writer.revision() == basis.catalog().revision() && hasSameTopics(writer)) {
            return plan(writer.operatorUids(), List.of(), earlier);
        }
        SpecificRecord answer = compare(writer);
        if (answer instanceof StateFit fit) {
            return fit.getDifferences().isEmpty() || mayDrop
                    ? plan(fit.getOperatorUids(), fit.getDropped(), earlier)
                    : misfit(fit, writer);
        }
        Plan plan = plan(writer.operatorUids(), List.of(), earlier);
        return answer instanceof Rejected why && plan.answer() instanceof PlannedJob
                ? rejected(
                        new Rejected(
                                "The plan that saved the state cannot be compared with this one. Mend the cause, or start without that state. "
                                        + Masker.redact(why.getMessage()),
                                null),
                        writer)
                : plan;
    }

    /** For a run whose uids have been settled. {@code earlier} is its own compilation, or that of the run whose state it takes. */
    public Plan plan(Map<String, String> operatorUids, List<String> dropped, @Nullable Compilation earlier) {
        Plan plan = compiler.plan(ListPlanning.asIn(earlier, spec), basis, new UseUids(operatorUids));
        if (!(plan.answer() instanceof PlannedJob job) || (operatorUids.isEmpty() && dropped.isEmpty())) {
            return plan;
        }
        Compilation compilation = Compilation.newBuilder(job.getCompilation())
                .setOperatorUids(operatorUids)
                .setDroppedState(dropped)
                .build();
        return new Plan(PlannedJob.newBuilder(job).setCompilation(compilation).build(), plan.reads());
    }

    private SpecificRecord compare(StateWriter writer) {
        // Without its JAR the old plan cannot be made again, so the present functions stand in for it.
        boolean standsIn = ranPurgedCode(writer) && differsOnlyInFunctions(writer);
        PlanBasis then = PlanBasis.ofRun(writer.statement(), writer.run(), basis.kafka());
        Compilation earlier = writer.run().getCompilation();
        SpecificRecord saved = compiler.plan(
                        ListPlanning.asIn(earlier, writer.spec()),
                        standsIn ? then.with(basis.catalog()) : then,
                        new DescribeState(writer.operatorUids(), standsIn))
                .answer();
        return saved instanceof StateLayout layout
                ? compiler.plan(ListPlanning.asIn(earlier, spec), basis, new CompareState(layout))
                        .answer()
                : saved;
    }

    private boolean hasSameText(StateWriter writer) {
        StatementSpec saved = writer.spec();
        return isOfThisEnvironment(writer)
                && saved.getSql().equals(spec.getSql())
                && saved.getProperties().equals(spec.getProperties())
                && saved.getFlinkConfiguration().equals(spec.getFlinkConfiguration());
    }

    private boolean hasSameTopics(StateWriter writer) {
        return RecordedTopics.of(writer.run().getCompilation()).topics().stream()
                .allMatch(saved -> basis.topics() instanceof RecordedTopics recorded
                        && recorded.topics().contains(saved));
    }

    private boolean ranPurgedCode(StateWriter writer) {
        Catalog now = historyOf(writer).latest();
        return Stream.ofNullable(writer.run().getCompilation())
                .flatMap(compiled -> compiled.getArtifacts().stream())
                .anyMatch(jar -> now.purgedAt(jar.getName(), jar.getVersion()).isPresent());
    }

    private boolean differsOnlyInFunctions(StateWriter writer) {
        var pinned = new PinnedCatalog(
                Edition.of(writer.run()), Optional.ofNullable(writer.run().getCompilation()));
        return isOfThisEnvironment(writer)
                && defaultsOf(historyOf(writer).at(writer.revision())).equals(defaultsOf(basis.catalog()))
                && pinned.changedIn(historyOf(writer), basis.catalog().revision()).stream()
                        .allMatch(changed -> changed.getKind() == ObjectKind.FUNCTION);
    }

    private static Optional<Map<String, String>> defaultsOf(Catalog catalog) {
        return catalog.environment().map(environment -> environment.getSpec().getDetachedDefaults());
    }

    private Plan misfit(StateFit fit, StateWriter writer) {
        String cause = Masker.redact("The saved state does not fit the new plan. "
                + fit.getDifferences().stream().limit(MAX_DIFFERENCES_NAMED).collect(Collectors.joining(" ")));
        String dropped = Masker.redact(String.join(", ", fit.getDropped()));
        String advice =
                " To go on all the same%s, set allowNonRestoredState in the upgrade or in startFromSavepoint, as --allow-non-restored-state does."
                        .formatted(dropped.isEmpty() ? "" : ", and drop " + dropped);
        var misfit =
                new StateMisfit(dropped.isEmpty() ? cause : "%s Going on would drop %s.".formatted(cause, dropped));
        return rejected(new Rejected(cause + advice, misfit), writer);
    }

    /** Whoever reads this statement may have no role in the writer's environment. */
    private Plan rejected(Rejected why, StateWriter writer) {
        String elsewhere =
                "The saved state is that of a statement in another environment, and is not known to fit this one. Use the same SQL and tables, or set allowNonRestoredState to drop what does not fit.";
        return new Plan(isOfThisEnvironment(writer) ? why : new Rejected(elsewhere, null), Set.of());
    }

    private boolean isOfThisEnvironment(StateWriter writer) {
        return writer.statement().getEnvironment().equals(basis.catalog().environmentName());
    }

    private History historyOf(StateWriter writer) {
        return basis.kafka().state().history(writer.statement().getEnvironment());
    }
}
