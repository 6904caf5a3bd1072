package dev.millrace.bench.versus;

import static dev.millrace.bench.measure.Unit.MILLISECONDS;
import static dev.millrace.bench.measure.Unit.PER_SECOND;

import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.measure.Parallel;
import dev.millrace.bench.measure.Rounds;
import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.measure.Trial.Outcome;
import dev.millrace.bench.measure.Unit;
import dev.millrace.bench.rig.Answer;
import dev.millrace.bench.rig.Contender;
import dev.millrace.bench.rig.ContenderSession;
import dev.millrace.bench.rig.FunctionJars;
import dev.millrace.bench.rig.Gateway;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cases that run on warm contenders: Millrace, the default Gateway and the tuned one. */
public final class Queries implements AutoCloseable {
    private static final int CLIENTS = 8;
    private static final int STATEMENTS_PER_CLIENT = 4;

    private final Workspace workspace;
    private final Effort effort;
    private final Measurements report;
    private final Workload small;
    private final List<Contender> contenders;
    private final List<ContenderSession> sessions = new ArrayList<>();

    public Queries(Workspace workspace, Effort effort, Measurements report) throws IOException {
        this.workspace = workspace;
        this.effort = effort;
        this.report = report;
        this.small = Workload.small(workspace);
        this.contenders = List.of(
                new Millrace(workspace),
                new Gateway(workspace, Gateway.Variant.DEFAULT),
                new Gateway(workspace, Gateway.Variant.TUNED));
    }

    public void start() throws Exception {
        for (Contender contender : contenders) {
            contender.start();
            sessions.add(contender.open(small));
        }
        Measurements.progress(
                "warming up for at most %d s".formatted(effort.firstWarmLimit().toSeconds()));
        Rounds.WarmUp warmUp =
                Rounds.warm(trials(sessions, Queries::newSqlTrial), MILLISECONDS, effort.firstWarmLimit());
        report.note("Before the first case each contender ran %d jobs, %s."
                .formatted(
                        warmUp.rounds(),
                        warmUp.settled()
                                ? "until the times of all had stopped falling"
                                : "and times were still falling when the cap was reached"));
    }

    public void firstRow() throws Exception {
        // The case that matters most is sampled for longest.
        Effort longer = effort.withSampleLimit(effort.sampleLimit().multipliedBy(2));
        Function<ContenderSession, Trial> trial =
                session -> round -> Answer.to(session, Workload.query(round)).firstRow();
        report.versus("New SQL, submit to first row", Rounds.measure(trials(sessions, trial), MILLISECONDS, longer));
    }

    public void newSql() throws Exception {
        compare("New SQL, submit to last row", MILLISECONDS, sessions, Queries::newSqlTrial);
    }

    public void repeatedSql() throws Exception {
        compare(
                "Repeated SQL, submit to last row",
                MILLISECONDS,
                sessions,
                session -> round -> Answer.to(session, Workload.query(0)).lastRow());
    }

    public void clients() throws Exception {
        // A session for each client, so that none waits for another's.
        List<Trial> trials = contenders.stream()
                .map(contender -> clientsTrial(Stream.generate(() -> contender.open(small))
                        .limit(CLIENTS)
                        .toList()))
                .toList();
        report.versus(CLIENTS + " clients, statements", Rounds.measure(trials, PER_SECOND, effort));
    }

    public void newVersion() throws Exception {
        compare("New JAR version, upload to first row", MILLISECONDS, open(small), session -> round -> {
            Path jar = FunctionJars.version(workspace, round);
            Answer answer = Answer.to(() -> {
                session.replaceJar(jar);
                return session.submit(Workload.query(0));
            });
            if (!answer.lines().get(0).endsWith("!" + round)) {
                throw new IllegalStateException(
                        "Old code ran: " + answer.lines().get(0));
            }
            return answer.firstRow();
        });
    }

    public void manyRows() throws Exception {
        int rows = effort.size(200_000);
        Workload many = small.withUsers(Workload.users(workspace, rows));
        compare("%s rows, to the end".formatted(Unit.count(rows)), MILLISECONDS, open(many), Queries::newSqlTrial);
    }

    public void largeJar() throws Exception {
        Path jar = FunctionJars.padded(workspace, 0, effort.size(10_000), 4096);
        String title = "New SQL with a %d MB JAR, to last row".formatted(Files.size(jar) >> 20);
        compare(title, MILLISECONDS, open(small.withJar(jar)), Queries::newSqlTrial);
    }

    /** Their rows may come in any order. */
    public void shapes() throws Exception {
        List<ContenderSession> each = open(small.withUsers(Workload.users(workspace, Shapes.rows(effort))));
        Shapes.prepare(each, workspace);
        for (Shapes.Shape shape : Shapes.ALL) {
            compare(shape.title(), MILLISECONDS, each, session -> round -> {
                Answer answer = Answer.to(session, shape.sql().formatted(round));
                return new Outcome(
                        answer.lastRowMillis(), answer.lines().stream().sorted().toList());
            });
        }
    }

    @Override
    public void close() {
        contenders.forEach(Contender::close);
    }

    private static Trial newSqlTrial(ContenderSession session) {
        return round -> Answer.to(session, Workload.query(round)).lastRow();
    }

    private Trial clientsTrial(List<ContenderSession> clients) {
        int each = effort.size(STATEMENTS_PER_CLIENT);
        return round -> {
            long start = System.nanoTime();
            List<List<String>> rows = Parallel.run(CLIENTS, CLIENTS, client -> {
                List<String> lines = new ArrayList<>();
                for (int statement = 0; statement < each; statement++) {
                    // Negative, so that no other case's round has the same SQL.
                    int number = -((round * CLIENTS + client) * each + statement);
                    lines.addAll(Answer.to(clients.get(client), Workload.query(number))
                            .lines());
                }
                return lines;
            });
            double perSecond = CLIENTS * each * 1000 / Trial.millisSince(start);
            return new Outcome(perSecond, rows.stream().flatMap(List::stream).toList());
        };
    }

    private List<ContenderSession> open(Workload workload) {
        return contenders.stream().map(contender -> contender.open(workload)).toList();
    }

    private void compare(String title, Unit unit, List<ContenderSession> each, Function<ContenderSession, Trial> trial)
            throws Exception {
        report.versus(title, Rounds.measure(trials(each, trial), unit, effort));
    }

    private static List<Trial> trials(List<ContenderSession> each, Function<ContenderSession, Trial> trial) {
        return each.stream().map(trial).toList();
    }
}
