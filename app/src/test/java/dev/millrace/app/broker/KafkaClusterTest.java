package dev.millrace.app.broker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaClusterTest {
    @Test
    void aSilentClusterIsNamed() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();

            assertThatThrownBy(() ->
                            KafkaCluster.connect(Map.of("bootstrap.servers", address, "request.timeout.ms", "200")))
                    .hasMessageStartingWith("Cannot use Kafka at " + address + ": it does not answer.");
        }
    }

    @Test
    void anAddressWithoutAPortIsNamed() {
        assertThatThrownBy(() -> KafkaCluster.connect(Map.of("bootstrap.servers", "127.0.0.1")))
                .hasMessageContaining("Invalid url in bootstrap.servers: 127.0.0.1.");
    }
}
