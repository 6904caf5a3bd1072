package dev.millrace.app.serve;

import dev.millrace.api.ApiServer;
import dev.millrace.api.ApiSettings;
import dev.millrace.api.Backend;
import dev.millrace.app.CommandFailure;
import dev.millrace.app.Logging;
import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.artifacts.FolderBlobStore;
import dev.millrace.commands.secret.KeyFile;
import dev.millrace.commands.secret.Secrets;
import dev.millrace.compiler.CompilerConsumer;
import dev.millrace.compiler.compile.PlannerClassChecker;
import dev.millrace.compiler.compile.StatementCompiler;
import dev.millrace.compiler.logs.StatementLogs;
import dev.millrace.compiler.planner.PlannerPool;
import dev.millrace.compiler.planner.PlannerSettings;
import dev.millrace.compiler.pool.FlinkPools;
import dev.millrace.compiler.process.Engine;
import dev.millrace.compiler.reconcile.Services;
import dev.millrace.compiler.results.ResultServer;
import dev.millrace.projections.log.LogSettings;
import dev.millrace.schemas.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * A running Millrace. This is where its parts are wired together.
 *
 * @param url of its HTTP API
 */
public record Server(String url, String bootstrapServers, DataFolder data) {
    private static final String KAFKA_PORT = "kafka-port";

    /** Returns once statements are accepted. Closing {@code resources} stops it, also if it did not fully start. */
    public static Server start(ServeOptions options, Resources resources) throws Exception {
        DataFolder data = resources.add(DataFolder.open(options.dataFolder));
        Logging.addFile(data.logs().resolve("millrace.log"));
        // Native libraries unpack themselves there, and a killed process leaves them behind.
        System.setProperty("java.io.tmpdir", data.scratch().toString());
        int port = requireFree(Objects.requireNonNullElse(options.port, ServeOptions.DEFAULT_PORT), "--port");
        int kafkaPort = kafkaPort(options, data);

        // The children first: they warm up while the broker starts.
        var engine = new Engine(Path.of(System.getProperty("millrace.engine")), data.scratch(), data.logs());
        PlannerPool planner = resources.add(new PlannerPool(engine, plannerSettings(options)));
        var logs = new StatementLogs();
        ResultServer results = resources.add(new ResultServer(options.pools.results()));
        FlinkPools pools = resources.add(new FlinkPools(engine, options.pools.pools(data.jobState()), results, logs));
        pools.start();

        EmbeddedBroker broker = resources.add(EmbeddedBroker.start(data.kafka(), kafkaPort, Map.of()));
        var blobs = new FolderBlobStore(data.blobs());
        var secrets = new Secrets(KeyFile.open(data.secretKey()));
        var logSettings = new LogSettings(
                Map.of("bootstrap.servers", broker.bootstrapServers()),
                Topics.DEFAULT,
                1,
                data.instanceId(),
                data.stateStores());
        var log = LogServices.start(logSettings, blobs, new PlannerClassChecker(planner, blobs), secrets, resources);

        var services = new Services(
                log.projections(),
                log.commands(),
                log.admission(),
                new StatementCompiler(planner, blobs, secrets),
                pools,
                results.results(),
                secrets,
                Clock.systemUTC(),
                options.unreadQueryLimit);
        CompilerConsumer compiler =
                resources.add(new CompilerConsumer(log.log(), services, options.statementRetention));
        compiler.start();

        var started = new CompletableFuture<Void>();
        ApiServer api = resources.add(ApiServer.start(
                new ApiSettings(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                        (long) options.maxUploadMegabytes << 20),
                new Backend(
                        log.commands(),
                        log.projections(),
                        secrets,
                        blobs,
                        results.results(),
                        logs,
                        () -> started.isDone() && log.projections().isRunning())));
        log.decider().running().join();
        compiler.running().join();
        started.complete(null);
        return new Server("http://127.0.0.1:" + api.port(), broker.bootstrapServers(), data);
    }

    private static PlannerSettings plannerSettings(ServeOptions options) {
        PlannerSettings settings = PlannerSettings.DEFAULTS.withTimeLimit(options.compileLimit);
        return options.classAllowlist == null ? settings : settings.withClassAllowlist(options.classAllowlist);
    }

    /** Tables name the broker's address, so it has to stay the same. */
    private static int kafkaPort(ServeOptions options, DataFolder data) throws IOException {
        int port = options.kafkaPort != null
                ? options.kafkaPort
                : data.recall(KAFKA_PORT)
                        .map(Integer::valueOf)
                        .orElseGet(() -> options.port == null ? ServeOptions.DEFAULT_KAFKA_PORT : Ports.free());
        data.remember(KAFKA_PORT, String.valueOf(requireFree(port, "--kafka-port")));
        return port;
    }

    static int requireFree(int port, String option) {
        if (port < 1 || port > 65_535) {
            throw new CommandFailure("%s is %d. Choose a port from 1 to 65535.".formatted(option, port));
        }
        if (!Ports.isFree(port)) {
            throw new CommandFailure(
                    "Port %d is in use. Stop what listens there, or choose another with %s.".formatted(port, option));
        }
        return port;
    }
}
