package dev.millrace.engine.planner.config;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static org.apache.flink.util.Preconditions.checkArgument;

import dev.millrace.engine.internals.LongLists;
import dev.millrace.engine.kafka.KafkaSources;
import dev.millrace.engine.kafka.TransactionalSink;
import dev.millrace.engine.letters.ErrorHandling;
import dev.millrace.engine.mistake.Nearest;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.SessionProperty;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;

/** The options that Flink reads from a job's configuration. Flink itself parses a value only when it needs it. */
final class KnownOptions {
    private static final Map<String, ConfigOption<?>> BY_KEY = index(
            BatchExecutionOptions.class,
            CheckpointingOptions.class,
            CoreOptions.class,
            ExecutionConfigOptions.class,
            ExecutionOptions.class,
            MetricOptions.class,
            OptimizerConfigOptions.class,
            PipelineOptions.class,
            RestartStrategyOptions.class,
            RocksDBConfigurableOptions.class,
            RocksDBOptions.class,
            StateBackendOptions.class,
            StateChangelogOptions.class,
            StateRecoveryOptions.class,
            TableConfigOptions.class);

    private static final Set<String> SPELLINGS = Stream.of(
                    BY_KEY.keySet().stream(),
                    Arrays.stream(SessionProperty.values()).map(SessionProperty::key),
                    Stream.of(
                            SessionProperty.TIME_ZONE,
                            ErrorHandling.OF_FUNCTIONS + ErrorHandling.MODE,
                            ErrorHandling.OF_FUNCTIONS + ErrorHandling.TARGET,
                            ErrorHandling.MODE,
                            ErrorHandling.TARGET,
                            ErrorHandling.MARGIN,
                            KafkaSources.SKIP_MISSING_ROWS,
                            LongLists.LEAST_SIZE.key(),
                            TransactionalSink.ACCEPT_LOST_COMMITS))
            .flatMap(keys -> keys)
            .collect(Collectors.toUnmodifiableSet());

    private KnownOptions() {}

    /** Today's name for a key, so that an older spelling takes part in precedence and dodges no rule. */
    static String currentKey(String key) {
        ConfigOption<?> option = BY_KEY.get(key);
        return option == null ? key : option.key();
    }

    static boolean isKnown(String key) {
        return BY_KEY.containsKey(key);
    }

    /** Throws {@link Refusal} for a key that is nearly a known one. Others may be a connector's or a function's. */
    static void refuseSlip(String key, String place) {
        if (!key.startsWith(JobParameters.PREFIX)) {
            Nearest.slipOf(key, SPELLINGS).ifPresent(meant -> {
                throw new Refusal(
                        INVALID, "'%s' in %s is not a setting.%s".formatted(key, place, Nearest.question(meant)));
            });
        }
    }

    /** Throws {@link Refusal} if Flink knows the key and cannot use the value. */
    static void check(String key, String value) {
        ConfigOption<?> option = BY_KEY.get(key);
        if (option == null) {
            return;
        }
        TableConfig alone = TableConfig.getDefault().set(key, value);
        try {
            alone.get(option);

            checkUsable(alone);
        } catch (RuntimeException e) {
            Throwable reason = e.getCause() == null ? e : e.getCause();
            throw new Refusal(
                    INVALID,
                    "Configuration '%s' cannot be '%s': %s"
                            .formatted(
                                    key,
                                    value,
                                    String.valueOf(reason.getMessage()).replaceAll("\\s+", " ")));
        }
    }

    /** Some values have the right type and are wrong all the same. */
    private static void checkUsable(TableConfig config) {
        config.getLocalTimeZone();
        config.getOptional(RestartStrategyOptions.RESTART_STRATEGY)
                .ifPresent(RestartStrategyOptions.RestartStrategyType::of);
        checkArgument(config.get(CoreOptions.DEFAULT_PARALLELISM) > 0, "use 1 or more.");
        checkArgument(
                config.get(TableConfigOptions.TABLE_SQL_DIALECT).equalsIgnoreCase("default"), "only 'default' exists.");
        checkArgument(
                config.get(StateBackendOptions.STATE_BACKEND).matches("(?i)hashmap|rocksdb|.+\\..+"),
                "use hashmap, rocksdb, or the class name of a factory.");
    }

    private static Map<String, ConfigOption<?>> index(Class<?>... holders) {
        List<ConfigOption<?>> options = Stream.of(holders)
                .flatMap(holder -> ConfigUtils.getAllConfigOptions(holder).stream())
                .toList();
        var byKey = new HashMap<String, ConfigOption<?>>();
        options.forEach(option -> byKey.put(option.key(), option));
        options.forEach(option -> option.fallbackKeys().forEach(older -> byKey.putIfAbsent(older.getKey(), option)));
        return Map.copyOf(byKey);
    }
}
