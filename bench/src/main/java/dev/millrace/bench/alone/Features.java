package dev.millrace.bench.alone;

import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.measure.Rounds;
import dev.millrace.bench.measure.Samples;
import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.measure.Trial.Outcome;
import dev.millrace.bench.measure.Unit;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Millrace.Environment;
import dev.millrace.bench.rig.Workspace;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times one feature after another, through HTTP, SQL and the command line, on a small server and a large one. */
final class Features {
    private static final List<String> HEADER = List.of("Feature, p50", "Small", "Large");
    private static final List<String> READS = List.of(
            "functions",
            "functions?search=f99&searchScope=name",
            "functions/f1/lineage",
            "functions/shout/lineage",
            "artifacts",
            "artifacts/udfs.jar",
            "statements",
            "statements?sort=creationTimestamp,desc",
            "statements?phase=RUNNING",
            "statements?search=nothing&searchScope=statement",
            "history?sort=revision,desc",
            "history?object=f1",
            "refusals",
            "diff?from=3",
            "snapshot");
    private static final List<String> STATEMENTS = List.of(
            "SHOW TABLES",
            "DESCRIBE FUNCTION f1",
            "SHOW USER FUNCTIONS LIKE 'f1'",
            "EXPLAIN SELECT f1(name) FROM users",
            "CREATE VIEW IF NOT EXISTS loud AS SELECT f1(name) AS name FROM users");
    private static final List<List<String>> COMMANDS = List.of(
            List.of("sql", "-e", "SELECT f1(name) FROM users"),
            List.of("function", "list"),
            List.of("statement", "list"),
            List.of("history"));

    /** A running server, and the environment that holds its data. */
    record Site(Millrace server, Environment environment) {
        /** As a client of that environment. */
        void run(List<String> command) throws Exception {
            List<String> words = new ArrayList<>(command);
            words.add("--url=" + server.client().http().server());
            words.add("--env=" + environment.client().name());
            Workspace.runMillrace(words);
        }
    }

    @FunctionalInterface
    private interface Use {
        void of(Site site) throws Exception;
    }

    private final List<Site> sites;
    private final Effort effort;
    private final Measurements report;

    Features(Site small, Site large, Effort effort, Measurements report) {
        this.sites = List.of(small, large);
        this.effort = effort;
        this.report = report;
    }

    void measure(Workspace workspace) throws Exception {
        Path jar = Workspace.HOME.resolve("examples/udfs/target/udfs.jar");
        for (String read : READS) {
            time(
                    "GET " + read,
                    5,
                    site -> site.server()
                            .client()
                            .http()
                            .get(site.environment().client().getEnvironment().target() + "/" + read));
        }
        time("GET /metrics", 5, site -> site.server().client().metrics().download(OutputStream.nullOutputStream()));
        for (String sql : STATEMENTS) {
            time(sql, 5, site -> site.environment().execute(sql));
        }
        for (List<String> command : COMMANDS) {
            time("millrace " + String.join(" ", command), 3, site -> site.run(command));
        }
        time(
                "millrace deploy, with nothing to change",
                3,
                site -> site.run(List.of("deploy", jar.toString(), "--artifact", "tool.jar")));
        time(
                "millrace backup",
                1,
                site -> Workspace.runMillrace(List.of(
                        "backup",
                        "--data-dir=" + site.server().dataFolder(),
                        workspace.newFolder("backup").resolve("backup.zip").toString())));
        time(
                "millrace audit verify",
                1,
                site -> Workspace.runMillrace(
                        List.of("audit", "verify", "--data-dir=" + site.server().dataFolder())));
    }

    private void time(String feature, int samples, Use use) throws Exception {
        List<Trial> trials = sites.stream()
                .<Trial>map(site -> round -> Outcome.of(Trial.millis(() -> use.of(site))))
                .toList();
        List<String> cells = new ArrayList<>(List.of(feature));
        for (Samples each :
                Rounds.measure(trials, Unit.MILLISECONDS, effort.cold(samples)).samples()) {
            cells.add(Unit.number(each.percentile(50)) + " ms");
        }
        report.row(HEADER, cells);
    }
}
