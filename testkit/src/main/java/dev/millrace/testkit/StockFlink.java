package dev.millrace.testkit;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The programs of a Flink download, set up in one folder as a session cluster on loopback. */
public final class StockFlink {
    /** The engine's other libraries are what a Flink download holds. */
    private static final String NOT_IN_FLINK =
            "(millrace|flink-sql|flink-connector-jdbc|openlineage|postgresql|avro|jackson|zstd|proto|wire|okio|kotlin|json-schema).*";

    private final Path folder;
    private final int restPort = freePort();

    /** The TaskManager is sized as Flink's scripts size it by default. {@code settings} are more lines of config.yaml. */
    public StockFlink(Path folder, int slots, String settings) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%d %level %logger %msg%n</pattern></encoder>
                  </appender>
                  <root level="WARN"><appender-ref ref="out"/></root>
                </configuration>
                """);
        Files.writeString(folder.resolve("config.yaml"), """
                jobmanager.rpc.address: 127.0.0.1
                jobmanager.bind-host: 127.0.0.1
                jobmanager.rpc.port: %d
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                rest.port: %d
                # A TaskManager that is up before its JobManager would otherwise wait ten seconds.
                cluster.registration.error-delay: 100 ms
                taskmanager.host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                taskmanager.numberOfTaskSlots: %3$d
                taskmanager.cpu.cores: %3$d
                taskmanager.memory.task.heap.size: 384m
                taskmanager.memory.task.off-heap.size: 0m
                taskmanager.memory.framework.heap.size: 128m
                taskmanager.memory.framework.off-heap.size: 128m
                taskmanager.memory.managed.size: 512m
                taskmanager.memory.network.min: 128m
                taskmanager.memory.network.max: 128m
                taskmanager.memory.jvm-metaspace.size: 256m
                taskmanager.memory.jvm-overhead.min: 192m
                taskmanager.memory.jvm-overhead.max: 192m
                """.formatted(freePort(), restPort, slots) + settings);
    }

    public String restAddress() {
        return "http://127.0.0.1:" + restPort;
    }

    /** Here and below, {@code java} is the start of the command line. */
    public ProcessBuilder jobManager(List<String> java, Path... libraries) throws IOException {
        return daemon(java, "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint", libraries);
    }

    public ProcessBuilder taskManager(List<String> java, Path... libraries) throws IOException {
        return daemon(java, "org.apache.flink.runtime.taskexecutor.TaskManagerRunner", libraries);
    }

    /** A program that is configured like the cluster, and may need libraries of its own. */
    public ProcessBuilder program(List<String> java, String mainClass, Path... libraries) throws IOException {
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of(
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                "-cp",
                classPath(libraries),
                mainClass));
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        return builder;
    }

    private ProcessBuilder daemon(List<String> java, String mainClass, Path... libraries) throws IOException {
        ProcessBuilder builder = program(java, mainClass, libraries);
        builder.command().add("--configDir=" + folder);
        return builder;
    }

    private static String classPath(Path... more) throws IOException {
        try (Stream<Path> engine = Files.list(Checkout.HOME.resolve("engine/target/lib"))) {
            Stream<Path> flink =
                    engine.filter(jar -> !jar.getFileName().toString().matches(NOT_IN_FLINK));
            return Stream.concat(flink.sorted(), Stream.of(more))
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
