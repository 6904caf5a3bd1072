package dev.millrace.bench.rig;

import dev.millrace.app.broker.Ports;
import dev.millrace.app.client.JsonClient;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Flink's SQL Gateway on a session cluster: three processes, sized as Flink's own scripts size them. */
public final class Gateway implements Contender {
    /** The engine's other libraries are what a Flink download holds. */
    private static final String NOT_IN_FLINK = "(millrace|flink-sql|avro|jackson).*";

    private static final String TUNING = """
            slotmanager.requirement-check.delay: 0 ms
            slot.request.max-interval: 0 ms
            """;

    public enum Variant {
        DEFAULT,
        TUNED,
        /** Tuned, and with the quick compiler only, which starts fastest. */
        QUICK_START
    }

    private final Path folder;
    private final Variant variant;
    private final int port = Ports.free();
    private final int clusterPort = Ports.free();
    private final JsonClient http = new JsonClient("http://127.0.0.1:" + port);
    private final JsonClient cluster = new JsonClient("http://127.0.0.1:" + clusterPort);
    private final List<Child> children = new ArrayList<>();

    public Gateway(Workspace workspace, Variant variant) throws IOException {
        this.folder = workspace.newFolder("gateway");
        this.variant = variant;
        try (InputStream template = resource("config.yaml");
                InputStream logging = resource("flink-logback.xml")) {
            Path config = folder.resolve("config.yaml");
            Files.copy(template, config);
            String settings = Files.readString(config).formatted(Ports.free(), clusterPort, port);
            Files.writeString(config, variant == Variant.DEFAULT ? settings : settings + TUNING);
            Files.copy(logging, folder.resolve("logback.xml"));
        }
    }

    @Override
    public void start() throws IOException, InterruptedException {
        String configuration = "--configDir=" + folder;
        Child jobManager = launch("runtime.entrypoint.StandaloneSessionClusterEntrypoint", "1g", configuration);
        launch("runtime.taskexecutor.TaskManagerRunner", "512m", configuration);
        launch("table.gateway.SqlGateway", "1g").await(() -> http.exists("/v2/info"));
        jobManager.await(() -> cluster.get("/overview").path("taskmanagers").asInt() == 1);
    }

    @Override
    public Session open(Workload workload) {
        return new GatewaySession(http, workload);
    }

    @Override
    public void close() {
        children.forEach(Child::kill);
    }

    private Child launch(String mainClass, String heap, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:TieredStopAtLevel=" + (variant == Variant.QUICK_START ? 1 : 4),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                "-cp",
                classPath(),
                "org.apache.flink." + mainClass));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        Child child = Child.start(builder, folder.resolve(mainClass + ".log"));
        children.add(child);
        return child;
    }

    private static String classPath() throws IOException {
        try (Stream<Path> engine = Files.list(Workspace.HOME.resolve("engine/target/lib"))) {
            return Stream.concat(
                            engine.filter(jar -> !jar.getFileName().toString().matches(NOT_IN_FLINK))
                                    .sorted(),
                            Stream.of(Workspace.HOME.resolve("bench/target/gateway/*")))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
    }

    private static InputStream resource(String name) {
        return Objects.requireNonNull(Gateway.class.getResourceAsStream(name));
    }
}
