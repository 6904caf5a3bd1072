package dev.millrace.app.serve;

import dev.millrace.app.Logging;
import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** The settings of the service's own log. */
final class LoggingOptions {
    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text, the default, or json.")
    Logging.Format format = Logging.Format.TEXT;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "Of Millrace's own messages: error, warn, info or debug. Default: warn.")
    Level level = Level.WARN;
}
