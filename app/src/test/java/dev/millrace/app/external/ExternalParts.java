package dev.millrace.app.external;

import dev.millrace.app.broker.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A Kafka broker, an S3 store and a Flink session cluster on loopback, none of them Millrace's own. */
abstract class ExternalParts implements AutoCloseable {
    static final String KAFKA_PASSWORD = "kafka-hunter2";
    static final String ACCESS_KEY = "millrace";
    static final String SECRET_KEY = "s3-hunter2";

    final int saslPort = Ports.free();
    final int plainPort = Ports.free();
    final String storeUrl = "http://127.0.0.1:" + Ports.free();

    /** Returns before they are ready. Containers are used only when asked for, with -Dmillrace.containers. */
    static ExternalParts start(Path folder) throws IOException {
        return Boolean.getBoolean("millrace.containers") ? new Containers() : new ChildProcesses(folder);
    }

    static String jaas(String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"millrace\" password=\"%s\";"
                .formatted(password);
    }

    abstract String flinkUrl();

    abstract void stopStore();

    /** With all that it held before. */
    abstract void startStore() throws IOException;

    @Override
    public abstract void close();

    /** Millrace has to log in. The listener without a login is for tables. */
    Map<String, String> brokerSettings() {
        int controller = Ports.free();
        String listeners = "SECURE://127.0.0.1:%d,PLAINTEXT://127.0.0.1:%d".formatted(saslPort, plainPort);
        return Map.of(
                "listeners",
                listeners + ",CONTROLLER://127.0.0.1:" + controller,
                "advertised.listeners",
                listeners,
                "controller.quorum.voters",
                "1@127.0.0.1:" + controller,
                "listener.security.protocol.map",
                "SECURE:SASL_PLAINTEXT,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.secure.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_millrace=\"%s\";"
                        .formatted(KAFKA_PASSWORD));
    }

    /** Flink's settings for the store, as YAML. */
    String flinkStoreSettings() {
        return """
                s3.endpoint: %s
                s3.path.style.access: true
                s3.access-key: %s
                s3.secret-key: %s
                security.delegation.tokens.enabled: false
                """.formatted(storeUrl, ACCESS_KEY, SECRET_KEY);
    }
}
