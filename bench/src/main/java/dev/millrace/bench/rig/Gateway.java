package dev.millrace.bench.rig;

import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import dev.millrace.app.broker.Ports;
import dev.millrace.client.JsonClient;
import dev.millrace.testkit.Checkout;
import dev.millrace.testkit.StockFlink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Flink's SQL Gateway on a session cluster: three processes, sized as Flink's own scripts size them. */
public final class Gateway implements Contender {
    private static final int SLOTS = 16;

    private static final String SETTINGS = """
            sql-gateway.endpoint.rest.address: 127.0.0.1
            sql-gateway.endpoint.rest.bind-address: 127.0.0.1
            sql-gateway.endpoint.rest.port: %d
            sql-gateway.session.idle-timeout: 1 d
            execution.target: remote
            """;

    private static final String TUNING = """
            slotmanager.requirement-check.delay: 0 ms
            slot.request.max-interval: 0 ms
            """;

    private static final List<String> THROUGHPUT_JAVA =
            Checkout.java("-Xms4g", "-Xmx4g", "-Xmn2g", "-XX:+UseParallelGC", "-XX:+AlwaysPreTouch");

    public enum Variant {
        DEFAULT,
        TUNED,
        /** Tuned, and with the quick compiler only, which starts fastest. */
        QUICK_START,
        /** Tuned, and with a TaskManager that is set up for records a second. */
        THROUGHPUT
    }

    private final Path folder;
    private final Variant variant;
    private final StockFlink flink;
    private final Path[] libraries;
    private final int port = Ports.free();
    private final JsonClient http = new JsonClient("http://127.0.0.1:" + port);
    private final List<Child> children = new ArrayList<>();

    public Gateway(Workspace workspace, Variant variant, Path... libraries) throws IOException {
        this.libraries = libraries;
        this.folder = workspace.newFolder("gateway");
        this.variant = variant;
        this.flink =
                new StockFlink(folder, SLOTS, SETTINGS.formatted(port) + (variant == Variant.DEFAULT ? "" : TUNING));
    }

    /** With the Kafka connector and the Avro format as in Flink's lib folder, so that no job loads them anew. */
    public static Gateway withKafka(Workspace workspace, Variant variant) throws IOException {
        try (var jars = Files.newDirectoryStream(Workspace.HOME.resolve("engine/target/lib"), "flink-sql-*.jar")) {
            return new Gateway(workspace, variant, Iterables.toArray(jars, Path.class));
        }
    }

    @Override
    public void start() throws IOException, InterruptedException {
        Child jobManager = launch("jobmanager", flink.jobManager(java("1g"), libraries));
        launch(
                "taskmanager",
                flink.taskManager(variant == Variant.THROUGHPUT ? THROUGHPUT_JAVA : java("512m"), libraries));
        Path[] withGateway = ObjectArrays.concat(libraries, Workspace.HOME.resolve("bench/target/gateway/*"));
        launch("gateway", flink.program(java("1g"), "org.apache.flink.table.gateway.SqlGateway", withGateway))
                .await(() -> http.get("/v2/info").isObject());
        var cluster = new JsonClient(flink.restAddress());
        jobManager.await(() -> cluster.get("/overview").path("taskmanagers").asInt() == 1);
    }

    @Override
    public ContenderSession open(Workload workload) {
        return new GatewaySession(http, new JsonClient(flink.restAddress()), workload);
    }

    @Override
    public List<ProcessHandle> processes() {
        return children.stream().map(child -> child.process().toHandle()).toList();
    }

    @Override
    public void close() {
        children.forEach(Child::kill);
    }

    private List<String> java(String heap) {
        return Checkout.java(
                "-Xms" + heap, "-Xmx" + heap, "-XX:TieredStopAtLevel=" + (variant == Variant.QUICK_START ? 1 : 4));
    }

    private Child launch(String name, ProcessBuilder program) throws IOException {
        Child child = Child.start(program, folder.resolve(name + ".log"));
        children.add(child);
        return child;
    }
}
