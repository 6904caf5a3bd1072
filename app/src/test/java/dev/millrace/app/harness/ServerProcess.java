package dev.millrace.app.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.millrace.app.broker.Ports;
import dev.millrace.client.MillraceClient;
import dev.millrace.testkit.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** {@code millrace serve} as a process of its own, on a data folder that lasts as long as this object. */
public final class ServerProcess implements AutoCloseable {
    public static final Path HOME = Checkout.HOME;

    private static ServerProcess shared;

    private final Path folder;
    private final int port = Ports.free();
    private final List<String> options;
    private final Map<String, String> variables;
    private Http http;
    private Process process;

    /** Starts one and waits until it is ready. Options that start with -X or -D go to its JVM. */
    public ServerProcess(String... options) {
        this(UnaryOperator.identity(), options);
    }

    /** For one that plain HTTP does not reach. */
    public ServerProcess(UnaryOperator<Http> client, String... options) {
        this(client, Map.of(), options);
    }

    /** With more variables in its environment. */
    public ServerProcess(UnaryOperator<Http> client, Map<String, String> variables, String... options) {
        this(client, variables, dataFolder -> {}, options);
    }

    private ServerProcess(
            UnaryOperator<Http> client, Map<String, String> variables, Consumer<Path> fill, String... options) {
        this.http = client.apply(new Http("http://127.0.0.1:" + port));
        try {
            this.folder = Files.createTempDirectory(Files.createDirectories(HOME.resolve("app/target/servers")), "it");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.options = List.of(options);
        this.variables = variables;
        fill.accept(dataFolder());
        start();
    }

    /** Starts one on a data folder that {@code fill} makes. */
    public static ServerProcess on(Consumer<Path> fill, String... options) {
        return new ServerProcess(UnaryOperator.identity(), Map.of(), fill, options);
    }

    /** The server for all tests that need no special one. Each works in an environment of its own. */
    public static synchronized ServerProcess shared() {
        if (shared == null) {
            shared = new ServerProcess("-Xmx256m", "--compile-limit", "PT8S");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::kill));
        }
        return shared;
    }

    /** The command line of {@code millrace}, as the launcher runs it. */
    public static List<String> command(List<String> arguments) {
        List<String> command = Checkout.millrace(
                arguments.stream().filter(ServerProcess::isJvmOption).toList());
        arguments.stream().filter(argument -> !isJvmOption(argument)).forEach(command::add);
        return command;
    }

    /** Options that are given here hold for this start only. */
    public void start(String... moreOptions) {
        List<String> arguments = new ArrayList<>(List.of(
                "serve",
                "--port",
                String.valueOf(port),
                "--data-dir",
                dataFolder().toString()));
        arguments.add("--pool-java-option=-XX:TieredStopAtLevel=1");
        arguments.addAll(options);
        arguments.addAll(List.of(moreOptions));
        try {
            var builder = new ProcessBuilder(command(arguments));
            builder.environment().putAll(variables);
            process = builder.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("output.txt").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            Wait.until("a ready server", () -> !process.isAlive() || isReady());
        } catch (RuntimeException late) {
            // Left alive, it would slow the next test's server down too.
            process.destroyForcibly();
            throw late;
        }
        assertThat(process.isAlive()).as(this::output).isTrue();
    }

    /** As kill -9 does, to the service alone. Returns once its children have ended too. */
    public void kill() {
        end(process::destroyForcibly);
    }

    /** As SIGTERM does. */
    public void stop() {
        end(process::destroy);
    }

    /** Sends the service alone a signal such as STOP or CONT. */
    public void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("kill", "-" + name, String.valueOf(process.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    /** The child processes whose command line holds the text, such as PlannerMain or PoolMain. */
    public List<ProcessHandle> children(String commandLinePart) {
        return process.descendants()
                .filter(child -> commandLineOf(child).contains(commandLinePart))
                .toList();
    }

    public long pid() {
        return process.pid();
    }

    /** Later calls carry this token. */
    public void signIn(String token) {
        http = http.as(token);
    }

    public Http http() {
        return http;
    }

    public MillraceClient client() {
        return http.typed();
    }

    /** A new environment with the SHARED compute pool "pool". */
    public Env newEnvironment() {
        return new Env(this);
    }

    /** One that exists already. */
    public Env environment(String name) {
        return new Env(this, name, http.under("/cmf/api/v1/environments/" + name));
    }

    public String bootstrapServers() {
        return options.stream()
                .filter(option -> option.startsWith("--kafka.bootstrap-servers="))
                .map(option -> option.substring(option.indexOf('=') + 1))
                .findFirst()
                .or(() -> Optional.ofNullable(variables.get("MILLRACE_KAFKA_BOOTSTRAP_SERVERS")))
                .orElseGet(() ->
                        "127.0.0.1:" + read(dataFolder().resolve("kafka-port")).strip());
    }

    /** Millrace's own samples, by name and labels. */
    public Map<String, Double> metrics() {
        return http.call("GET", "/metrics", null)
                .text()
                .lines()
                .filter(line -> line.startsWith("millrace_"))
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    /** Standard output and error of all its starts. */
    public String output() {
        return read(folder.resolve("output.txt"));
    }

    @Override
    public void close() throws IOException {
        kill();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    Path folder() {
        return folder;
    }

    private void end(Runnable signal) {
        List<ProcessHandle> children = process.descendants().toList();
        signal.run();
        process.onExit().join();
        // An orphan that nobody has reaped counts as alive, but has no command any more.
        Wait.until(
                "the end of its children",
                () -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    }

    private boolean isReady() {
        try {
            return http.call("GET", "/health/ready", null).status() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    /** The JDK's own view of a command line ends at 4 KB, which is within the class path. */
    private static String commandLineOf(ProcessHandle child) {
        try {
            var ps = new ProcessBuilder("ps", "-ww", "-o", "args=", "-p", String.valueOf(child.pid())).start();
            return String.join("", ps.inputReader().lines().toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isJvmOption(String option) {
        return option.startsWith("-X") || option.startsWith("-D");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
