package dev.millrace.commands.schedule;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.millrace.projections.LogState;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.Statements;
import dev.millrace.schemas.schedule.SavepointRetention;
import dev.millrace.schemas.schedule.SavepointSchedule;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The schedule that holds for an insert: its own, under each field that its environment sets. */
public record InsertSchedule(Statement statement, SavepointSchedule effective) {
    /** Long enough for a restart or a takeover, and shorter than two times can be apart. */
    private static final Duration MOST_LATE = Duration.ofMinutes(4);

    /** Empty unless it is an insert that can still run, and has a cron expression from either. */
    public static Optional<InsertSchedule> of(Statement statement, Catalog latest) {
        if (!Lifecycle.isOpen(statement) || !Lifecycle.mayHaveWritten(statement)) {
            return Optional.empty();
        }
        return Optional.ofNullable(overlaid(statement.getSpec().getSavepointSchedule(), defaultsIn(latest)))
                .filter(effective -> effective.getCronExpression() != null)
                .map(effective -> new InsertSchedule(statement, effective));
    }

    /** Of all of an environment's inserts. */
    public static Stream<InsertSchedule> allIn(Statements statements, Catalog latest) {
        Stream<Statement> candidates = defaultsIn(latest) == null ? statements.scheduled() : statements.open().stream();
        return candidates.flatMap(statement -> of(statement, latest).stream());
    }

    public boolean isPaused() {
        return Boolean.TRUE.equals(effective.getPaused());
    }

    /** Whether a time has come since the last scheduled savepoint began, and one can begin now. */
    public boolean isDue(Instant now) {
        if (isPaused() || !canSave()) {
            return false;
        }
        Instant since = requireNonNullElse(
                statement.getSavepointTrail().getLastScheduledAt(),
                statement.getMetadata().getCreatedAt());
        if (!Boolean.TRUE.equals(effective.getCatchUpOnRestart())) {
            since = Comparators.max(since, now.minus(MOST_LATE));
        }
        Timetable timetable = timetable();
        return timetable.after(since).filter(time -> !time.isAfter(now)).isPresent()
                && timetable.endOfBlackoutAt(now).isEmpty();
    }

    public Optional<Instant> nextAfter(Instant now) {
        return isPaused() ? Optional.empty() : timetable().after(now);
    }

    /** A stopped insert has no new state, and so is never overdue. */
    public boolean isOverdue(Instant now) {
        int hours = requireNonNullElse(effective.getFreshnessThresholdHours(), 0);
        Instant last = requireNonNullElse(
                statement.getSavepointTrail().getLastCompletedAt(),
                statement.getMetadata().getCreatedAt());
        return hours > 0
                && !isPaused()
                && Lifecycle.isLive(statement)
                && last.plus(Duration.ofHours(hours)).isBefore(now);
    }

    /** The scheduled savepoints that retention does not keep and no statement would restore, oldest first. */
    public Stream<Savepoint> expired(LogState log, Instant now) {
        SavepointRetention retention = effective.getRetention();
        if (retention == null || isPaused() || !RetentionSieve.hasRule(retention)) {
            return Stream.empty();
        }
        List<Savepoint> scheduled =
                log.statements(statement.getEnvironment()).savepoints().scheduledOf(statement);
        var restorers = Restorers.in(log, statement);
        return new RetentionSieve(retention, Timetable.zoneOf(effective), now)
                .unkept(scheduled).stream().filter(savepoint -> !restorers.need(savepoint));
    }

    private boolean canSave() {
        return statement.getPhase() == Phase.RUNNING
                && !statement.getSpec().getStopped()
                && !Lifecycle.isRunningInBatchMode(statement)
                && Lifecycle.savepoint(statement, SavepointState.IN_PROGRESS).isEmpty();
    }

    private Timetable timetable() {
        return Timetable.of(effective, Lifecycle.uid(statement));
    }

    private static @Nullable SavepointSchedule defaultsIn(Catalog latest) {
        return latest.environment()
                .map(environment -> environment.getSpec().getSavepointSchedule())
                .orElse(null);
    }

    private static <T extends SpecificRecord> @Nullable T overlaid(@Nullable T under, @Nullable T over) {
        if (under == null || over == null) {
            return over == null ? under : over;
        }
        T merged = SpecificData.getForClass(under.getClass()).deepCopy(under.getSchema(), under);
        for (Schema.Field field : over.getSchema().getFields()) {
            Object value = over.get(field.pos());
            if (value != null) {
                merged.put(
                        field.pos(),
                        value instanceof SpecificRecord part
                                ? overlaid((SpecificRecord) under.get(field.pos()), part)
                                : value);
            }
        }
        return merged;
    }
}
