package dev.millrace.commands.project;

import static java.util.stream.Collectors.joining;

import dev.millrace.commands.admission.TrialCopy;
import dev.millrace.commands.schedule.ScheduleAdmission;
import dev.millrace.commands.statement.SessionProperties;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.statement.Edition;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.PinnedCatalog;
import dev.millrace.projections.statement.StatementTexts;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.request.ProjectFile;
import dev.millrace.schemas.schedule.SavepointSchedule;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.schemas.statement.Upgrade;
import dev.millrace.secrets.Masker;
import dev.millrace.sql.SqlStatement;
import dev.millrace.sql.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a statement differs from its file. It is taken as it will be once any upgrade that is under way has ended.
 *
 * @param sql the file's, if that differs in more than spacing and comments
 * @param objects names what it uses that has changed; empty if nothing has
 * @param parallelism the project's, if that differs
 * @param schedule the project's savepoint schedule, if that differs
 * @param fixedSetting says which setting differs that no upgrade can change, and what to do
 */
record InsertDrift(
        @Nullable String sql,
        String objects,
        @Nullable Integer parallelism,
        @Nullable SavepointSchedule schedule,
        Optional<String> fixedSetting) {
    /** {@code catalogChanges} decides for a version that has not been compiled, and so may use anything. */
    static InsertDrift of(TrialCopy trial, Statement statement, ProjectFile file, String sql, boolean catalogChanges) {
        String stored = StatementTexts.intended(statement).getSql();
        List<String> words = wordsOf(sql);
        boolean sameSql = words.equals(wordsOf(Masker.mask(stored)))
                || words.equals(
                        wordsOf(trial.secrets().revealer(trial.environment()).reveal(stored)));
        Optional<Upgrade> upgrade = Lifecycle.pendingUpgrade(statement);
        boolean compiled = upgrade.isPresent()
                ? upgrade.get().getCompilation() != null
                : Lifecycle.compilation(statement).isPresent();
        String objects =
                compiled ? changedObjects(statement, trial.draft().history()) : catalogChanges ? "the catalog" : "";
        int parallelism =
                upgrade.map(Upgrade::getParallelism).orElse(statement.getSpec().getParallelism());
        return new InsertDrift(
                sameSql ? null : sql,
                objects,
                Objects.equals(file.getParallelism(), parallelism) ? null : file.getParallelism(),
                changedSchedule(statement, file),
                fixedSetting(trial, statement, file));
    }

    static String changedObjects(Statement statement, History history) {
        return Lifecycle.pendingUpgrade(statement)
                .map(upgrade -> new PinnedCatalog(Edition.of(upgrade), Optional.ofNullable(upgrade.getCompilation()))
                        .changedIn(history))
                .orElseGet(() -> PinnedCatalog.outdated(statement, history))
                .stream()
                .map(ObjectRefs::describe)
                .collect(joining(", "));
    }

    static List<String> wordsOf(String sql) {
        return SqlStatement.split(sql.replace("\r\n", "\n")).stream()
                .flatMap(statement -> statement.tokens().stream())
                .map(SqlToken::text)
                .toList();
    }

    boolean isNone() {
        return !needsUpgrade() && parallelism == null && schedule == null && fixedSetting.isEmpty();
    }

    boolean needsUpgrade() {
        return sql != null || !objects.isEmpty();
    }

    String describe() {
        List<String> causes = new ArrayList<>();
        if (sql != null) {
            causes.add("Its SQL changes.");
        }
        if (!objects.isEmpty()) {
            causes.add("It takes the changes to %s.".formatted(objects));
        }
        if (parallelism != null) {
            causes.add("Its parallelism becomes %d.".formatted(parallelism));
        }
        if (schedule != null) {
            causes.add("Its savepoint schedule changes.");
        }
        return String.join(" ", causes);
    }

    private static @Nullable SavepointSchedule changedSchedule(Statement statement, ProjectFile file) {
        SavepointSchedule given = file.getSavepointSchedule();
        return Objects.equals(
                        ScheduleAdmission.checked(given), statement.getSpec().getSavepointSchedule())
                ? null
                : given;
    }

    private static Optional<String> fixedSetting(TrialCopy trial, Statement statement, ProjectFile file) {
        StatementSpec spec = statement.getSpec();
        String pool = file.getComputePoolName();
        if (pool != null && !pool.equals(spec.getComputePoolName())) {
            return Optional.of(
                    "It runs on %s, and a statement cannot change its pool. Stop it, and start a new one on the other pool from its savepoint."
                            .formatted(
                                    spec.getComputePoolName().isEmpty()
                                            ? "the local cluster"
                                            : "pool '" + spec.getComputePoolName() + "'"));
        }
        Map<String, String> configuration = sealedAs(trial, file.getFlinkConfiguration(), spec.getFlinkConfiguration());
        Map<String, String> properties = sealedAs(trial, file.getProperties(), spec.getProperties());
        boolean same = configuration.equals(spec.getFlinkConfiguration())
                && (properties.equals(spec.getProperties())
                        || SessionProperties.gather(properties, configuration, spec.getSql())
                                .equals(spec.getProperties()));
        return same
                ? Optional.empty()
                : Optional.of(
                        "Its properties or its configuration differ from the project's, and an upgrade keeps those. Leave them as they were, and put a SET line in its file.");
    }

    private static Map<String, String> sealedAs(
            TrialCopy trial, @Nullable Map<String, String> given, Map<String, String> stored) {
        return given == null ? stored : trial.secrets().seal(trial.environment(), given, stored);
    }
}
