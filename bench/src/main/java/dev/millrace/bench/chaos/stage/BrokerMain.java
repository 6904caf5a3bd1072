package dev.millrace.bench.chaos.stage;

import dev.millrace.app.Logging;
import dev.millrace.app.broker.EmbeddedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import org.slf4j.event.Level;

/** Kafka's own main class, on the service's class path so that it starts from the same class-data archive. */
final class BrokerMain {
    private BrokerMain() {}

    /** Takes the node's folder, its id and the cluster's id. */
    public static void main(String[] arguments) throws Exception {
        Path home = Path.of(arguments[0]);
        Logging.forServer(home.resolve("warnings.log"), Logging.Format.TEXT, Level.WARN);
        if (Files.notExists(home.resolve("log"))) {
            EmbeddedBroker.format(home.resolve("log").toString(), Integer.parseInt(arguments[1]), arguments[2]);
        }
        Kafka.main(new String[] {home.resolve("server.properties").toString()});
    }
}
