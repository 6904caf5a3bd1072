package dev.millrace.bench.rig;

import dev.millrace.app.broker.Ports;
import dev.millrace.schemas.catalog.SchemaType;
import dev.millrace.testkit.Checkout;
import dev.millrace.testkit.RegistryJar;
import dev.millrace.topics.RegistryClient;
import dev.millrace.topics.TopicClients;
import java.io.IOException;
import java.util.Map;

/** The schema registry that testkit/registry builds, on loopback and empty. */
public final class RegistryProcess implements AutoCloseable {
    private final int port = Ports.free();
    private final TopicClients clients = new TopicClients();
    private final RegistryClient client = clients.registry("bench", Map.of("schema.registry.url", url()));
    private final Child child;

    public RegistryProcess(Workspace workspace) throws IOException, InterruptedException {
        child = Child.start(
                new ProcessBuilder(RegistryJar.command(Checkout.java("-Xmx512m", "-XX:+UseSerialGC"), port)),
                workspace.newFolder("registry").resolve("output.log"));
        child.await(() -> client.latest("any")
                .handle((schema, failure) -> failure == null)
                .join());
    }

    public String url() {
        return RegistryJar.url(port);
    }

    /** Gives the schema's id. */
    public int registerAvro(String subject, String schema) {
        return client.register(subject, SchemaType.AVRO, schema).join();
    }

    @Override
    public void close() {
        clients.close();
        child.kill();
    }
}
