package dev.millrace.app.serve;

import dev.millrace.app.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The settings of a server. */
public final class ServeOptions {
    static final int DEFAULT_PORT = 8080;

    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port. Default: 8080.")
    @Nullable
    Integer port;

    @Option(
            names = Settings.CONFIG,
            paramLabel = "FILE",
            description = "A YAML file of settings. MILLRACE_* variables override it, and flags override both.")
    @Nullable
    Path config;

    @Option(
            names = "--roles",
            paramLabel = "ROLE",
            split = ",",
            description = "What this instance does: api, compiler, or both, which is the default.")
    Set<InstanceRole> roles = EnumSet.allOf(InstanceRole.class);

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
            description = "How long one compile may take. Default: 20s.")
    Duration compileLimit = Duration.ofSeconds(20);

    @Option(
            names = "--unread-query-limit",
            paramLabel = "DURATION",
            description = "A query whose rows nobody asks for is stopped after this long. Default: 10m.")
    Duration unreadQueryLimit = Duration.ofMinutes(10);

    @Option(
            names = "--statement-retention",
            paramLabel = "DURATION",
            description = "Finished statements that wrote no data are purged after this long. Default: 7d.")
    Duration statementRetention = Duration.ofDays(7);

    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Mixin
    LoggingOptions logging = new LoggingOptions();

    @Mixin
    StorageOptions storage = new StorageOptions();

    @Mixin
    PoolOptions pools = new PoolOptions();

    @Option(
            names = "--skip-event",
            paramLabel = "PLACE",
            description = "Disown, for good, a record that made an environment read-only. The error names its place.")
    List<String> skippedEvents = new ArrayList<>();

    @Mixin
    SecurityOptions security = new SecurityOptions();
}
