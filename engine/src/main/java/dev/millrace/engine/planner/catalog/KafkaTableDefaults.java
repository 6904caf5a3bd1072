package dev.millrace.engine.planner.catalog;

import dev.millrace.engine.kafka.KafkaSources;
import dev.millrace.engine.kafka.OAuthForEachJob;
import dev.millrace.engine.letters.ErrorHandling;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;

/** Where the options of a Kafka table differ from the connector's defaults. Other tables' options pass unchanged. */
public final class KafkaTableDefaults {
    private static final Set<String> CONNECTORS = Set.of("kafka", "upsert-kafka");
    private static final String STARTUP_MODE = "scan.startup.mode";
    private static final String RESET = "properties.auto.offset.reset";

    /** Flink's own default is an hour, and a broker refuses more than 15 minutes unless told otherwise. */
    private static final String TRANSACTION_TIMEOUT_MILLIS = "840000";

    /** Each poll is handed from one thread to another. These records have been fetched already. */
    private static final String RECORDS_OF_A_POLL = "2000";

    /** Kafka's own size for a socket's buffer would keep the system from growing it with the traffic. */
    private static final String SIZED_BY_THE_SYSTEM = "-1";

    /** A consumer cannot close while the broker holds its last fetch, which by default is for half a second. */
    private static final String BOUNDED_FETCH_WAIT_MILLIS = "20";

    private KafkaTableDefaults() {}

    static Map<String, String> ofSource(Map<String, String> given, ErrorHandling handling) {
        if (!isKafka(given)) {
            return given;
        }
        Map<String, String> options = forBundledClient(given);
        options.put("properties." + KafkaSources.ERROR_HANDLING, handling.toString());
        options.putIfAbsent("properties.isolation.level", "read_committed");
        options.putIfAbsent("properties.max.poll.records", RECORDS_OF_A_POLL);
        options.putIfAbsent("properties.receive.buffer.bytes", SIZED_BY_THE_SYSTEM);
        if (!options.getOrDefault("scan.bounded.mode", "unbounded").equalsIgnoreCase("unbounded")) {
            options.putIfAbsent("properties.fetch.max.wait.ms", BOUNDED_FETCH_WAIT_MILLIS);
        }
        if ("kafka".equals(options.get("connector"))) {
            startAtEarliest(options);
        }
        return options;
    }

    static Map<String, String> ofSink(String table, Map<String, String> given) {
        if (!isKafka(given)) {
            return given;
        }
        OwnLog.ofService().refuseWriting(table, given);
        Map<String, String> options = forBundledClient(given);
        options.putIfAbsent("properties.transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS);
        options.putIfAbsent("sink.transactional-id-prefix", "millrace-insert");
        options.putIfAbsent("properties.send.buffer.bytes", SIZED_BY_THE_SYSTEM);
        if (!asksForLess(options)) {
            options.putIfAbsent("sink.delivery-guarantee", "exactly-once");
        }
        return options;
    }

    /** The properties that a client of the table's brokers needs. */
    public static Map<String, String> clientOf(Map<String, String> options) {
        return ConfigurationUtils.getPrefixedKeyValuePairs(
                "properties.", Configuration.fromMap(forBundledClient(options)));
    }

    /** The connector starts at a group's offsets, and fails if there is no group or it has committed none. */
    private static void startAtEarliest(Map<String, String> options) {
        if (!options.containsKey("properties.group.id")) {
            boolean latest = "latest".equalsIgnoreCase(options.get(RESET));
            options.putIfAbsent(STARTUP_MODE, latest ? "latest-offset" : "earliest-offset");
        } else if (options.getOrDefault(STARTUP_MODE, "group-offsets").equalsIgnoreCase("group-offsets")) {
            options.putIfAbsent(RESET, "earliest");
        }
    }

    static boolean isKafka(Map<String, String> options) {
        return CONNECTORS.contains(options.getOrDefault("connector", ""));
    }

    private static Map<String, String> forBundledClient(Map<String, String> given) {
        Map<String, String> options = KafkaClassNames.bundled(given);
        if (OAuthForEachJob.MECHANISM.equals(options.get("properties.sasl.mechanism"))) {
            options.merge(
                    "properties.security.providers", OAuthForEachJob.class.getName(), (own, ours) -> own + "," + ours);
        }
        return options;
    }

    /** A producer with any of these settings cannot have transactions. */
    private static boolean asksForLess(Map<String, String> options) {
        return options.getOrDefault("properties.acks", "").strip().matches("[01]")
                || options.getOrDefault("properties.retries", "").strip().equals("0")
                || options.getOrDefault("properties.enable.idempotence", "")
                        .strip()
                        .equalsIgnoreCase("false");
    }
}
