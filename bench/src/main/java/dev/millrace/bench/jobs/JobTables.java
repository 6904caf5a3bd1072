package dev.millrace.bench.jobs;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.rig.RegistryProcess;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Makes a job's topics, and the statements that set a contender up for it. */
final class JobTables {
    private final ObservedBroker broker;
    private final Supplier<RegistryProcess> registry;
    private final Set<String> filled = new HashSet<>();
    private int outputs;

    JobTables(ObservedBroker broker, Supplier<RegistryProcess> registry) {
        this.broker = broker;
        this.registry = registry;
    }

    synchronized String newOutputTopic() throws Exception {
        String topic = "output-" + ++outputs;
        broker.create(topic);
        return topic;
    }

    /** Input topics are filled when they are first needed. */
    synchronized List<String> setUp(Entrant entrant, KafkaJob job, int records, String outputTopic) throws Exception {
        JobKind kind = job.kind();
        List<String> statements = new ArrayList<>();
        entrant.settings(kind).forEach((key, value) -> statements.add("SET '%s' = '%s'".formatted(key, value)));
        statements.addAll(table(
                "orders",
                kind.inputColumns(job.orders()),
                input(entrant, job.width().name(), job.format(), job.orders(), records)));
        if (kind == JobKind.JOIN) {
            statements.addAll(table(
                    "customers",
                    ShopData.CUSTOMERS.columns(),
                    input(entrant, "CUSTOMERS", job.format(), ShopData.CUSTOMERS, ShopData.CUSTOMER_COUNT)));
        }
        Map<String, String> output = options(outputTopic, job.format(), entrant.sinkOptions());
        if (kind.updates()) {
            output.put("connector", "upsert-kafka");
            output.putAll(job.format().options("key", registry));
        }
        statements.addAll(table("results", kind.outputColumns(job.orders()), output));
        return statements;
    }

    private Map<String, String> input(Entrant entrant, String name, WireFormat format, RecordShape shape, int records)
            throws Exception {
        String topic = "%s-%s-%d".formatted(name, format, records).toLowerCase(Locale.ROOT);
        if (filled.add(topic)) {
            broker.fill(topic, records, shape, format.encoder(topic, shape.schema(), registry));
        }
        Map<String, String> options = options(topic, format, entrant.sourceOptions());
        options.put("scan.startup.mode", "earliest-offset");
        options.put("scan.bounded.mode", "latest-offset");
        return options;
    }

    private Map<String, String> options(String topic, WireFormat format, Map<String, String> tuning) {
        Map<String, String> options = new TreeMap<>(tuning);
        options.putAll(Map.of("connector", "kafka", "topic", topic, "properties.bootstrap.servers", broker.address()));
        options.putAll(format.options("value", registry));
        return options;
    }

    private static List<String> table(String name, String columns, Map<String, String> options) {
        String with = options.entrySet().stream()
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining(", "));
        return List.of("DROP TABLE IF EXISTS " + name, "CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, with));
    }
}
