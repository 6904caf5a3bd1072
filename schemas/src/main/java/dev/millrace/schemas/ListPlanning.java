package dev.millrace.schemas;

import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.StatementSpec;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The setting that says from how many values on Millrace plans an IN list itself. */
public final class ListPlanning {
    public static final String KEY = "millrace.long-list-size";

    /** The size that leaves every list to Flink. */
    public static final int NEVER = Integer.MAX_VALUE;

    private ListPlanning() {}

    /** The spec for taking over an earlier run's state. Flink draws conclusions from a list that it plans, and these can shape the state. */
    public static StatementSpec asIn(@Nullable Compilation earlier, StatementSpec spec) {
        if (earlier == null || earlier.getShortensLists()) {
            return spec;
        }
        Map<String, String> configuration = new HashMap<>(spec.getFlinkConfiguration());
        configuration.putIfAbsent(KEY, String.valueOf(NEVER));
        return StatementSpec.newBuilder(spec)
                .setFlinkConfiguration(configuration)
                .build();
    }
}
