package dev.millrace.app.serve;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The settings of a server. */
public final class ServeOptions {
    static final int DEFAULT_PORT = 8080;
    static final int DEFAULT_KAFKA_PORT = 9092;

    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port on 127.0.0.1. Default: 8080.")
    @Nullable
    Integer port;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description =
                    "The embedded broker's port. Default: the last one used; at first 9092, or a free one if --port is given.")
    @Nullable
    Integer kafkaPort;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Holds all state. Default: ${DEFAULT-VALUE}.")
    Path dataFolder = Path.of("data");

    @Option(
            names = "--max-upload-mb",
            paramLabel = "MB",
            description = "The largest artifact. Default: ${DEFAULT-VALUE}.")
    int maxUploadMegabytes = 500;

    @Option(
            names = "--cmf.sql.classAllowlist",
            paramLabel = "PREFIXES",
            description =
                    "What function code may load from outside its JARs while it is compiled: class name prefixes, with commas between.")
    @Nullable
    String classAllowlist;

    @Option(
            names = "--compile-limit",
            paramLabel = "DURATION",
            description = "How long one compile may take. Default: ${DEFAULT-VALUE}.")
    Duration compileLimit = Duration.ofSeconds(20);

    @Option(
            names = "--unread-query-limit",
            paramLabel = "DURATION",
            description = "A query whose rows nobody asks for is stopped after this long. Default: ${DEFAULT-VALUE}.")
    Duration unreadQueryLimit = Duration.ofMinutes(10);

    @Option(
            names = "--statement-retention",
            paramLabel = "DURATION",
            description = "Finished statements that wrote no data are purged after this long. Default: P7D.")
    Duration statementRetention = Duration.ofDays(7);

    @Mixin
    PoolOptions pools = new PoolOptions();
}
