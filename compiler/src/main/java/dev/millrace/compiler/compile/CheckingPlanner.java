package dev.millrace.compiler.compile;

import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;

import dev.millrace.artifacts.BlobStore;
import dev.millrace.calls.planner.Absent;
import dev.millrace.calls.planner.CheckReconfiguration;
import dev.millrace.calls.planner.DescribeTopic;
import dev.millrace.calls.planner.FunctionInspected;
import dev.millrace.calls.planner.InspectFunction;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.commands.admission.PlannerChecks;
import dev.millrace.commands.admission.PlanningLook;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.commands.topic.KafkaCatalogs;
import dev.millrace.compiler.planner.Planner;
import dev.millrace.compiler.state.StateHandover;
import dev.millrace.compiler.state.StateWriter;
import dev.millrace.compiler.topic.LetterTables;
import dev.millrace.compiler.topic.TopicLookups;
import dev.millrace.projections.LogState;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.StatementTexts;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.TopicSnapshot;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.topics.TopicDirectory;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** Has a planner process make admission's checks. */
public final class CheckingPlanner implements PlannerChecks {
    private final Planner planner;
    private final BlobStore blobs;
    private final SecretSealer secrets;
    private final TopicDirectory topics;
    private final RememberedDdl ofTrials = new RememberedDdl();

    public CheckingPlanner(Planner planner, BlobStore blobs, SecretSealer secrets, TopicDirectory topics) {
        this.planner = planner;
        this.blobs = blobs;
        this.secrets = secrets;
        this.topics = topics;
    }

    @Override
    public FunctionInspected inspect(String className, List<ResolvedArtifact> jars) {
        return (FunctionInspected) call(new InspectFunction(
                className,
                jars.stream().map(jar -> LocalJarFiles.of(blobs, jar)).toList()));
    }

    @Override
    public void check(CheckReconfiguration change) {
        call(change);
    }

    @Override
    public void checkNextRun(Statement insert, LogState log) {
        Edition edition = Lifecycle.editionOfNextRun(insert);
        StatementSpec spec = StatementTexts.withText(insert.getSpec(), StatementTexts.of(insert, edition));
        PlanBasis basis = PlanBasis.recorded(insert, edition, catalogsIn(log));
        var handover = new StateHandover(new StatementCompiler(planner, blobs, secrets), spec, basis);
        StateWriter.ofNextRun(insert, log)
                .map(writer -> handover.planAfter(writer, Lifecycle.nextRunMayDropState(insert)))
                .ifPresent(
                        plan -> accepted(LetterTables.review(basis.kafka(), insert.getEnvironment(), plan.answer())));
    }

    @Override
    public PlanningLook lookAt(LogState log, String environment) {
        return new TrialPlanning(
                new StatementCompiler(planner, blobs, secrets, ofTrials),
                catalogsIn(log),
                new TopicLookups(topics).lookFrom(environment),
                environment);
    }

    @Override
    public Table describe(TopicSnapshot topic) {
        return (Table) call(new DescribeTopic(topic));
    }

    private KafkaCatalogs catalogsIn(LogState log) {
        return new KafkaCatalogs(log, topics.catalogs().embedded());
    }

    private SpecificRecord call(SpecificRecord check) {
        return accepted(planner.call(check, question -> new Absent()));
    }

    private static SpecificRecord accepted(SpecificRecord answer) {
        if (answer instanceof Rejected rejected) {
            throw new Refusal(UNPROCESSABLE, rejected.getMessage());
        }
        return answer;
    }
}
