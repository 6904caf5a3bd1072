package dev.millrace.app.broker;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real single-node KRaft broker on loopback. {@link BrokerAccess} starts the one that guards a log. */
public final class EmbeddedBroker implements AutoCloseable {
    static final int NODE_ID = 1;
    private static final String CONTROLLER = "CONTROLLER";

    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("process.roles", "broker,controller"),
            // There is no replica, so only fsync before the acknowledgement survives a power cut.
            Map.entry("log.flush.interval.messages", "1"),
            Map.entry("offsets.topic.replication.factor", "1"),
            Map.entry("offsets.topic.num.partitions", "1"),
            Map.entry("transaction.state.log.replication.factor", "1"),
            Map.entry("transaction.state.log.min.isr", "1"),
            Map.entry("transaction.state.log.num.partitions", "1"),
            Map.entry("share.coordinator.state.topic.replication.factor", "1"),
            Map.entry("share.coordinator.state.topic.min.isr", "1"),
            // Each of these is a wait on a command's way to its commit.
            Map.entry("group.coordinator.append.linger.ms", "0"),
            Map.entry("add.partitions.to.txn.retry.backoff.ms", "1"),
            Map.entry("group.initial.rebalance.delay.ms", "0"),
            // After a hard kill the controller must give up on the dead broker before it accepts the new one.
            Map.entry("broker.session.timeout.ms", "1500"),
            Map.entry("broker.heartbeat.interval.ms", "500"),
            // The first sweep must not abort what a killed insert left before the restarted server has committed it.
            Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "120000"),
            Map.entry("controlled.shutdown.enable", "false"),
            // Left on, an idle controller writes and syncs an empty record twice a second.
            Map.entry("metadata.max.idle.interval.ms", "0"),
            Map.entry("log.cleaner.dedupe.buffer.size", String.valueOf(8 << 20)),
            Map.entry("log.index.size.max.bytes", String.valueOf(1 << 20)),
            Map.entry("num.network.threads", "2"),
            Map.entry("num.io.threads", "4"),
            Map.entry("background.threads", "2"),
            // Nothing reads the broker's own metrics, and a start would spend time on offering each of them over JMX.
            Map.entry("metrics.jmx.exclude", ".*"),
            Map.entry("metric.reporters", ""));

    private final KafkaRaftServer server;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Formats the folder on first use. {@code overrides} are broker settings. */
    public static EmbeddedBroker start(Path folder, int port, Map<String, String> overrides) throws Exception {
        String directory = Files.createDirectories(folder).toAbsolutePath().toString();
        if (Files.notExists(folder.resolve("meta.properties"))) {
            format(directory, NODE_ID, Uuid.randomUuid().toString());
        }
        String controller = "127.0.0.1:" + Ports.free();
        Map<String, String> config = new HashMap<>(SETTINGS);
        config.put("node.id", String.valueOf(NODE_ID));
        config.put("log.dirs", directory);
        config.put("listeners", "PLAINTEXT://127.0.0.1:%d,%s://%s".formatted(port, CONTROLLER, controller));
        config.put("controller.listener.names", CONTROLLER);
        config.put("controller.quorum.voters", NODE_ID + "@" + controller);
        config.putAll(overrides);
        var server = new KafkaRaftServer(new KafkaConfig(config, false), Time.SYSTEM);
        server.startup();
        return new EmbeddedBroker(server, port);
    }

    public String bootstrapServers() {
        return "127.0.0.1:" + port;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    /** Prepares an empty folder for a node whose controller listener is named CONTROLLER. */
    public static void format(String directory, int nodeId, String clusterId) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(nodeId)
                .setClusterId(clusterId)
                .setDirectories(List.of(directory))
                .setMetadataLogDirectory(directory)
                .setControllerListenerName(CONTROLLER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .run();
    }
}
