package dev.millrace.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.millrace.app.broker.Ports;
import dev.millrace.bench.measure.Trial;
import dev.millrace.client.EnvironmentClient;
import dev.millrace.client.MillraceClient;
import dev.millrace.client.SubmittedStatement;
import dev.millrace.client.model.V1Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** {@code ./millrace serve} with its default settings. */
public final class Millrace implements Contender {
    public static final String ARTIFACT = "udfs.jar";

    private static final AtomicInteger ENVIRONMENTS = new AtomicInteger();

    private final Path launcher;
    private final Path folder;
    private final int port = Ports.free();
    private final int kafkaPort = Ports.free();
    private final MillraceClient client = new MillraceClient("http://127.0.0.1:" + port);
    private @Nullable Child child;

    public Millrace(Workspace workspace) throws IOException {
        this(workspace, Workspace.HOME.resolve("millrace"));
    }

    /** The one that another launcher starts. */
    public Millrace(Workspace workspace, Path launcher) throws IOException {
        this.launcher = launcher;
        this.folder = workspace.newFolder("millrace");
    }

    /** After {@link #stop}, this starts it again on the same data. */
    @Override
    public void start() throws IOException, InterruptedException {
        startWith();
    }

    /** With more options of {@code serve}. */
    public void startWith(String... options) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                launcher.toString(),
                "serve",
                "--port=" + port,
                "--kafka-port=" + kafkaPort,
                "--data-dir=" + dataFolder());
        command.command().addAll(List.of(options));
        child = Child.start(command, folder.resolve("output.log"));
        child.await(() -> client.ready().find().isPresent());
    }

    @Override
    public Environment open(Workload workload) {
        String name = "bench-" + ENVIRONMENTS.incrementAndGet();
        var environment = new Environment(client.environment(name));
        environment.client().createIfMissing();
        environment.replaceJar(workload.jar());
        environment.execute(workload.createTable());
        workload.createFunctions("cmf://%s/%s".formatted(name, ARTIFACT)).forEach(environment::execute);
        return environment;
    }

    /** Asks until the probe holds. A failed request counts as not yet. */
    public void await(BooleanSupplier probe) throws InterruptedException {
        Objects.requireNonNull(child).await(probe);
    }

    public void stop() throws InterruptedException {
        Objects.requireNonNull(child).stop();
    }

    public MillraceClient client() {
        return client;
    }

    public String bootstrapServers() {
        return "127.0.0.1:" + kafkaPort;
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    /** The service first, then its children. */
    @Override
    public List<ProcessHandle> processes() {
        return Objects.requireNonNull(child).tree();
    }

    @Override
    public void close() {
        if (child != null) {
            child.kill();
        }
    }

    /** Its functions follow the latest version of the artifact. */
    public record Environment(EnvironmentClient client) implements ContenderSession {
        public SubmittedStatement statement(String sql) {
            return client.submit(sql);
        }

        /** The clock stops once the query is compiled. It then runs to its end, and is deleted. */
        public Trial.Outcome timeCompile(String sql) {
            long start = System.nanoTime();
            SubmittedStatement statement = statement(sql);
            double millis = Trial.millisSince(start);
            List<String> rows = Lists.transform(statement.finalRows(), Object::toString);
            statement.delete();
            return new Trial.Outcome(millis, rows);
        }

        public List<JsonNode> execute(String sql) {
            return statement(sql).finalRows();
        }

        @Override
        public Cursor submit(String sql) {
            SubmittedStatement statement = statement(sql);
            return new Cursor() {
                @Override
                public boolean hasNextPage() {
                    return statement.hasNextPage();
                }

                @Override
                public List<JsonNode> nextPage() {
                    return statement.nextPage().stream()
                            .map(change -> change.field(V1Change.ROW).tree())
                            .toList();
                }
            };
        }

        @Override
        public void define(String ddl) {
            execute(ddl);
        }

        @Override
        public void insert(String sql) {
            execute(sql);
        }

        @Override
        public String addJar(Path jar) {
            return client.upload(jar.getFileName().toString(), jar).status().uri();
        }

        @Override
        public void replaceJar(Path jar) {
            client.upload(ARTIFACT, jar);
        }
    }
}
