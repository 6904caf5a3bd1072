package dev.millrace.app.broker;

import com.google.common.base.Throwables;
import dev.millrace.app.CommandFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** First contact with a cluster that somebody else runs. */
public final class KafkaCluster {
    private static final String PATIENCE_MS = "10000";

    private KafkaCluster() {}

    /** Returns a client that has been answered, or fails in bounded time with the reason. */
    public static Admin connect(Map<String, String> clientProperties) throws InterruptedException {
        Map<String, Object> config = new HashMap<>(clientProperties);
        config.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MS);
        config.putIfAbsent(
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                config.get(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG));
        try {
            Admin admin = Admin.create(config);
            try {
                admin.describeCluster().nodes().get();
                return admin;
            } catch (ExecutionException e) {
                admin.close(Duration.ZERO);
                throw failure(clientProperties, e);
            }
        } catch (KafkaException e) {
            throw failure(clientProperties, e);
        }
    }

    public static CommandFailure failure(Map<String, String> clientProperties, Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String reason = cause instanceof TimeoutException ? "it does not answer" : cause.toString();
        return new CommandFailure(
                "Cannot use Kafka at %s: %s. Check --kafka.bootstrap-servers, and the security settings in --kafka.property."
                        .formatted(
                                clientProperties.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG),
                                reason.replaceFirst("^[\\w.]+\\.(\\w+:)", "$1").replaceFirst("\\.$", "")),
                failure);
    }
}
