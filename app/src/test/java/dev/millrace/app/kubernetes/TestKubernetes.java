package dev.millrace.app.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.collect.Maps;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Wait;
import dev.millrace.app.serve.OpenResources;
import dev.millrace.pools.kubernetes.KubernetesApi;
import dev.millrace.pools.kubernetes.KubernetesLogin;
import dev.millrace.testkit.Relay;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An API server on loopback, with an operator. It is a fake, unless {@code -Dkubernetes.admin} and
 * {@code -Dkubernetes.login} name kubeconfigs for a real one: the operator's, and Millrace's.
 */
public final class TestKubernetes implements AutoCloseable {
    public static final String NAMESPACE = "flink";
    public static final String IMAGE = StandInOperator.IMAGE;

    private static final boolean REAL = System.getProperty("kubernetes.admin") != null;
    private static final String DEPLOYMENTS =
            "/apis/flink.apache.org/v1beta1/namespaces/" + NAMESPACE + "/flinkdeployments";

    /** Between Millrace and the API server. */
    final Relay cable;

    final Ingress ingress = new Ingress();
    final StandInOperator operator;

    private final OpenResources resources = new OpenResources();
    private final Path folder;
    private final KubernetesApi admin;

    public TestKubernetes(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        Path admins = REAL ? Path.of(System.getProperty("kubernetes.admin")) : fakeServersKubeconfig();
        Path millraces = REAL ? Path.of(System.getProperty("kubernetes.login")) : admins;
        URI server = URI.create(KubernetesLogin.fromKubeconfig(admins).server());
        Preconditions.checkState(
                server.getHost().equals("127.0.0.1"), "The tests use no API server but one on loopback");
        Preconditions.checkState(
                KubernetesLogin.fromKubeconfig(millraces).server().equals(server.toString()),
                "The kubeconfigs name two servers");
        resources.add(ingress);
        this.cable = resources.add(new Relay(server.getPort()));
        this.admin = resources.add(new KubernetesApi(KubernetesLogin.fromKubeconfig(admins)));
        this.operator = resources.add(new StandInOperator(this, ingress, folder));
        Files.writeString(kubeconfig(), Files.readString(millraces).replace(server.getAuthority(), cable.address()));
    }

    /** Millrace's. */
    public Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    public String restAddresses() {
        return ingress.template();
    }

    /** A CMF pool's clusterSpec. */
    public Map<String, Object> clusterSpec(String image, int slots) {
        Map<String, Object> resource = Map.of("resource", Map.of("cpu", 1, "memory", "1g"));
        return Map.of(
                "flinkVersion", "v2_2",
                "image", image,
                "flinkConfiguration",
                        Map.of(
                                "taskmanager.numberOfTaskSlots",
                                String.valueOf(slots),
                                "execution.checkpointing.dir",
                                "file:" + folder.resolve("state")),
                "jobManager", resource,
                "taskManager", resource);
    }

    /** By name. */
    Map<String, JsonNode> deployments() {
        return admin.get(DEPLOYMENTS)
                .path("items")
                .valueStream()
                .collect(Collectors.toMap(
                        resource -> resource.at("/metadata/name").asText(), resource -> resource));
    }

    /** Those that carry the environment's name. */
    Map<String, JsonNode> deploymentsOf(Env env) {
        return Maps.filterValues(
                deployments(),
                resource -> resource.at("/metadata/annotations")
                        .path("millrace.dev/environment")
                        .asText()
                        .equals(env.name()));
    }

    /** Waits until the environment has just one, and gives that. */
    JsonNode onlyDeploymentOf(Env env) {
        return Wait.until("one FlinkDeployment", () -> deploymentsOf(env), all -> all.size() == 1)
                .values()
                .iterator()
                .next();
    }

    void awaitNoneOf(Env env) {
        Wait.until("the last FlinkDeployment's end", () -> deploymentsOf(env), Map::isEmpty);
    }

    /** As someone else would. No cluster comes of it. */
    void create(String name, JsonNode labels) {
        admin.send(
                "POST",
                DEPLOYMENTS,
                Map.of(
                        "apiVersion",
                        "flink.apache.org/v1beta1",
                        "kind",
                        "FlinkDeployment",
                        "metadata",
                        Map.of("name", name, "labels", labels),
                        "spec",
                        Map.of("image", "theirs")));
    }

    void delete(String name) {
        admin.send("DELETE", DEPLOYMENTS + "/" + name, Map.of());
    }

    void patch(String path, String part, Map<String, ?> fields) {
        admin.send("PATCH", DEPLOYMENTS + "/" + path, Map.of(part, fields));
    }

    @Override
    public void close() {
        cable.mend();
        if (REAL) {
            Maps.filterValues(
                            deployments(),
                            resource -> !resource.path("metadata").has("deletionTimestamp"))
                    .keySet()
                    .forEach(this::delete);
            Wait.until("an empty namespace", () -> deployments().isEmpty());
        }
        resources.close();
    }

    private Path fakeServersKubeconfig() throws IOException {
        return Files.writeString(folder.resolve("admin"), """
                current-context: test
                clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: test, user: {token: %s}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                """.formatted(
                        resources.add(new FakeApiServer()).port(), FakeApiServer.TOKEN));
    }
}
