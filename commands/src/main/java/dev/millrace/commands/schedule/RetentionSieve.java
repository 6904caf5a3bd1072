package dev.millrace.commands.schedule;

import com.google.common.collect.Lists;
import dev.millrace.projections.statement.SavepointNames;
import dev.millrace.schemas.schedule.SavepointRetention;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointState;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules of a retention to a statement's scheduled savepoints. */
record RetentionSieve(SavepointRetention retention, ZoneId zone, Instant now) {
    /** Both are oldest first. The newest that was written always stays, and so does the record of any failure since. */
    List<Savepoint> unkept(List<Savepoint> scheduled) {
        List<Savepoint> written = Lists.reverse(scheduled).stream()
                .filter(savepoint -> savepoint.getState() == SavepointState.COMPLETED)
                .toList();
        if (written.isEmpty()) {
            return List.of();
        }
        Set<String> kept = Stream.of(
                        written.stream().limit(Math.max(1, Objects.requireNonNullElse(retention.getKeepLast(), 0))),
                        written.stream().filter(this::isRecent),
                        lastOfEach(written, retention.getKeepHourly(), time -> time.truncatedTo(ChronoUnit.HOURS)),
                        lastOfEach(written, retention.getKeepDaily(), ZonedDateTime::toLocalDate),
                        lastOfEach(
                                written,
                                retention.getKeepWeekly(),
                                time -> time.toLocalDate().with(DayOfWeek.MONDAY)),
                        lastOfEach(written, retention.getKeepMonthly(), YearMonth::from),
                        lastOfEach(written, retention.getKeepYearly(), ZonedDateTime::getYear))
                .flatMap(Function.identity())
                .map(Savepoint::getName)
                .collect(Collectors.toSet());
        return scheduled.subList(0, scheduled.indexOf(written.get(0))).stream()
                .filter(savepoint -> isExpirable(savepoint) && !kept.contains(savepoint.getName()))
                .toList();
    }

    /** One whose files could not be deleted is left to a person. */
    static boolean isExpirable(Savepoint savepoint) {
        SavepointState state = savepoint.getState();
        return SavepointNames.isScheduled(savepoint)
                && (state == SavepointState.COMPLETED
                        || (state == SavepointState.FAILED && savepoint.getPath() == null));
    }

    /** A count of 0 turns its rule off. */
    static boolean hasRule(SavepointRetention retention) {
        return retention.getSchema().getFields().stream()
                .map(field -> retention.get(field.pos()))
                .anyMatch(value -> value != null && !value.equals(0));
    }

    private boolean isRecent(Savepoint savepoint) {
        String within = retention.getKeepWithin();
        return within != null
                && Duration.between(savepoint.getMetadata().getCreatedAt(), now).compareTo(Duration.parse(within)) <= 0;
    }

    /** A period without a savepoint is not counted, so a long stop uses up none. */
    private Stream<Savepoint> lastOfEach(
            List<Savepoint> newestFirst, @Nullable Integer periods, Function<ZonedDateTime, Object> periodOf) {
        Map<Object, Savepoint> last = new LinkedHashMap<>();
        newestFirst.forEach(savepoint -> last.putIfAbsent(
                periodOf.apply(savepoint.getMetadata().getCreatedAt().atZone(zone)), savepoint));
        return last.values().stream().limit(Objects.requireNonNullElse(periods, 0));
    }
}
