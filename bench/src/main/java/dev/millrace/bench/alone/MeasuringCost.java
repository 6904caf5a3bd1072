package dev.millrace.bench.alone;

import dev.millrace.bench.jobs.CopyJob;
import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.measure.Rounds;
import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.measure.Unit;
import dev.millrace.bench.rig.Answer;
import dev.millrace.bench.rig.FunctionJars;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What all measuring of jobs costs. It cannot be switched off, so the baseline is a build from which it has been cut. */
public final class MeasuringCost {
    private static final String SAME = """
            public class Same extends ScalarFunction { public Integer eval(Integer id) { return id; } }""";

    private MeasuringCost() {}

    public static void measure(Workspace workspace, Effort effort, Measurements report, @Nullable Path baseline)
            throws Exception {
        if (baseline == null) {
            throw new IllegalArgumentException("Give --baseline the launcher that bench/unmeasured prints.");
        }
        int last = effort.size(2_000_000);
        var small = Workload.small(workspace);
        var large = new Workload(
                Workload.users(workspace, last + 1),
                FunctionJars.version(workspace, 0, SAME),
                List.of("Same", "Nanos"));
        try (var copy = new CopyJob(workspace);
                var ours = new Millrace(workspace);
                var theirs = new Millrace(workspace, baseline.toAbsolutePath())) {
            ours.start();
            theirs.start();
            String topicTable = IdsTopic.fill(copy.create(IdsTopic.NAME), last, true);
            List<Millrace> both = List.of(ours, theirs);

            List<Trial> firstRows = both.stream()
                    .map(server -> server.open(small))
                    .<Trial>map(session ->
                            round -> Answer.to(session, Workload.query(round)).firstRow())
                    .toList();
            Rounds.warm(firstRows, Unit.MILLISECONDS, effort.firstWarmLimit());
            report.alone("New SQL, first row", "unmeasured", Rounds.measure(firstRows, Unit.MILLISECONDS, effort));

            List<Millrace.Environment> sessions =
                    both.stream().map(server -> server.open(large)).toList();
            sessions.forEach(session -> session.execute(topicTable));
            Effort longer = effort.withSampleLimit(effort.sampleLimit().multipliedBy(3));
            List<Trial> copies = IntStream.range(0, both.size())
                    .mapToObj(i -> copy.from(IdsTopic.NAME, last + 1, both.get(i), sessions.get(i)))
                    .toList();
            for (String table : List.of("users", IdsTopic.NAME)) {
                List<Trial> trials = sessions.stream()
                        .map(session -> Answer.recordsPerSecond(
                                session,
                                "SELECT id, nanos(id) FROM %s WHERE same(id) IN (0, %d)".formatted(table, last),
                                last))
                        .toList();
                report.alone(
                        "A query that reads a " + (table.equals(IdsTopic.NAME) ? "topic" : "file"),
                        "unmeasured",
                        Rounds.measure(trials, Unit.PER_SECOND, longer));
            }
            report.alone(
                    "An insert from topic to topic",
                    "unmeasured",
                    Rounds.measure(
                            copies,
                            Unit.PER_SECOND,
                            longer.withSampleLimit(longer.sampleLimit().multipliedBy(2))));
        }
    }
}
