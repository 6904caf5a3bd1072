package dev.millrace.projections.statement;

import com.google.common.collect.Lists;
import dev.millrace.schemas.SessionProperty;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.RunEnd;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.RunOutcome;
import dev.millrace.schemas.statement.RunReason;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.StartFromSavepoint;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.Upgrade;
import dev.millrace.schemas.statement.UpgradeState;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Questions about where a statement stands. */
public final class Lifecycle {
    private Lifecycle() {}

    public static String uid(Statement statement) {
        return statement.getMetadata().getUid();
    }

    public static Run currentRun(Statement statement) {
        return statement.getKeyRuns().get(statement.getKeyRuns().size() - 1);
    }

    /** That of the current run, which is also how many runs it has had. */
    public static int attempt(Statement statement) {
        return currentRun(statement).getOrder().getAttempt();
    }

    /** The current run and the one before it are always found. {@link Statements#runs} has all. */
    public static Optional<Run> keyRun(Statement statement, int attempt) {
        return statement.getKeyRuns().stream()
                .filter(run -> run.getOrder().getAttempt() == attempt)
                .findFirst();
    }

    public static boolean hasEnded(Statement statement, int attempt) {
        return attempt < attempt(statement) || !isLive(statement);
    }

    static boolean hasSaved(Run run) {
        return run.getCheckpointed() || savedState(run) != null;
    }

    /** Where it left its state, if it has ended and saved any. */
    public static @Nullable String savedState(Run run) {
        return run.getEnd() == null ? null : run.getEnd().getStatePath();
    }

    /** That of the current run or, while it is being compiled, of the one before. */
    public static Optional<Compilation> compilation(Statement statement) {
        return Lists.reverse(statement.getKeyRuns()).stream()
                .map(Run::getCompilation)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** False until the statement has been compiled. */
    public static boolean executesAs(Statement statement, Execution execution) {
        return compilation(statement)
                .filter(compiled -> compiled.getTraits().getExecution() == execution)
                .isPresent();
    }

    public static boolean isDryRun(Statement statement) {
        return Boolean.parseBoolean(statement.getSpec().getProperties().get(SessionProperty.DRY_RUN.key()));
    }

    /** Such a statement is never purged: its events say which bytes wrote the data. */
    public static boolean mayHaveWritten(Statement statement) {
        return executesAs(statement, Execution.INSERT) && !isDryRun(statement);
    }

    /** Whether it has a job, or is waiting for one. */
    public static boolean isLive(Statement statement) {
        return currentRun(statement).getEnd() == null;
    }

    /** Whether it is live or can be resumed, and so needs its pool and artifacts. */
    public static boolean isOpen(Statement statement) {
        return !statement.getDeleted() && !isFinished(statement.getPhase());
    }

    public static boolean isFinished(Phase phase) {
        return phase == Phase.COMPLETED || phase == Phase.FAILED;
    }

    /** Whether the compiler has anything left to do for it. */
    public static boolean needsWork(Statement statement) {
        return isLive(statement)
                || upgrade(statement, UpgradeState.REQUESTED).isPresent()
                || savepoint(statement, SavepointState.DELETING).isPresent();
    }

    /** That of the last code that saved the statement's state, or else of its first run. */
    public static Edition provenEdition(Statement statement) {
        return Edition.of(
                lastRunThatSaved(statement).orElse(statement.getKeyRuns().get(0)));
    }

    /**
     * The parallelism to go back to, while a rescaled job has yet to save state of its own. Until it has, a failure
     * rolls the rescale back.
     */
    public static Optional<Integer> fallbackParallelism(Statement statement) {
        RunOrder order = currentRun(statement).getOrder();
        return lastRunThatSaved(statement)
                .map(run -> run.getOrder().getParallelism())
                .filter(proven -> proven != order.getParallelism() && order.getReason() != RunReason.REDEPLOYED);
    }

    private static Optional<Run> lastRunThatSaved(Statement statement) {
        return Lists.reverse(statement.getKeyRuns()).stream()
                .filter(Lifecycle::hasSaved)
                .findFirst();
    }

    /** Whether upgraded code has yet to save state of its own. Until it has, a failure rolls the upgrade back. */
    public static boolean isOnProbation(Statement statement) {
        return !currentEdition(statement).equals(provenEdition(statement));
    }

    /** Whether the current run's version has saved state, or has reached the end of its input. */
    public static boolean hasProvenItself(Statement statement) {
        RunEnd end = currentRun(statement).getEnd();
        return !isOnProbation(statement) || (end != null && end.getOutcome() == RunOutcome.FINISHED);
    }

    /** How many of its latest ended runs, in a row, were lost before they saved any state. */
    public static int lossesInARow(Statement statement) {
        Run run = currentRun(statement);
        if (run.getEnd() == null) {
            return run.getLossesBefore();
        }
        return isLossOfAll(run.getEnd()) ? run.getLossesBefore() + 1 : 0;
    }

    public static boolean isLossOfAll(RunEnd end) {
        return end.getOutcome() == RunOutcome.LOST && end.getStatePath() == null;
    }

    /** Whether a new run would start from the beginning, and write again what this one has. */
    public static boolean isRunningInBatchMode(Statement statement) {
        Run run = currentRun(statement);
        return isLive(statement)
                && run.getCompilation() != null
                && run.getCompilation().getTraits().getBatch();
    }

    /** Whether its job is to go on with the pool's new spec. A query or a batch cannot, so it ends where it began. */
    public static boolean mustFollowPool(Statement statement) {
        return currentRun(statement).getPoolChanged()
                && executesAs(statement, Execution.INSERT)
                && !isRunningInBatchMode(statement);
    }

    /** Whether its job is to end only for a next one that needs the pool's new cluster. */
    public static boolean isMoving(Statement statement) {
        return isLive(statement)
                && mustFollowPool(statement)
                && statement.getPhase() != Phase.DELETING
                && !statement.getSpec().getStopped();
    }

    /** Whether its next run may go without the saved state that does not fit it. */
    public static boolean nextRunMayDropState(Statement statement) {
        StartFromSavepoint start = statement.getSpec().getStartFromSavepoint();
        if (statement.getRedeployFrom() != null && start != null) {
            return start.getAllowNonRestoredState();
        }
        Run last = currentRun(statement);

        return (savedState(last) == null && last.getOrder().getAllowNonRestoredState())
                || upgrade(statement, UpgradeState.UNDER_WAY)
                        .filter(Upgrade::getAllowNonRestoredState)
                        .isPresent();
    }

    public static Edition currentEdition(Statement statement) {
        return Edition.of(currentRun(statement));
    }

    /** What the statement's next run would compile against. */
    public static Edition wantedEdition(Statement statement) {
        return upgrade(statement, UpgradeState.UNDER_WAY).map(Edition::of).orElse(currentEdition(statement));
    }

    /** Unlike the wanted one, it goes back from a version that has failed or been refused. */
    public static Edition editionOfNextRun(Statement statement) {
        Run last = currentRun(statement);
        boolean failed = last.getEnd() != null && last.getEnd().getOutcome() == RunOutcome.FAILED;
        boolean refused = upgrade(statement, UpgradeState.REFUSED)
                .filter(upgrade -> Edition.of(upgrade).equals(Edition.of(last)))
                .isPresent();
        return upgrade(statement, UpgradeState.UNDER_WAY)
                .map(Edition::of)
                .orElse(failed || refused ? provenEdition(statement) : wantedEdition(statement));
    }

    /** Empty until it has been compiled, for a key run or for the upgrade that is under way. */
    public static Optional<Compilation> compilation(Statement statement, Edition edition) {
        return upgrade(statement, UpgradeState.UNDER_WAY)
                .filter(upgrade -> Edition.of(upgrade).equals(edition))
                .map(Upgrade::getCompilation)
                .or(() -> Lists.reverse(statement.getKeyRuns()).stream()
                        .filter(run -> Edition.of(run).equals(edition))
                        .map(Run::getCompilation)
                        .filter(Objects::nonNull)
                        .findFirst());
    }

    public static Optional<Upgrade> upgrade(Statement statement, UpgradeState state) {
        return Optional.ofNullable(statement.getUpgrade()).filter(upgrade -> upgrade.getState() == state);
    }

    /** One that has been requested or is under way. */
    public static Optional<Upgrade> pendingUpgrade(Statement statement) {
        return upgrade(statement, UpgradeState.REQUESTED).or(() -> upgrade(statement, UpgradeState.UNDER_WAY));
    }

    /** The oldest that is IN_PROGRESS, or DELETING. */
    public static Optional<Savepoint> savepoint(Statement statement, SavepointState state) {
        return statement.getBusySavepoints().stream()
                .filter(savepoint -> savepoint.getState() == state)
                .findFirst();
    }
}
