package dev.millrace.bench;

import dev.millrace.bench.alone.CatalogCommands;
import dev.millrace.bench.alone.Changes;
import dev.millrace.bench.alone.DirectCommands;
import dev.millrace.bench.alone.Growth;
import dev.millrace.bench.alone.Idle;
import dev.millrace.bench.alone.LargeState;
import dev.millrace.bench.alone.LargeUpload;
import dev.millrace.bench.alone.LongHistory;
import dev.millrace.bench.alone.ManyTopics;
import dev.millrace.bench.alone.MeasuringCost;
import dev.millrace.bench.alone.Scale;
import dev.millrace.bench.alone.Soak;
import dev.millrace.bench.jobs.JobChoice;
import dev.millrace.bench.jobs.RunningJobs;
import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.rig.Workspace;
import dev.millrace.bench.versus.ColdStart;
import dev.millrace.bench.versus.Queries;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench/run",
        description = "Measures Millrace, beside Flink's SQL Gateway and alone. The report goes to standard output.")
public final class Bench implements Callable<Integer> {
    @Parameters(
            paramLabel = "CASE",
            description =
                    "Any of: ${COMPLETION-CANDIDATES}. Default: all but scale, topics, measuring, changes, large-state, growth and soak.")
    List<Case> chosen = new ArrayList<>();

    @Option(names = "--warm-limit", description = "The cap on the first warm-up. Default: PT6M.")
    @Nullable
    Duration warmLimit;

    @Option(names = "--baseline", description = "For measuring: the launcher that bench/unmeasured prints.")
    @Nullable
    Path baseline;

    @Mixin
    JobChoice jobs = new JobChoice();

    @Option(names = "--short", description = "Full-sized input, but little warm-up and few samples.")
    boolean brief;

    @Option(names = "--smoke", description = "Tiny input, only to see that the cases run.")
    boolean smoke;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final Measurements report = new Measurements();
    private @Nullable Queries queries;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Effort preset = smoke ? Effort.SMOKE : brief ? Effort.SHORT : Effort.FULL;
        Effort effort = warmLimit == null ? preset : preset.withFirstWarmLimit(warmLimit);
        Set<Case> cases = chosen.isEmpty() ? EnumSet.range(Case.FIRST_ROW, Case.IDLE) : EnumSet.copyOf(chosen);
        Workspace workspace = Workspace.create();
        for (Case next : cases) {
            Measurements.progress(next.toString());
            try {
                run(next, workspace, effort);
            } catch (Exception e) {
                report.failure("%s failed: %s".formatted(next, e));
                stopQueries();
            }
        }
        stopQueries();
        System.out.print(report.markdown(effort));
        if (report.failed()) {
            Measurements.progress("The logs are kept in " + workspace.root());
            return 1;
        }
        workspace.delete();
        return 0;
    }

    private void run(Case next, Workspace workspace, Effort effort) throws Exception {
        if (!next.isQuery()) {
            stopQueries();
        }
        switch (next) {
            case FIRST_ROW -> queries(workspace, effort).firstRow();
            case NEW_SQL -> queries(workspace, effort).newSql();
            case REPEATED_SQL -> queries(workspace, effort).repeatedSql();
            case CLIENTS -> queries(workspace, effort).clients();
            case NEW_VERSION -> queries(workspace, effort).newVersion();
            case MANY_ROWS -> queries(workspace, effort).manyRows();
            case LARGE_JAR -> queries(workspace, effort).largeJar();
            case SHAPES -> queries(workspace, effort).shapes();
            case COLD_START -> ColdStart.measure(workspace, effort, report);
            case JOBS -> RunningJobs.measure(workspace, effort, report, jobs);
            case COMMANDS -> CatalogCommands.measure(workspace, effort, report);
            case DIRECT_COMMANDS -> DirectCommands.measure(workspace, effort, report);
            case REPLAY -> LongHistory.replay(workspace, effort, report);
            case OLD_REVISION -> LongHistory.oldRevision(workspace, effort, report);
            case UPLOAD -> LargeUpload.measure(workspace, effort, report);
            case IDLE -> Idle.measure(workspace, effort, report);
            case SCALE -> Scale.measure(workspace, effort, report);
            case TOPICS -> ManyTopics.measure(workspace, effort, report);
            case MEASURING -> MeasuringCost.measure(workspace, effort, report, baseline);
            case CHANGES -> Changes.measure(workspace, effort, report);
            case LARGE_STATE -> LargeState.measure(workspace, effort, report);
            case GROWTH -> Growth.measure(workspace, effort, report);
            case SOAK -> Soak.measure(workspace, effort, report);
        }
    }

    private Queries queries(Workspace workspace, Effort effort) throws Exception {
        if (queries == null) {
            queries = new Queries(workspace, effort, report);
            queries.start();
        }
        return queries;
    }

    private void stopQueries() {
        if (queries != null) {
            queries.close();
            queries = null;
        }
    }
}
