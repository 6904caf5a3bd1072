package dev.millrace.cli.resource;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.millrace.cli.Client;
import dev.millrace.cli.CommandFailure;
import dev.millrace.cli.Input;
import dev.millrace.cli.deploy.Rollout;
import dev.millrace.cli.metrics.MetricsPrinter;
import dev.millrace.cli.output.ListColumn;
import dev.millrace.cli.output.Output;
import dev.millrace.cli.sql.Interruption;
import dev.millrace.cli.sql.JobOptions;
import dev.millrace.cli.sql.ResultOptions;
import dev.millrace.cli.sql.ResultPrinter;
import dev.millrace.client.EnvironmentClient;
import dev.millrace.client.SubmittedStatement;
import dev.millrace.client.model.V1FailedCall;
import dev.millrace.client.model.V1JobException;
import dev.millrace.client.model.V1LogLine;
import dev.millrace.client.model.V1Phase;
import dev.millrace.client.model.V1StartFromSavepoint;
import dev.millrace.client.model.V1Statement;
import dev.millrace.client.model.V1StatementSpec;
import dev.millrace.client.model.V1StatementUpdate;
import dev.millrace.client.model.V1StatementUpdateSpec;
import dev.millrace.client.model.V1UpgradeOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "statement",
        description = "Submit, watch, stop, resume and upgrade statements.",
        footer = {
            "%nExamples:",
            "  millrace statement create clean-users 'INSERT INTO clean SELECT * FROM users'",
            "  millrace statement upgrade clean-users -f clean-users.sql",
            "  millrace statement list --filter phase=RUNNING",
            "  millrace statement logs clean-users"
        })
public final class StatementCommand {
    private static final int SQL_WIDTH = 50;

    /** All that the list's columns show. Whole statements would be most of the time that a long history takes. */
    private static final String LISTED_FIELDS = "metadata.name,metadata.creationTimestamp,spec.statement,status.phase,"
            + "status.outdatedFunctions,status.outdatedTables,status.outdatedViews";

    @Command(description = "List them.")
    void list(@Mixin Client client, @Mixin Selection selection) {
        Output output = client.output();
        output.list(
                selection.from(
                        client.environment().listStatements().with("fields", output.isJson() ? null : LISTED_FIELDS)),
                ListColumn.NAME,
                ListColumn.of("PHASE", statement -> statement.status().phase()),
                ListColumn.of(
                        "OUTDATED",
                        statement -> List.of(
                                statement.status().outdatedFunctions(),
                                statement.status().outdatedTables(),
                                statement.status().outdatedViews())),
                ListColumn.CREATED,
                ListColumn.of("SQL", statement -> {
                    String sql = statement.spec().statement();
                    return output.isForPeople()
                            ? Ascii.truncate(CharMatcher.whitespace().trimAndCollapseFrom(sql, ' '), SQL_WIDTH, "...")
                            : sql;
                }));
    }

    @Command(description = "Show one.")
    void get(@Mixin Named statement) {
        statement.show(statement.request(EnvironmentClient::getStatement));
    }

    @Command(description = "Submit a statement under a name, and wait until it runs.")
    void create(
            @Mixin Named statement,
            @Mixin JobOptions job,
            @Mixin StartOptions from,
            @Parameters(index = "1", arity = "0..1", paramLabel = "SQL") @Nullable String sql,
            @Option(
                            names = {"-f", "--file"},
                            paramLabel = "FILE",
                            description = "Read the SQL from a file, or standard input for -.")
                    @Nullable
                    Path file,
            @Option(names = "--wait", description = "Wait until it has completed.") boolean untilCompleted) {
        if ((sql == null) == (file == null)) {
            throw new CommandFailure("Give either the SQL, or a file of it with -f.");
        }
        String text = file == null ? Objects.requireNonNull(sql) : Input.read(file);
        EnvironmentClient environment = statement.environmentForWork();
        V1StatementSpec spec = job.spec(text);
        from.start(environment).ifPresent(spec::startFromSavepoint);
        SubmittedStatement submitted = environment.start(statement.name, spec);
        submitted.await(() -> untilCompleted ? submitted.is(V1Phase.COMPLETED) : !submitted.is(V1Phase.PENDING));
        report(statement);
    }

    @Command(description = "Print a query's rows.")
    void results(@Mixin Named statement, @Mixin ResultOptions options) {
        SubmittedStatement query = follow(statement);
        query.await(() -> !query.is(V1Phase.PENDING));
        if (query.columns().isEmpty()) {
            throw new CommandFailure("Statement %s yields no rows. See: millrace statement get %s"
                    .formatted(statement.name, statement.name));
        }
        try (var interruption = new Interruption()) {
            new ResultPrinter(query, options, statement.output(), interruption).print(null);
        }
    }

    @Command(description = "Stop it. An insert keeps its state.")
    void stop(@Mixin Named statement) {
        SubmittedStatement stopping = statement.environment().stop(statement.name);
        stopping.await(() -> stopping.is(V1Phase.STOPPED) || stopping.is(V1Phase.COMPLETED));
        report(statement);
    }

    @Command(description = "Let a stopped statement go on, or start an insert again from a savepoint.")
    void resume(@Mixin Named statement, @Mixin StartOptions from) {
        EnvironmentClient environment = statement.environment();
        var change = new V1StatementUpdateSpec().stopped(false);
        Optional<V1StartFromSavepoint> start = from.start(environment);
        // The nonce lets it go back to the same savepoint twice.
        start.ifPresent(given -> change.startFromSavepoint(given.savepointRedeployNonce(System.currentTimeMillis())));
        int runsBefore = start.isPresent() ? countRuns(statement) : 0;
        SubmittedStatement resuming = update(statement, change);
        resuming.awaitEvenIfStopped(
                () -> countRuns(statement) > runsBefore || resuming.spec().stopped());
        SubmittedStatement resumed = follow(statement);
        resumed.await(() -> !resumed.is(V1Phase.PENDING) && !resumed.is(V1Phase.STOPPED));
        report(statement);
    }

    @Command(description = "Change its parallelism.")
    void scale(@Mixin Named statement, @Parameters(index = "1", paramLabel = "PARALLELISM") int parallelism) {
        update(statement, new V1StatementUpdateSpec().parallelism(parallelism));
        report(statement);
    }

    @Command(description = "Change its configuration. One that runs takes only the settings for bad rows.")
    void configure(
            @Mixin Named statement,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "KEY=VALUE",
                            description = "An empty value removes the setting.")
                    Map<String, String> changes) {
        SubmittedStatement before = follow(statement);
        Map<String, String> configuration = new HashMap<>(before.spec().flinkConfiguration());
        configuration.putAll(changes);
        changes.forEach((key, value) -> configuration.remove(key, ""));
        int runsBefore = countRuns(statement);
        SubmittedStatement changed = update(statement, new V1StatementUpdateSpec().flinkConfiguration(configuration));
        if ((before.is(V1Phase.RUNNING) || before.is(V1Phase.FAILING))
                && !changed.spec().flinkConfiguration().equals(before.spec().flinkConfiguration())) {
            changed.awaitEvenIfStopped(() ->
                    countRuns(statement) > runsBefore || changed.spec().stopped() || changed.is(V1Phase.COMPLETED));
            SubmittedStatement restarting = follow(statement);
            restarting.awaitEvenIfStopped(() -> !restarting.is(V1Phase.PENDING));
        }
        report(statement);
    }

    @Command(description = "Move an insert to the latest catalog or to other SQL, with its state.")
    void upgrade(
            @Mixin Named statement,
            @Option(names = "--sql", paramLabel = "SQL", description = "Its new SQL.") @Nullable String sql,
            @Option(
                            names = {"-f", "--file"},
                            paramLabel = "FILE",
                            description = "Read the new SQL from a file, or standard input for -.")
                    @Nullable
                    Path file,
            @Option(names = "--parallelism", paramLabel = "N", description = "Rescale it in the same restart.")
                    @Nullable
                    Integer parallelism,
            @Option(
                            names = "--allow-non-restored-state",
                            description = "Drop the state that does not fit the new plan, instead of refusing.")
                    boolean mayDropState) {
        if (sql != null && file != null) {
            throw new CommandFailure("Give either --sql, or a file of SQL with -f.");
        }
        var options = new V1UpgradeOptions()
                .statement(file == null ? sql : Input.read(file))
                .parallelism(parallelism)
                .allowNonRestoredState(mayDropState);
        new Rollout(statement.environment(), statement.output()).upgrade(statement.name, options);
    }

    @Command(description = "Cancel and delete it.")
    void delete(
            @Mixin Named statement,
            @Option(names = "--force", description = "Do not wait for its cluster.") boolean force) {
        statement.delete(statement.environment().deleteStatement(statement.name).force(force), "statement");
    }

    @Command(description = "Print what its functions have logged.")
    void logs(@Mixin Named statement) {
        printEntries(
                statement.output(),
                statement.environment().getLogs(statement.name).send().data(),
                ListColumn.of("TIMESTAMP", V1LogLine::timestamp),
                ListColumn.of("LEVEL", V1LogLine::level),
                ListColumn.of("LOGGER", V1LogLine::logger),
                ListColumn.of("MESSAGE", V1LogLine::message));
    }

    @Command(description = "Print its latest failures.")
    void exceptions(@Mixin Named statement) {
        printEntries(
                statement.output(),
                statement.environment().getExceptions(statement.name).send().data(),
                ListColumn.of("TIMESTAMP", V1JobException::timestamp),
                ListColumn.of("NAME", V1JobException::name),
                ListColumn.of("MESSAGE", V1JobException::message));
    }

    @Command(description = "Show whether it keeps up, and where its time goes.")
    void metrics(@Mixin Named statement) {
        Output output = statement.output();
        new MetricsPrinter(output)
                .print(statement
                        .environment()
                        .getStatementMetrics(statement.name)
                        .history(output.isJson())
                        .send());
    }

    @Command(name = "failed-calls", description = "Print the arguments on which its functions last threw.")
    void failedCalls(@Mixin Named statement) {
        printEntries(
                statement.output(),
                statement.environment().getFailedCalls(statement.name).send().data(),
                ListColumn.of("TIMESTAMP", V1FailedCall::timestamp),
                ListColumn.of("CALL", call -> "%s(%s)".formatted(call.function(), String.join(", ", call.arguments()))),
                ListColumn.of("EXCEPTION", V1FailedCall::exception));
    }

    @Command(description = "List its runs, with the code and the SQL that each ran.")
    void runs(@Mixin Named statement) {
        RunPrinter.print(
                statement.output(),
                statement.environment().listRuns(statement.name).all());
    }

    @Command(description = "Show who uploaded and defined what it ran.")
    void lineage(@Mixin Named statement) {
        statement.show(statement.request(EnvironmentClient::getStatementLineage));
    }

    private static SubmittedStatement update(Named statement, V1StatementUpdateSpec spec) {
        var update = new V1StatementUpdate().spec(spec);
        statement.environment().updateStatement(statement.name, update).send();
        return follow(statement);
    }

    private static int countRuns(Named statement) {
        return statement.environment().listRuns(statement.name).all().size();
    }

    private static SubmittedStatement follow(Named statement) {
        EnvironmentClient environment = statement.environment();
        return environment.follow(environment.getStatement(statement.name));
    }

    private static void report(Named statement) {
        V1Statement now = statement.environment().getStatement(statement.name).send();
        String sentence = "Statement %s is %s. %s"
                .formatted(statement.name, now.status().phase(), now.status().detail());
        statement.output().changed(now, sentence.strip());
    }

    /** A stack trace is no cell of a table. */
    @SafeVarargs
    private static <T> void printEntries(Output output, List<T> entries, ListColumn<T>... columns) {
        if (!output.isForPeople()) {
            output.list(entries, columns);
        } else if (entries.isEmpty()) {
            output.note("There are none.");
        } else {
            entries.forEach(entry -> output.text(Stream.of(columns)
                    .map(column -> column.cell(entry).asText())
                    .collect(Collectors.joining(" "))));
        }
    }
}
