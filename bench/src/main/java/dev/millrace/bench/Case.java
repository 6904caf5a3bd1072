package dev.millrace.bench;

import java.util.Locale;

/** In the order in which they run. */
enum Case {
    FIRST_ROW,
    NEW_SQL,
    REPEATED_SQL,
    CLIENTS,
    NEW_VERSION,
    MANY_ROWS,
    LARGE_JAR,
    SHAPES,
    COLD_START,
    JOBS,
    COMMANDS,
    DIRECT_COMMANDS,
    REPLAY,
    OLD_REVISION,
    UPLOAD,
    IDLE,
    SCALE,
    TOPICS,
    MEASURING,
    CHANGES,
    LARGE_STATE,
    GROWTH,
    SOAK;

    /** These come first and share one warm set of contenders. The others have the machine to themselves. */
    boolean isQuery() {
        return compareTo(COLD_START) < 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
