package dev.millrace.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.bench.measure.Rounds.Result;
import dev.millrace.cli.output.TextTable;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the results as Markdown. Each is also told as progress, so that an interrupted run loses none. */
public final class Measurements {
    private static final List<String> VERSUS = List.of(
            "Case, p50 / p95", "Millrace", "Gateway", "Gateway, tuned", "vs default", "vs tuned", "Samples", "Warm-up");
    private static final List<String> ALONE =
            List.of("Case, p50 / p95", "Millrace", "Baseline", "The baseline is", "Cost ratio", "Samples");
    private static final String NOT_RUN = "-";

    private final Map<List<String>, TextTable> tables = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;

    public static void progress(String text) {
        Duration up = Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        System.err.printf("%2d:%02d %s%n", up.toMinutes(), up.toSecondsPart(), text);
    }

    /** The samples are of Millrace, of the default Gateway unless it did not run, and of the tuned one. */
    public void versus(String title, Result result) {
        List<Samples> all = result.samples();
        Unit unit = result.unit();
        Samples ours = all.get(0);
        Samples tuned = all.get(all.size() - 1);
        boolean hasDefault = all.size() > 2;
        row(
                VERSUS,
                List.of(
                        title,
                        unit.describe(ours),
                        hasDefault ? unit.describe(all.get(1)) : NOT_RUN,
                        unit.describe(tuned),
                        hasDefault ? advantage(unit, ours, all.get(1)) : NOT_RUN,
                        advantage(unit, ours, tuned),
                        String.valueOf(ours.count()),
                        String.valueOf(result.warmRounds())));
    }

    /** The samples are of Millrace and of the baseline. */
    public void alone(String title, String baseline, Result result) {
        Samples ours = result.samples().get(0);
        Samples base = result.samples().get(1);
        Unit unit = result.unit();
        row(
                ALONE,
                List.of(
                        title,
                        unit.describe(ours),
                        unit.describe(base),
                        baseline,
                        advantage(unit, base, ours),
                        String.valueOf(ours.count())));
    }

    /** Rows with the same header make one table. */
    public void row(List<String> header, List<String> cells) {
        progress(String.join(" | ", cells));
        tables.computeIfAbsent(header, TextTable::new).add(cells);
    }

    public void note(String text) {
        progress(text);
        notes.add(text);
    }

    public void failure(String text) {
        failed = true;
        note("**" + text + "**");
    }

    public boolean failed() {
        return failed;
    }

    public String markdown(Effort effort) {
        var machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        var text = new StringBuilder("%d cores (%s), %d GB, %s, Java %s. Effort: %s.\n\n"
                .formatted(
                        machine.getAvailableProcessors(),
                        machine.getArch(),
                        Math.round(machine.getTotalMemorySize() / (double) (1 << 30)),
                        machine.getName(),
                        System.getProperty("java.version"),
                        effort.name()));
        tables.values().forEach(table -> text.append(table).append('\n'));
        notes.forEach(note -> text.append("- ").append(note).append('\n'));
        return text.toString();
    }

    private static String advantage(Unit unit, Samples first, Samples second) {
        return Unit.ratio(unit.advantage(first.percentile(50), second.percentile(50)));
    }
}
