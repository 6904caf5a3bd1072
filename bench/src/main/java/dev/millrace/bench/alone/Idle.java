package dev.millrace.bench.alone;

import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Report;
import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.measure.Unit;
import dev.millrace.bench.rig.Answer;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import java.util.List;

/** What all processes together use once a server has answered a query and been left alone. */
public final class Idle {
    private static final int SETTLE_MILLIS = 30_000;
    private static final int WATCH_MILLIS = 30_000;

    private Idle() {}

    public static void measure(Workspace workspace, Effort effort, Report report) throws Exception {
        try (var millrace = new Millrace(workspace)) {
            millrace.start();
            Answer.to(millrace.open(Workload.small(workspace)), Workload.query(0));
            Thread.sleep(effort.size(SETTLE_MILLIS));
            List<Usage> processes =
                    millrace.processes().stream().map(Usage::new).toList();
            long before = cpuMillis(processes);
            double watched = Trial.millis(() -> Thread.sleep(effort.size(WATCH_MILLIS)));
            double percent = 100 * (cpuMillis(processes) - before) / watched;
            long megabytes = 0;
            for (Usage process : processes) {
                megabytes += process.residentMegabytes();
            }
            report.note("Idle, its %d processes together use %s%% of one core and %s MB of resident memory."
                    .formatted(processes.size(), Unit.number(percent), Unit.count(megabytes)));
        }
    }

    private static long cpuMillis(List<Usage> processes) {
        return processes.stream()
                .mapToLong(process -> process.cpuTime().toMillis())
                .sum();
    }
}
