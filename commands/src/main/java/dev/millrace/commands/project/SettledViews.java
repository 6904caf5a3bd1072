package dev.millrace.commands.project;

import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.commands.admission.PlanningLook;
import dev.millrace.projections.catalog.CatalogObjects;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.request.PutView;
import dev.millrace.schemas.statement.StatementSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;

/** The views that a plan is done with. Nothing below one changes any more, so its outline serves those that are defined on it. */
final class SettledViews {
    private final PlanningLook planner;
    private final Map<ObjectRef, ViewOutline> outlines = new HashMap<>();

    SettledViews(PlanningLook planner) {
        this.planner = planner;
    }

    /** A mistake is worded from the real views. */
    SpecificRecord plan(ProjectScript script, StatementSpec spec, Set<ObjectRead> reads) {
        SpecificRecord answer = planner.define(spec, script.altersSession() ? Map.of() : outlines, reads);
        return answer instanceof Rejected
                        && reads.stream().map(ObjectRead::getObject).anyMatch(outlines::containsKey)
                ? planner.plan(spec, reads)
                : answer;
    }

    /** The trial must have what the script defines by now. */
    void add(ProjectScript script, SpecificRecord answer) {
        if (answer instanceof PlannedChange change
                && change.getRequest() instanceof PutView put
                && change.getOutline() != null
                && !script.altersSession()) {
            outlines.put(CatalogObjects.refOf(put.getView()), change.getOutline());
        }
    }
}
