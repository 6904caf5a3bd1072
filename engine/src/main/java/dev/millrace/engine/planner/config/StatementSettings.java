package dev.millrace.engine.planner.config;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.engine.letters.ErrorHandling;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.sql.SecretReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.Configuration;

/** A statement's Flink configuration: our defaults, under what was asked for, under what we force. */
public final class StatementSettings {
    private static final String RUNTIME_MODE = "execution.runtime-mode";
    static final String PARALLELISM = "parallelism.default";

    /** At -1, it follows the other. */
    static final String OPERATOR_PARALLELISM = "table.exec.resource.default-parallelism";

    private static final Map<String, String> INSERT_DEFAULTS = Map.of("restart-strategy.type", "exponential-delay");

    private static final Map<String, String> STREAMING_INSERT_DEFAULTS = Map.of(
            "execution.checkpointing.interval", "10 s",
            "execution.checkpointing.mode", "EXACTLY_ONCE",
            // State cannot move to another maximum, and Flink's own depends on the first parallelism.
            "pipeline.max-parallelism", "720");

    private static final Map<String, String> BOUNDED_INSERT_DEFAULTS =
            Map.of("restart-strategy.exponential-delay.attempts-before-reset-backoff", "3");

    private static final Map<String, String> FORCED_ON_QUERIES = Map.of(
            // A restart would send rows a second time.
            "restart-strategy.type", "none",
            // Inserting record timestamps would limit a query to one event-time column.
            "table.exec.sink.rowtime-inserter", "DISABLED");

    private static final Map<String, String> FORCED_ON_COMPARISONS = Map.of(
            PARALLELISM,
            "1",
            OPERATOR_PARALLELISM,
            "-1",
            "execution.batch-shuffle-mode",
            "ALL_EXCHANGES_PIPELINED",
            "table.optimizer.agg-phase-strategy",
            "ONE_PHASE",
            "table.optimizer.distinct-agg.split.enabled",
            "false",
            // Flink would choose it for an accumulator that is one number, and then take no user's function.
            "table.exec.disabled-operators",
            "HashAgg",
            ErrorHandling.MARGIN,
            String.valueOf(Integer.MAX_VALUE));

    private static final Map<String, String> FORCED_ON_STREAMING_INSERTS = Map.of(
            "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
            // State is saved with its chain's maximum parallelism, and a rescale regroups the chains.
            "pipeline.operator-chaining.chain-operators-with-different-max-parallelism", "false",
            // The raw material of OperatorUids.
            "table.exec.uid.generation", "ALWAYS",
            "table.exec.uid.format", "<type>_<transformation>",
            "table.exec.simplify-operator-name-enabled", "true");

    /** The adaptive batch scheduler finishes planning on the cluster, and needs a stream graph for that. */
    private static final Map<String, String> FORCED_ON_BATCH = Map.of("jobmanager.scheduler", "Default");

    /** Accepted, because CMF's users set them, and then left to the pool. */
    static final List<String> CHOSEN_BY_THE_POOL = List.of(
            "execution.checkpointing.dir",
            "execution.checkpointing.savepoint-dir",
            "execution.checkpointing.storage",
            "task.cancellation.timeout");

    private final Execution execution;
    private final int parallelism;
    private final Map<String, String> requested;

    private StatementSettings(Execution execution, int parallelism, Map<String, String> requested) {
        this.execution = execution;
        this.parallelism = parallelism;
        this.requested = requested;
    }

    /** Throws {@link Refusal} for a reserved key or a value that does not parse. */
    public static StatementSettings of(Execution execution, int parallelism, Layers layers) {
        var requested = new HashMap<String, String>();
        for (Layer layer : layers.all()) {
            new TreeMap<>(layer.settings()).forEach((key, value) -> {
                ReservedKeys.check(key);
                KnownOptions.check(key, value);
                requested.put(key, value);
            });
        }
        CHOSEN_BY_THE_POOL.forEach(requested::remove);
        if ("AUTOMATIC".equalsIgnoreCase(requested.get(RUNTIME_MODE))) {
            throw new Refusal(INVALID, "Configuration '%s' must be STREAMING or BATCH.".formatted(RUNTIME_MODE));
        }
        return new StatementSettings(execution, parallelism, requested);
    }

    /** What the statement or its environment set the key to, as opposed to a default. */
    public Optional<String> requested(String key) {
        return Optional.ofNullable(requested.get(key));
    }

    /** Flink's own options are left as written: it quotes their values in too many places. */
    public StatementSettings withSecrets(UnaryOperator<Map<String, String>> resolver) {
        var referring = new HashMap<>(requested);
        referring.keySet().removeIf(KnownOptions::isKnown);
        referring.values().removeIf(value -> !value.contains(SecretReference.OPENING));
        return referring.isEmpty() ? this : with(resolver.apply(referring));
    }

    public boolean isInsert() {
        return execution == Execution.INSERT;
    }

    public boolean leavesModeOpen() {
        return !requested.containsKey(RUNTIME_MODE);
    }

    public StatementSettings inBatchMode() {
        return with(Map.of(RUNTIME_MODE, "BATCH"));
    }

    /** As a query of a comparison, whose job must run in one slot and keep each accumulator in one operator. */
    public StatementSettings forComparison(Map<String, String> changes) {
        var changed = new HashMap<>(requested);
        changed.keySet().removeIf(key -> key.startsWith("execution.checkpointing.") || key.startsWith("state."));
        changed.putAll(FORCED_ON_COMPARISONS);
        changed.putAll(changes);
        return new StatementSettings(Execution.QUERY, 1, changed);
    }

    private StatementSettings with(Map<String, String> changes) {
        var changed = new HashMap<>(requested);
        changed.putAll(changes);
        return new StatementSettings(execution, parallelism, changed);
    }

    public boolean isStreaming() {
        return !"BATCH".equalsIgnoreCase(requested.get(RUNTIME_MODE));
    }

    public Configuration toConfiguration() {
        var values = new HashMap<String, String>();
        values.put(PARALLELISM, "1");
        // Flink parses any longer class twice in order to split its methods. The JIT still takes a method of this
        // length.
        values.put("table.generated-code.max-length", "12000");
        values.putAll(isInsert() ? INSERT_DEFAULTS : Map.of());
        values.putAll(isStreamingInsert() ? STREAMING_INSERT_DEFAULTS : Map.of());
        values.putAll(requested);
        values.putAll(forced());
        return Configuration.fromMap(values);
    }

    /** What overrides every layer. */
    Map<String, String> forced() {
        var values = new HashMap<String, String>();
        values.putAll(execution == Execution.QUERY ? FORCED_ON_QUERIES : Map.of());
        values.putAll(isStreamingInsert() ? FORCED_ON_STREAMING_INSERTS : Map.of());
        values.putAll(isStreaming() ? Map.of() : FORCED_ON_BATCH);
        // Clients send 1 when nobody chose. Any other number was chosen, as a rescale does.
        if (parallelism > 1) {
            values.put(PARALLELISM, Integer.toString(parallelism));
            values.put(OPERATOR_PARALLELISM, "-1");
        }
        return values;
    }

    private boolean isStreamingInsert() {
        return isInsert() && isStreaming();
    }

    /** Adds the defaults that apply once planning has shown that an insert's input ends. */
    public void limitRestarts(Configuration configuration) {
        BOUNDED_INSERT_DEFAULTS.forEach(
                (key, value) -> configuration.setString(key, requested.getOrDefault(key, value)));
    }
}
