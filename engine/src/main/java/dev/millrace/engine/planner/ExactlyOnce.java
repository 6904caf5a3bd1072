package dev.millrace.engine.planner;

import static dev.millrace.engine.kafka.KafkaSources.SKIP_MISSING_ROWS;
import static dev.millrace.engine.kafka.TransactionalSink.ACCEPT_LOST_COMMITS;
import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL_DURING_BACKLOG;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_TIMEOUT;
import static org.apache.flink.configuration.CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH;

import dev.millrace.engine.kafka.CheckpointPace;
import dev.millrace.engine.kafka.KafkaSinks;
import dev.millrace.engine.kafka.KafkaSources;
import dev.millrace.engine.planner.config.StatementSettings;
import dev.millrace.schemas.Refusal;
import java.util.function.Predicate;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointCoordinatorConfiguration;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Prepares an insert's plan for reading and writing Kafka exactly once. */
final class ExactlyOnce {
    private ExactlyOnce() {}

    static void install(StreamGraph graph, StatementSettings settings, Predicate<StreamNode> mayFold) {
        KafkaSources.install(graph, skipsMissingRows(settings));
        KafkaSinks sinks = KafkaSinks.install(graph, acceptedLoss(settings), mayFold);
        if (sinks.isEmpty() || !settings.isStreaming()) {
            return;
        }
        CheckpointConfig checkpoints = graph.getCheckpointConfig();
        if (settings.requested(CHECKPOINTING_INTERVAL.key()).isEmpty()
                && settings.requested(CHECKPOINTING_INTERVAL_DURING_BACKLOG.key())
                        .isEmpty()) {
            CheckpointPace.plan(graph, sinks.shortestTimeoutMillis());
        }
        if (!graph.isEnableCheckpointsAfterTasksFinish()) {
            throw new Refusal(
                    INVALID,
                    ("With '%s' = 'false', no checkpoint would commit the last rows of a Kafka table. Remove the"
                                    + " setting, or give the table 'sink.delivery-guarantee' = 'at-least-once'.")
                            .formatted(ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key()));
        }
        long pause = Math.max(checkpoints.getCheckpointInterval(), checkpoints.getMinPauseBetweenCheckpoints());
        if (pause >= sinks.shortestTimeoutMillis()) {
            throw new Refusal(
                    INVALID,
                    ("Checkpoints are %d ms apart, and Kafka aborts a transaction after %d ms, so no row would be committed."
                                    + " Shorten 'execution.checkpointing.interval', raise the table's"
                                    + " 'properties.transaction.timeout.ms', or give the table"
                                    + " 'sink.delivery-guarantee' = 'at-least-once'.")
                            .formatted(pause, sinks.shortestTimeoutMillis()));
        }
        if (settings.requested(CHECKPOINTING_TIMEOUT.key()).isEmpty()) {
            expireCheckpointsFirst(graph, sinks.shortestTimeoutMillis());
        }
    }

    /**
     * A transaction is open from one checkpoint's start to the next one's end. If Kafka aborts it and that checkpoint
     * completes all the same, its rows are lost, while a checkpoint that times out only has them written again.
     */
    private static void expireCheckpointsFirst(StreamGraph graph, long transactionMillis) {
        CheckpointConfig checkpoints = graph.getCheckpointConfig();
        long interval = checkpoints.getCheckpointInterval();
        long available = Math.min(
                transactionMillis - interval, (transactionMillis - checkpoints.getMinPauseBetweenCheckpoints()) / 2);
        checkpoints.setCheckpointTimeout(Math.max(
                CheckpointCoordinatorConfiguration.MINIMAL_CHECKPOINT_TIME,
                Math.min(checkpoints.getCheckpointTimeout(), available * 9 / 10)));
        graph.createJobCheckpointingSettings();
    }

    private static boolean skipsMissingRows(StatementSettings settings) {
        String value = settings.requested(SKIP_MISSING_ROWS).orElse("false").strip();
        if (!value.matches("(?i)true|false")) {
            throw new Refusal(INVALID, "Configuration '%s' must be true or false.".formatted(SKIP_MISSING_ROWS));
        }
        return Boolean.parseBoolean(value);
    }

    private static long acceptedLoss(StatementSettings settings) {
        String checkpoint = settings.requested(ACCEPT_LOST_COMMITS).orElse("0").strip();
        if (!checkpoint.matches("\\d{1,18}")) {
            throw new Refusal(
                    INVALID,
                    "Configuration '%s' must be the number of the checkpoint that the statement's failure names."
                            .formatted(ACCEPT_LOST_COMMITS));
        }
        return Long.parseLong(checkpoint);
    }
}
