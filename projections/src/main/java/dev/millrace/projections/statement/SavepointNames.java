package dev.millrace.projections.statement;

import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Savepoint;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The names of the savepoints that Millrace takes by itself. Those that users give cannot hold a tilde. */
public final class SavepointNames {
    static final String SCHEDULED = "scheduled~";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private SavepointNames() {}

    public static String ofStop(Run run) {
        return "stop~" + run.getOrder().getAttempt();
    }

    public static String scheduledAt(Instant time) {
        return SCHEDULED + TIME.format(time);
    }

    public static boolean isScheduled(Savepoint savepoint) {
        return savepoint.getName().startsWith(SCHEDULED);
    }
}
