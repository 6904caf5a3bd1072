package dev.millrace.commands.admission;

import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.planner.FunctionInspected;
import java.util.List;

/** Loads a function's class, which runs its code, somewhere other than this process. */
@FunctionalInterface
public interface ClassChecker {
    /** Throws a {@link dev.millrace.schemas.Refusal} unless the class is a function that SQL can call. */
    FunctionInspected inspect(String className, List<ResolvedArtifact> jars);
}
