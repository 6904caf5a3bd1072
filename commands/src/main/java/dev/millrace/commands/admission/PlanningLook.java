package dev.millrace.commands.admission;

import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.command.ReportUpgradeCheck;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.schemas.statement.Upgrade;
import java.util.Collection;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** Plans statements against the latest catalog of one environment, all with the same look at its topics. It carries nothing out. */
public interface PlanningLook {
    /** Answered, PlannedChange, PlannedJob or Rejected. All that the planner asked of the catalog is added to the reads. */
    SpecificRecord plan(StatementSpec spec, Collection<ObjectRead> reads);

    /** The same for DDL alone. Each of these views is taken for its outline, and what lies below it is not read. */
    SpecificRecord define(StatementSpec ddl, Map<ObjectRef, ViewOutline> outlines, Collection<ObjectRead> reads);

    /** What the compiler would report of the upgrade that the statement has been asked for. */
    ReportUpgradeCheck checkUpgrade(Statement insert, Upgrade upgrade);
}
