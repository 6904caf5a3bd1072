package dev.millrace.engine.meter;

/**
 * What a task can count, and of what subject. A job on a session cluster outlives the release that started it, so a
 * constant keeps its name and its subject.
 */
public enum Figure {
    // Of a function's name, its class and its operator's id.
    CALLS(Kind.WORK),
    CALL_ERRORS(Kind.WORK),
    NULL_RESULTS(Kind.WORK),
    CALL_NANOS(Kind.WORK),
    SKIPPED_CALLS(Kind.ROWS),
    CALL_RUNNING_SINCE_MILLIS(Kind.STATE),
    // Of the same, and then the bucket's number or the counter's name.
    TIMED_CALLS(Kind.WORK),
    OWN_COUNTER(Kind.WORK),

    // Of a table's name.
    SKIPPED_RECORDS(Kind.ROWS),

    // Of an operator's id.
    RECORDS_IN(Kind.ROWS),
    RECORDS_OUT(Kind.ROWS),
    LATE_ROWS(Kind.ROWS),
    WATERMARK(Kind.STATE),
    IDLE_WATERMARK(Kind.STATE),
    STATE_ON_DISK_SINCE_MILLIS(Kind.STATE),

    // Of a task's id.
    BUSY_MILLIS(Kind.WORK),
    BACK_PRESSURED_MILLIS(Kind.WORK),
    PARALLELISM(Kind.STATE),

    // Of a source operator's id, a topic and a partition's number.
    NEXT_OFFSET(Kind.POSITION),
    STOP_OFFSET(Kind.POSITION),
    LAST_EVENT_MILLIS(Kind.POSITION),
    SILENT_SINCE_MILLIS(Kind.POSITION),
    LAG_RECORDS(Kind.STATE),
    LAG_MILLIS(Kind.STATE),

    // Of the job, which needs no subject.
    CHECKPOINT_COMPLETED_MILLIS(Kind.STATE),
    CHECKPOINT_DURATION_MILLIS(Kind.STATE),
    CHECKPOINT_BYTES(Kind.STATE),
    STATE_BYTES(Kind.STATE),
    CHECKPOINT_INTERVAL_MILLIS(Kind.STATE);

    /** The next offset of a partition that a bounded source has finished. */
    public static final long READ_TO_ITS_END = Long.MAX_VALUE;

    /** What a restart of the task does to a figure. */
    enum Kind {
        /** It goes on counting, so work that is done again counts again. */
        WORK,
        /** It goes back to the checkpoint, so a row that is read again counts once. */
        ROWS,
        /** It is replaced. */
        STATE,
        /** It stands until the new attempt has one of its own. */
        POSITION;

        boolean addsUp() {
            return this == WORK || this == ROWS;
        }
    }

    final Kind kind;

    Figure(Kind kind) {
        this.kind = kind;
    }
}
