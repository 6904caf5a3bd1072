package dev.millrace.schemas;

/** The setting that says from how many values on Millrace plans an IN list itself. */
public final class ListPlanning {
    public static final String KEY = "millrace.long-list-size";

    /** The size that leaves every list to Flink. */
    public static final int NEVER = Integer.MAX_VALUE;

    private ListPlanning() {}
}
