package dev.millrace.commands.savepoint;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;
import static dev.millrace.schemas.statement.SavepointState.COMPLETED;

import dev.millrace.projections.statement.Statements;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.request.UpdateStatement;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.StartFromSavepoint;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementEntry;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.secrets.Masker;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the savepoint that a startFromSavepoint names. */
public final class StartingPath {
    private StartingPath() {}

    /** Whether the update starts the statement from a savepoint. A failed one may try the same with other settings. */
    public static boolean isAskedFor(Statement statement, UpdateStatement update) {
        StatementSpec was = statement.getSpec();
        boolean mended = statement.getPhase() == Phase.FAILED
                && update.getFlinkConfiguration() != null
                && !update.getFlinkConfiguration().equals(was.getFlinkConfiguration());
        return update.getStartFromSavepoint() != null
                && (mended || !Objects.equals(update.getStartFromSavepoint(), was.getStartFromSavepoint()));
    }

    /** Where the statement has yet to move to once it is updated, if anywhere. */
    public static @Nullable String after(Statements statements, Statement statement, UpdateStatement update) {
        StartFromSavepoint start = update.getStartFromSavepoint();
        return start != null && isAskedFor(statement, update)
                ? of(statements, start, statement)
                : statement.getRedeployFrom();
    }

    /** Paths of state are recorded and shown in too many places to be sealed. */
    public static void requireNoCredentials(@Nullable String path) {
        if (path != null && !Masker.redact(path).equals(path)) {
            throw new Refusal(
                    INVALID,
                    "A savepoint's path cannot hold credentials. Put them in the configuration of the compute pool's cluster.");
        }
    }

    /** A name or uid is looked for among the statement's own savepoints, then among all of the environment's. */
    public static String of(Statements statements, StartFromSavepoint start, @Nullable Statement own) {
        List<String> given = Stream.of(start.getSavepointName(), start.getUid(), start.getInitialSavepointPath())
                .filter(Objects::nonNull)
                .toList();
        if (given.size() != 1) {
            throw new Refusal(
                    INVALID, "startFromSavepoint needs exactly one of savepointName, uid and initialSavepointPath.");
        }
        if (start.getInitialSavepointPath() != null) {
            return start.getInitialSavepointPath();
        }
        List<Savepoint> found =
                own == null ? List.of() : matching(statements, own, start).toList();
        if (found.isEmpty()) {
            found = statements
                    .of(statements.entries().filter(StatementEntry::getHasTakenSavepoints))
                    .flatMap(statement -> matching(statements, statement, start))
                    .toList();
        }
        if (found.size() != 1) {
            throw new Refusal(
                    UNPROCESSABLE,
                    "%d savepoints match '%s' in startFromSavepoint. Give the uid or path of one."
                            .formatted(found.size(), given.get(0)));
        }
        Savepoint savepoint = found.get(0);
        if (savepoint.getState() != COMPLETED || savepoint.getPath() == null) {
            throw new Refusal(
                    UNPROCESSABLE,
                    "Savepoint '%s' is %s. Start from one that is COMPLETED."
                            .formatted(savepoint.getName(), savepoint.getState()));
        }
        return savepoint.getPath();
    }

    private static Stream<Savepoint> matching(Statements statements, Statement owner, StartFromSavepoint start) {
        return start.getSavepointName() != null
                ? statements.savepoints().find(owner, start.getSavepointName()).stream()
                : statements.savepoints().byUid(owner, Objects.requireNonNull(start.getUid())).stream();
    }
}
