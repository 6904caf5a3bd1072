package dev.millrace.bench.measure;

import java.util.Locale;

/** What a figure counts, and so which way is better. */
public enum Unit {
    MILLISECONDS,
    PER_SECOND;

    /** How many times better the first figure is than the second. */
    double advantage(double ours, double theirs) {
        return this == MILLISECONDS ? theirs / ours : ours / theirs;
    }

    /** The median, and the figure that only one sample in twenty is worse than. */
    String describe(Samples samples) {
        return this == MILLISECONDS
                ? "%s / %s ms".formatted(number(samples.percentile(50)), number(samples.percentile(95)))
                : "%s / %s per s".formatted(number(samples.percentile(50)), number(samples.percentile(5)));
    }

    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String ratio(double value) {
        return String.format(Locale.ROOT, "%.2fx", value);
    }

    public static String number(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
    }
}
