package dev.millrace.compiler.compile;

import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.commands.sealing.Revealer;
import dev.millrace.commands.topic.KafkaCatalogs;
import dev.millrace.compiler.topic.RecordedTopics;
import dev.millrace.compiler.topic.TopicAnswers;
import dev.millrace.compiler.topic.TopicView;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import java.util.Map;

/**
 * All that a statement is planned against.
 *
 * @param targetCreated whether CREATE TABLE AS has its table already
 * @param outlines stand for these views of the catalog
 */
public record PlanBasis(
        Catalog catalog,
        KafkaCatalogs kafka,
        TopicView topics,
        boolean targetCreated,
        Map<ObjectRef, ViewOutline> outlines) {
    public PlanBasis(Catalog catalog, KafkaCatalogs kafka, TopicView topics, boolean targetCreated) {
        this(catalog, kafka, topics, targetCreated, Map.of());
    }

    /** With the topics that the edition was first compiled with, or with {@code unrecorded} if it has yet to be. */
    static PlanBasis of(Statement statement, Edition edition, KafkaCatalogs kafka, TopicView unrecorded) {
        return new PlanBasis(
                kafka.state().history(statement.getEnvironment()).at(edition.revision()),
                kafka,
                Lifecycle.compilation(statement, edition)
                        .<TopicView>map(RecordedTopics::of)
                        .orElse(unrecorded),
                statement.getTargetCreated());
    }

    /** That of an edition which has been compiled. */
    public static PlanBasis recorded(Statement statement, Edition edition, KafkaCatalogs kafka) {
        return of(statement, edition, kafka, RecordedTopics.of(null));
    }

    /** For any run that the statement has had, however long ago. */
    public static PlanBasis ofRun(Statement statement, Run run, KafkaCatalogs kafka) {
        PlanBasis basis = recorded(statement, Edition.of(run), kafka);
        return run.getCompilation() == null ? basis : basis.with(RecordedTopics.of(run.getCompilation()));
    }

    public PlanBasis with(Catalog other) {
        return new PlanBasis(other, kafka, topics, targetCreated, outlines);
    }

    PlanBasis with(TopicView other) {
        return new PlanBasis(catalog, kafka, other, targetCreated, outlines);
    }

    TopicAnswers topicAnswers(Revealer revealer) {
        return new TopicAnswers(kafka, topics, catalog.environmentName(), revealer);
    }
}
