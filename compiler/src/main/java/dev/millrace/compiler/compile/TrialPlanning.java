package dev.millrace.compiler.compile;

import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.commands.admission.PlanningLook;
import dev.millrace.commands.topic.KafkaCatalogs;
import dev.millrace.compiler.topic.LetterTables;
import dev.millrace.compiler.topic.LiveTopics;
import dev.millrace.compiler.topic.StillAsking;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.command.ReportUpgradeCheck;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.schemas.statement.Upgrade;
import java.util.Collection;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** A compiler of its own is needed: a trial's revisions are not the log's, and so must not reach the shared plan cache. */
record TrialPlanning(StatementCompiler compiler, KafkaCatalogs kafka, LiveTopics topics, String environment)
        implements PlanningLook {
    @Override
    public SpecificRecord plan(StatementSpec spec, Collection<ObjectRead> reads) {
        return define(spec, Map.of(), reads);
    }

    @Override
    public SpecificRecord define(
            StatementSpec ddl, Map<ObjectRef, ViewOutline> outlines, Collection<ObjectRead> reads) {
        var basis = new PlanBasis(kafka.state().catalog(environment), kafka, topics, false, outlines);
        Plan plan = StillAsking.waiting(() -> compiler.plan(ddl, basis));
        reads.addAll(plan.reads());
        return LetterTables.review(kafka, environment, plan.answer());
    }

    @Override
    public ReportUpgradeCheck checkUpgrade(Statement insert, Upgrade upgrade) {
        return StillAsking.waiting(() -> new RunCompilation(kafka, topics, compiler, insert).checkUpgrade(upgrade));
    }
}
