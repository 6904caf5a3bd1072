package dev.millrace.commands.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.projections.statement.SavepointNames;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.schedule.SavepointRetention;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointFormat;
import dev.millrace.schemas.statement.SavepointSpec;
import dev.millrace.schemas.statement.SavepointState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionSieveTest {
    private static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");
    private static final Instant NOW =
            LocalDateTime.parse("2030-01-08T13:00").atZone(TOKYO).toInstant();

    /** At 00:00 and 12:00 in Tokyo, for 20 days up to a Tuesday. */
    private static final List<Savepoint> ALL = IntStream.range(0, 40)
            .mapToObj(i -> writtenAt(NOW.minus(Duration.ofHours(1 + 12L * (39 - i)))))
            .toList();

    @ParameterizedTest
    @CsvSource({
        "keepLast,    3,     01-07T12 01-08T00 01-08T12",
        "keepWithin,  PT13H, 01-08T00 01-08T12",
        "keepWithin,  PT1M,  01-08T12",
        "keepHourly,  2,     01-08T00 01-08T12",
        "keepDaily,   3,     01-06T12 01-07T12 01-08T12",
        "keepWeekly,  3,     12-30T12 01-06T12 01-08T12",
        "keepMonthly, 9,     12-31T12 01-08T12",
        "keepYearly,  2,     12-31T12 01-08T12"
    })
    void aRuleKeepsThese(String rule, String value, String kept) {
        var retention = new SavepointRetention();
        retention.put(rule, value.startsWith("P") ? value : Integer.valueOf(value));

        assertThat(keptBy(retention)).isEqualTo(kept);
    }

    @Test
    void whatAnyRuleKeepsStays() {
        assertThat(keptBy(new SavepointRetention(2, null, null, 0, null, 2, null)))
                .isEqualTo("12-31T12 01-08T00 01-08T12");
    }

    private static String keptBy(SavepointRetention retention) {
        List<Savepoint> unkept = new RetentionSieve(retention, TOKYO, NOW).unkept(ALL);
        return ALL.stream()
                .filter(savepoint -> !unkept.contains(savepoint))
                .map(savepoint -> savepoint
                        .getMetadata()
                        .getCreatedAt()
                        .atZone(TOKYO)
                        .toString()
                        .substring(5, 13))
                .collect(Collectors.joining(" "));
    }

    private static Savepoint writtenAt(Instant time) {
        return new Savepoint(
                SavepointNames.scheduledAt(time),
                new Metadata("uid", time, time, Map.of(), Map.of()),
                new SavepointSpec(null, SavepointFormat.CANONICAL, 0),
                SavepointState.COMPLETED,
                "path",
                null);
    }
}
