package dev.millrace.bench.alone;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.measure.Rounds;
import dev.millrace.bench.measure.Samples;
import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.measure.Trial.Outcome;
import dev.millrace.bench.measure.Unit;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Millrace.Environment;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import dev.millrace.client.SubmittedStatement;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What ten times the input costs. Statements are timed through HTTP to their end, and each has a text that no cache has seen. */
public final class Growth {
    private static final List<String> HEADER = List.of("Input, p50", "Size", "Time", "Ten times the size", "Ratio");
    private static final int SAMPLES = 3;
    private static final String SELECT = "SELECT name FROM users WHERE ";

    /** {@code item} is repeated, each time with another number, and the result takes the place of the {@code %s} in {@code sql}. */
    private record Shape(String title, int size, String sql, String item, String separator) {
        String text(int items, int round) {
            return sql.formatted(IntStream.range(0, items)
                    .mapToObj(number -> item.formatted(number * 7 + round))
                    .collect(joining(separator)));
        }
    }

    private static final List<Shape> SHAPES = List.of(
            new Shape("IN, strings", 100, SELECT + "name IN (%s)", "'user-%d'", ", "),
            new Shape("IN, strings", 500, SELECT + "name IN (%s)", "'user-%d'", ", "),
            new Shape("NOT IN, numbers", 500, SELECT + "id NOT IN (%s)", "%d", ", "),
            new Shape(
                    "NOT IN, in an insert of totals",
                    500,
                    "INSERT INTO totals SELECT name, COUNT(*) FROM users WHERE id NOT IN (%s) GROUP BY name",
                    "%d",
                    ", "),
            new Shape("OR of equalities", 100, SELECT + "%s", "name = 'user-%d'", " OR "),
            new Shape("Calls in a select list", 30, "SELECT %s FROM users", "shout(name || '%d')", ", "),
            new Shape("Calls in a select list", 100, "SELECT %s FROM users", "shout(name || '%d')", ", "),
            new Shape("Rows of VALUES", 100, "SELECT * FROM (VALUES %s)", "(%1$d, 'user-%1$d')", ", "));

    private Growth() {}

    public static void measure(Workspace workspace, Effort effort, Measurements report) throws Exception {
        try (var server = new Millrace(workspace)) {
            server.start();
            Environment environment = server.open(Workload.small(workspace));
            environment.execute("CREATE TABLE totals (name STRING, total BIGINT) WITH ('connector' = 'blackhole')");
            for (Shape shape : SHAPES) {
                int size = effort.size(shape.size);
                List<Trial> trials = Stream.of(size, size * 10)
                        .<Trial>map(items -> round -> run(environment, shape.text(items, round)))
                        .toList();
                List<Samples> times = Rounds.measure(trials, Unit.MILLISECONDS, effort.cold(SAMPLES))
                        .samples();
                tell(report, shape.title, size, times.get(0), times.get(1));
            }
            environment.execute(Workload.query(0));
            int statements = effort.size(5_000);
            Samples few = listAfterAdding(statements, server, environment, effort);
            tell(
                    report,
                    "millrace statement list",
                    statements,
                    few,
                    listAfterAdding(9 * statements, server, environment, effort));
        }
    }

    private static Outcome run(Environment environment, String sql) throws Exception {
        long start = System.nanoTime();
        SubmittedStatement statement = environment.statement(sql);
        statement.finalRows();
        double millis = Trial.millisSince(start);
        statement.delete();
        return Outcome.of(millis);
    }

    private static Samples listAfterAdding(int statements, Millrace server, Environment environment, Effort effort)
            throws Exception {
        server.stop();
        PastStatements.add(server, statements);
        server.start();
        var site = new Features.Site(server, environment);
        Trial list = round -> Outcome.of(Trial.millis(() -> site.run(List.of("statement", "list"))));
        return Rounds.measure(List.of(list), Unit.MILLISECONDS, effort.cold(SAMPLES))
                .samples()
                .get(0);
    }

    private static void tell(Measurements report, String title, int size, Samples small, Samples large) {
        report.row(
                HEADER,
                List.of(
                        title,
                        Unit.count(size),
                        Unit.number(small.percentile(50)) + " ms",
                        Unit.number(large.percentile(50)) + " ms",
                        Unit.ratio(large.percentile(50) / small.percentile(50))));
    }
}
