package dev.millrace.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One environment of a server. */
public final class EnvironmentClient {
    private static final String ENVIRONMENTS = "/cmf/api/v1/environments";

    private final JsonClient http;
    private final String name;

    public EnvironmentClient(JsonClient http, String name) {
        this.http = http;
        this.name = name;
    }

    public String path() {
        return ENVIRONMENTS + "/" + JsonClient.escape(name);
    }

    /** Asks first, because a POST would reset the settings of one that exists. */
    public void createIfMissing() {
        if (!http.exists(path())) {
            http.send("POST", ENVIRONMENTS, Map.of("name", name, "kubernetesNamespace", "flink"));
        }
    }

    /** A shared pool on the server's own Flink cluster. */
    public void createLocalPoolIfMissing(String pool) {
        if (!http.exists(path("compute-pools", pool))) {
            create("compute-pools", "ComputePool", pool, Map.of("type", "SHARED", "clusterSpec", Map.of()));
        }
    }

    public JsonNode create(String collection, String kind, String objectName, Map<String, ?> spec) {
        return http.send("POST", path(collection), resource(kind, objectName, spec));
    }

    public JsonNode get(String collection, String objectName) {
        return http.get(path(collection, objectName));
    }

    public void delete(String collection, String objectName) {
        http.delete(path(collection, objectName));
    }

    /** The items of all pages. */
    public List<JsonNode> list(String collection) {
        return http.list(path(collection));
    }

    /** Creates the artifact, or adds a version if the bytes are new. Returns the artifact as it is now. */
    public JsonNode upload(String artifact, Path file) {
        Map<String, ?> description = resource("Artifact", artifact, Map.of());
        return http.exists(path("artifacts", artifact))
                ? http.upload("PUT", path("artifacts", artifact), "artifact", description, file)
                : http.upload("POST", path("artifacts"), "artifact", description, file);
    }

    /** Registers functions of the artifact in one step: all of them, unless the options name some. */
    public JsonNode registerFunctions(String artifact, Map<String, ?> options) {
        return http.send("POST", path("artifacts", artifact) + "/functions", options);
    }

    /** Returns once the statement is compiled, and fails if that fails. An empty pool is the local cluster. */
    public SubmittedStatement submit(String sql, String pool, Map<String, String> flinkConfiguration) {
        String statement = "s-" + UUID.randomUUID().toString().replace("-", "").substring(16);
        Map<String, ?> spec =
                Map.of("statement", sql, "computePoolName", pool, "flinkConfiguration", flinkConfiguration);
        return SubmittedStatement.onceCompiled(
                http, path("statements", statement), create("statements", "Statement", statement, spec));
    }

    private String path(String collection) {
        return path() + "/" + collection;
    }

    private String path(String collection, String objectName) {
        return path(collection) + "/" + JsonClient.escape(objectName);
    }

    private static Map<String, ?> resource(String kind, String name, Map<String, ?> spec) {
        return Map.of(
                "apiVersion", "cmf.confluent.io/v1", "kind", kind, "metadata", Map.of("name", name), "spec", spec);
    }
}
