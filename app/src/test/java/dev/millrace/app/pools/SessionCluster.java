package dev.millrace.app.pools;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JobManager and a TaskManager in processes of their own, on loopback, with only what a Flink download holds. */
public final class SessionCluster implements AutoCloseable {
    private static final String NOT_IN_FLINK = "(millrace|flink-sql|avro|jackson|flink-table-planner).*";

    private final Path folder;
    private final Path plugins;
    private final int restPort = freePort();
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<Process> processes = new ArrayList<>();

    /** Starts it in the background. It has no checkpoint directory of its own. */
    public SessionCluster(Path folder, int slots) throws IOException {
        this(folder, slots, "", folder.resolve("plugins"));
    }

    /** With more lines for its config.yaml, and a folder of Flink plugins. */
    public SessionCluster(Path folder, int slots, String settings, Path plugins) throws IOException {
        this.plugins = plugins;
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        Files.writeString(
                folder.resolve("config.yaml"), """
                jobmanager.rpc.address: 127.0.0.1
                jobmanager.bind-host: 127.0.0.1
                jobmanager.rpc.port: %d
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                rest.port: %d
                io.tmp.dirs: %s
                cluster.registration.error-delay: 100 ms
                taskmanager.host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                taskmanager.numberOfTaskSlots: %d
                taskmanager.cpu.cores: 2
                taskmanager.memory.task.heap.size: 256m
                taskmanager.memory.task.off-heap.size: 0m
                taskmanager.memory.framework.heap.size: 128m
                taskmanager.memory.framework.off-heap.size: 128m
                taskmanager.memory.managed.size: 256m
                taskmanager.memory.network.min: 16m
                taskmanager.memory.network.max: 16m
                taskmanager.memory.jvm-metaspace.size: 256m
                taskmanager.memory.jvm-overhead.min: 192m
                taskmanager.memory.jvm-overhead.max: 192m
                """.formatted(freePort(), restPort, this.folder, slots) + settings);
        Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%d %level %logger %msg%n</pattern></encoder>
                  </appender>
                  <root level="WARN"><appender-ref ref="out"/></root>
                </configuration>
                """);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start();
    }

    /** After {@link #close}, this gives a cluster at the same address that has forgotten all jobs. */
    public void start() throws IOException {
        launch("jobmanager", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
        launch("taskmanager", "org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    }

    public void awaitReady() {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> get("/overview").contains("\"taskmanagers\":1"));
    }

    public String address() {
        return "http://127.0.0.1:" + restPort;
    }

    /** The clusterSpec of a pool that runs here, with a checkpoint directory. */
    public String clusterSpec() {
        return """
                {"flinkConfiguration": {"rest.address": "127.0.0.1", "rest.port": "%d", "execution.checkpointing.dir": "%s"}}
                """.formatted(restPort, folder.resolve("state").toUri());
    }

    public String get(String path) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(address() + path)).build();
        return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    /** Kills both processes. */
    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        processes.clear();
    }

    private void launch(String name, String mainClass) throws IOException {
        var builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-Djava.io.tmpdir=" + folder,
                        "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                        "-cp",
                        classPath(),
                        mainClass,
                        "--configDir",
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.environment().put("FLINK_PLUGINS_DIR", plugins.toString());
        processes.add(builder.start());
    }

    private static String classPath() throws IOException {
        try (Stream<Path> jars = Files.list(Path.of(System.getProperty("millrace.home"), "engine/target/lib"))) {
            return jars.filter(jar -> !jar.getFileName().toString().matches(NOT_IN_FLINK))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
