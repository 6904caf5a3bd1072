package dev.millrace.projections.log;

import dev.millrace.schemas.Topics;
import java.nio.file.Path;
import java.util.Map;

/**
 * Where the log is, and who is using it.
 *
 * @param clientProperties passed to every Kafka client; at least {@code bootstrap.servers}
 * @param partitions how many each topic is created with; existing topics keep theirs
 * @param instanceId the same after a restart, so that Kafka need not wait for the dead process to time out
 * @param stateFolder holds the state stores, which can be deleted whenever the service is not running
 */
public record LogSettings(
        Map<String, String> clientProperties, Topics topics, int partitions, String instanceId, Path stateFolder) {}
