package dev.millrace.compiler.schedule;

import dev.millrace.calls.Loops;
import dev.millrace.commands.schedule.InsertSchedule;
import dev.millrace.projections.LogState;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.command.ExpireSavepoints;
import dev.millrace.schemas.command.FireSchedule;
import dev.millrace.schemas.schedule.SavepointSchedule;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the decider of savepoints that are due or have expired. What it remembers only spares it work and log lines. */
public final class ScheduleTimer {
    public static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(ScheduleTimer.class);

    /** Savepoints also expire by age, and when a statement that named them goes. */
    private static final Duration SIFTING_INTERVAL = Duration.ofMinutes(10);

    /** Those that are being deleted are in the statement's record, which has to stay small. */
    private static final int EXPIRED_AT_ONCE = 10;

    /** Sifting reads all of a statement's scheduled savepoints, so it is done only when this changes. */
    private record Sifted(
            SavepointSchedule schedule, @Nullable Instant lastCompleted, long interval) {}

    private final LogState log;
    private final Predicate<String> owned;
    private final BiConsumer<String, SpecificRecord> decider;
    private final Map<String, Sifted> sifted = new HashMap<>();
    private final Set<String> overdue = new HashSet<>();

    /** {@code decider} gets the environment and the command. */
    public ScheduleTimer(LogState log, Predicate<String> owned, BiConsumer<String, SpecificRecord> decider) {
        this.log = log;
        this.owned = owned;
        this.decider = decider;
    }

    public void tick(Instant now) {
        Map<String, InsertSchedule> byUid = log.environmentNames().stream()
                .filter(environment ->
                        owned.test(environment) && log.halt(environment).isEmpty())
                .flatMap(environment -> InsertSchedule.allIn(log.statements(environment), log.catalog(environment)))
                .collect(Collectors.toMap(schedule -> Lifecycle.uid(schedule.statement()), schedule -> schedule));
        sifted.keySet().retainAll(byUid.keySet());
        overdue.retainAll(byUid.keySet());
        byUid.forEach((uid, schedule) -> Loops.surviving(
                        "Keeping the savepoint schedule of " + uid, () -> keep(uid, schedule, now))
                .run());
    }

    private void keep(String uid, InsertSchedule schedule, Instant now) {
        Statement statement = schedule.statement();
        if (schedule.isDue(now)) {
            decider.accept(statement.getEnvironment(), new FireSchedule(uid));
        } else if (statement.getBusySavepoints().isEmpty()) {
            sift(uid, schedule, now);
        }
        if (!schedule.isOverdue(now)) {
            overdue.remove(uid);
        } else if (overdue.add(uid)) {
            LOG.warn(
                    "Statement '{}' of environment '{}' has had no savepoint for over {} h. See its status.savepointSchedule.",
                    statement.getName(),
                    statement.getEnvironment(),
                    schedule.effective().getFreshnessThresholdHours());
        }
    }

    private void sift(String uid, InsertSchedule schedule, Instant now) {
        Statement statement = schedule.statement();
        var present = new Sifted(
                schedule.effective(),
                statement.getSavepointTrail().getLastCompletedAt(),
                now.getEpochSecond() / SIFTING_INTERVAL.toSeconds());
        if (present.equals(sifted.get(uid))) {
            return;
        }
        List<String> names = schedule.expired(log, now)
                .limit(EXPIRED_AT_ONCE)
                .map(Savepoint::getName)
                .toList();
        if (names.isEmpty()) {
            sifted.put(uid, present);
        } else {
            decider.accept(
                    statement.getEnvironment(),
                    new ExpireSavepoints(uid, names, statement.getEventCount(), schedule.effective()));
        }
    }
}
