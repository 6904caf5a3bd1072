package dev.millrace.commands.upgrade;

import static dev.millrace.commands.access.Role.DEVELOPER;
import static dev.millrace.commands.request.RequestType.asSent;
import static dev.millrace.schemas.statement.UpgradeState.DONE;
import static dev.millrace.schemas.statement.UpgradeState.REFUSED;
import static dev.millrace.schemas.statement.UpgradeState.REQUESTED;
import static dev.millrace.schemas.statement.UpgradeState.UNDER_WAY;

import dev.millrace.commands.decide.Draft;
import dev.millrace.commands.decide.Refusals;
import dev.millrace.commands.decide.WriteModes;
import dev.millrace.commands.request.RequestType;
import dev.millrace.commands.statement.SessionProperties;
import dev.millrace.commands.statement.StatementAdmission;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.PinnedCatalog;
import dev.millrace.projections.statement.StatementTexts;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.TopicSnapshot;
import dev.millrace.schemas.command.ReportUpgradeCheck;
import dev.millrace.schemas.event.StatementUpdated;
import dev.millrace.schemas.event.UpgradeChanged;
import dev.millrace.schemas.request.UpgradeFunctionUsers;
import dev.millrace.schemas.request.UpgradeStatement;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.schemas.statement.StatementText;
import dev.millrace.schemas.statement.Upgrade;
import dev.millrace.schemas.statement.UpgradeState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moving an insert to a later catalog or other SQL: compiled first, then restored, and done once it has saved state of its own. */
public final class UpgradeRules {
    public static final List<RequestType<?, ?>> REQUESTS = List.of(
            RequestType.of(
                    UpgradeStatement.class, DEVELOPER, StatementAdmission::upgrade, UpgradeRules::upgradeStatement),
            RequestType.of(UpgradeFunctionUsers.class, DEVELOPER, asSent(), UpgradeRules::upgradeUsers),
            RequestType.report(ReportUpgradeCheck.class, UpgradeRules::checked));

    private UpgradeRules() {}

    /** For an upgrade that has been admitted. */
    public static void upgradeStatement(Draft draft, UpgradeStatement upgrade) {
        Statement statement = draft.statements().require(upgrade.getName());
        if (!isUpgradable(statement)) {
            throw Refusals.notPossible(
                    statement, "upgrade", "only an insert that is running or stopped can be. Submit a new statement.");
        }
        if (Lifecycle.isRunningInBatchMode(statement)) {
            throw Refusals.notPossible(statement, "upgrade", Refusals.BATCH_STARTS_OVER);
        }
        StatementText text = StatementTexts.intended(statement);
        if (upgrade.getSql() != null) {
            text = SessionProperties.replaceSql(text, statement.getSpec().getFlinkConfiguration(), upgrade.getSql());
        }
        request(draft, statement, text, upgrade.getParallelism(), upgrade.getAllowNonRestoredState());
    }

    private static void upgradeUsers(Draft draft, UpgradeFunctionUsers upgrade) {
        ObjectRef function = ObjectRefs.function(upgrade.getDatabase(), upgrade.getName());
        WriteModes.present(draft.catalog(), function, false);
        draft.statements().open().stream()
                .filter(statement -> isUpgradable(statement) && !Lifecycle.isRunningInBatchMode(statement))
                .filter(statement ->
                        PinnedCatalog.outdated(statement, draft.history()).contains(function))
                .forEach(statement -> request(draft, statement, StatementTexts.intended(statement), null, false));
    }

    private static void checked(Draft draft, ReportUpgradeCheck check) {
        Statement statement = draft.statements().byUid(check.getUid()).orElseThrow(Refusals::stale);
        Upgrade upgrade = Lifecycle.upgrade(statement, REQUESTED)
                .filter(requested ->
                        Edition.of(requested).equals(new Edition(check.getToRevision(), check.getToEdition())))
                .orElseThrow(Refusals::stale);
        if (check.getFailure() != null) {
            Upgrade refused = Upgrade.newBuilder(upgrade)
                    .setMisfit(check.getMisfit())
                    .setError(check.getError())
                    .build();
            move(draft, statement, refused, REFUSED, check.getFailure() + " The old version carries on.");
        } else if (takesNothingNew(statement, upgrade, check)) {
            move(
                    draft,
                    rescale(draft, statement, upgrade.getParallelism()),
                    upgrade,
                    DONE,
                    "It has the present catalog and topics already.");
        } else if (Lifecycle.isRunningInBatchMode(statement)) {
            move(draft, statement, upgrade, REFUSED, "It was resumed meanwhile, and " + Refusals.BATCH_STARTS_OVER);
        } else {
            Upgrade compiled = Upgrade.newBuilder(upgrade)
                    .setCompilation(check.getCompilation())
                    .build();
            String next = Lifecycle.isLive(statement) ? "is taking over the state." : "will run once it is resumed.";
            move(
                    draft,
                    rescale(draft, statement, upgrade.getParallelism()),
                    compiled,
                    UNDER_WAY,
                    "The new version compiles, and " + next + dropping(check.getCompilation()));
        }
    }

    /** For a statement that is being resumed. */
    public static Statement refuseIfWithdrawn(Draft draft, Statement statement) {
        return PinnedCatalog.withdrawal(statement, draft.history())
                .map(refused -> draft.emit(statement, new UpgradeChanged(refused)))
                .orElse(statement);
    }

    public static Statement confirmIfProven(Draft draft, Statement statement) {
        return Lifecycle.upgrade(statement, UNDER_WAY)
                .filter(upgrade -> Edition.of(upgrade).equals(Lifecycle.currentEdition(statement)))
                .filter(upgrade -> Lifecycle.hasProvenItself(statement))
                .map(upgrade -> move(
                        draft,
                        statement,
                        upgrade,
                        DONE,
                        "The new version has taken over." + dropping(upgrade.getCompilation())))
                .orElse(statement);
    }

    /** An upgrade to a still later revision, asked for meanwhile, stands. */
    public static Statement rollBack(Draft draft, Statement statement, String why) {

        return Lifecycle.upgrade(statement, UNDER_WAY)
                .filter(upgrade -> Edition.of(upgrade).equals(Lifecycle.currentEdition(statement)))
                .map(upgrade -> move(
                        draft,
                        rescale(draft, statement, parallelismBefore(statement, upgrade)),
                        upgrade,
                        REFUSED,
                        why + " The old version carries on from where it was."))
                .orElse(statement);
    }

    public static void abandon(Draft draft, Statement statement) {
        Lifecycle.pendingUpgrade(statement)
                .ifPresent(upgrade -> move(draft, statement, upgrade, REFUSED, "The statement ended first."));
    }

    private static boolean isUpgradable(Statement statement) {
        return Lifecycle.isOpen(statement)
                && statement.getPhase() != Phase.DELETING
                && Lifecycle.executesAs(statement, Execution.INSERT);
    }

    /** Only the compiler can tell whether a topic has changed, so a statement that uses one is always checked. */
    private static void request(
            Draft draft, Statement statement, StatementText text, @Nullable Integer parallelism, boolean mayDrop) {
        long latest = draft.catalog().revision();
        Edition wanted = Lifecycle.wantedEdition(statement);
        boolean usesTopics = !topicsOf(statement, wanted).isEmpty();
        boolean rewritten =
                !text.equals(StatementTexts.of(statement, wanted)) || !text.equals(StatementTexts.intended(statement));
        // An earlier refusal must not pass for the answer to this request.
        boolean refused = Lifecycle.upgrade(statement, REFUSED).isPresent();
        if (wanted.revision() == latest && !usesTopics && !rewritten && !refused) {
            rescale(draft, statement, parallelism);
            return;
        }
        Upgrade last = statement.getUpgrade();
        // No two texts may share an edition, not even with one that was refused.
        boolean afresh = usesTopics || rewritten || (last != null && !text.equals(StatementTexts.of(statement, last)));
        Optional<Integer> pending = Lifecycle.upgrade(statement, REQUESTED).map(Upgrade::getParallelism);
        draft.emit(
                statement,
                new UpgradeChanged(Upgrade.newBuilder()
                        .setState(REQUESTED)
                        .setFromRevision(Lifecycle.currentEdition(statement).revision())
                        .setToRevision(latest)
                        .setToEdition((last == null ? 0 : last.getToEdition()) + (afresh ? 1 : 0))
                        .setDetail("Compiling the new version.")
                        .setAllowNonRestoredState(mayDrop)
                        .setText(text.equals(StatementTexts.submitted(statement)) ? null : text)
                        .setParallelism(parallelism == null ? pending.orElse(null) : parallelism)
                        .build()));
    }

    /** Null leaves the parallelism as it is. */
    public static Statement rescale(Draft draft, Statement statement, @Nullable Integer parallelism) {
        if (parallelism == null || parallelism == statement.getSpec().getParallelism()) {
            return statement;
        }
        Metadata metadata = statement.getMetadata();
        StatementSpec spec = StatementSpec.newBuilder(statement.getSpec())
                .setParallelism(parallelism)
                .build();
        return draft.emit(
                statement,
                new StatementUpdated(
                        metadata.getLabels(), metadata.getAnnotations(), spec, statement.getRedeployFrom()));
    }

    /** Null unless it was this upgrade that set the present parallelism. */
    private static @Nullable Integer parallelismBefore(Statement statement, Upgrade upgrade) {
        return Lifecycle.fallbackParallelism(statement)
                .filter(proven -> Objects.equals(
                        upgrade.getParallelism(), statement.getSpec().getParallelism()))
                .orElse(null);
    }

    private static boolean takesNothingNew(Statement statement, Upgrade upgrade, ReportUpgradeCheck check) {
        Edition current = Lifecycle.currentEdition(statement);
        Compilation fresh = check.getCompilation();
        return current.revision() == check.getToRevision()
                && !Lifecycle.isOnProbation(statement)
                && StatementTexts.of(statement, upgrade).equals(StatementTexts.of(statement, current))
                && fresh != null
                && fresh.getTopics().equals(topicsOf(statement, current));
    }

    private static List<TopicSnapshot> topicsOf(Statement statement, Edition edition) {
        return Lifecycle.compilation(statement, edition)
                .map(Compilation::getTopics)
                .orElse(List.of());
    }

    private static String dropping(@Nullable Compilation compilation) {
        return compilation == null || compilation.getDroppedState().isEmpty()
                ? ""
                : " It does without the state of %s.".formatted(String.join(", ", compilation.getDroppedState()));
    }

    private static Statement move(
            Draft draft, Statement statement, Upgrade upgrade, UpgradeState state, String detail) {
        return draft.emit(
                statement,
                new UpgradeChanged(Upgrade.newBuilder(upgrade)
                        .setState(state)
                        .setDetail(detail)
                        .build()));
    }
}
