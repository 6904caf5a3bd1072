package dev.millrace.commands.access;

import static dev.millrace.schemas.command.ErrorCode.FORBIDDEN;

import dev.millrace.projections.catalog.History;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.statement.StartFromSavepoint;
import dev.millrace.schemas.statement.Statement;
import org.jspecify.annotations.Nullable;

/** What those below the developer role may do with statements. The planner holds their SQL to queries. */
public final class Analysts {
    private Analysts() {}

    /** Also one whose grant has been revoked since their request was let in. */
    public static boolean include(Sender sender, History history) {
        return !Role.of(sender, history).includes(Role.DEVELOPER);
    }

    /** Refuses unless it is the analyst's own. The whole actor must match: a direct producer can claim any name. */
    public static void requireOwnQuery(Statement statement, Actor analyst) {
        if (!statement.getSpec().getQueriesOnly() || !statement.getSubmitter().equals(analyst)) {
            throw new Refusal(
                    FORBIDDEN,
                    "Statement '%s' is not a query of yours, so this needs the role DEVELOPER. Ask an admin, or submit your own."
                            .formatted(statement.getName()));
        }
    }

    /** An earlier catalog holds tables that were dropped, and a savepoint is a file of anyone's choosing. */
    public static void requirePresent(@Nullable Long catalogRevision, @Nullable StartFromSavepoint start) {
        if (catalogRevision != null || start != null) {
            throw new Refusal(
                    FORBIDDEN,
                    "An analyst queries the present catalog from the start. Leave out catalogRevision and startFromSavepoint.");
        }
    }
}
