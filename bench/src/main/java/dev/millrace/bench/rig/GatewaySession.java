package dev.millrace.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.client.JsonClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A long-lived Gateway session. It reads JARs straight from this machine's disk, so it has nothing to upload. */
final class GatewaySession implements ContenderSession {
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(50);

    private final JsonClient http;
    private final JsonClient cluster;
    private final Workload workload;
    private String path;

    GatewaySession(JsonClient http, JsonClient cluster, Workload workload) {
        this.cluster = cluster;
        this.http = http;
        this.workload = workload;
        this.path = open(workload.jar());
    }

    @Override
    public Cursor submit(String sql) {
        return new Operation(path, sql);
    }

    @Override
    public void define(String ddl) {
        execute(path, ddl);
    }

    @Override
    public void insert(String sql) {
        String job = "/jobs/" + Answer.to(this, sql).lines().get(0);
        String status;
        do {
            Uninterruptibles.sleepUninterruptibly(STATUS_INTERVAL);
            status = cluster.get(job + "/status").path("status").asText();
            if (status.equals("FAILED")) {
                throw new IllegalStateException("A job failed: " + cluster.get(job + "/exceptions"));
            }
        } while (!status.equals("FINISHED"));
    }

    @Override
    public String addJar(Path jar) {
        return jar.toString();
    }

    /** A session keeps the first class that it loaded under a name, so new code takes a new session. */
    @Override
    public void replaceJar(Path jar) {
        http.send("DELETE", path, null);
        path = open(jar);
    }

    private String open(Path jar) {
        String session = "/v2/sessions/"
                + http.send("POST", "/v2/sessions", Map.of())
                        .path("sessionHandle")
                        .asText();
        execute(session, workload.createTable());
        workload.createFunctions(jar.toString()).forEach(sql -> execute(session, sql));
        return session;
    }

    /** This route answers when the statement is done, which spares the Gateway any polling. */
    private void execute(String session, String ddl) {
        http.send("POST", session + "/configure-session", Map.of("statement", ddl));
    }

    private final class Operation implements Cursor {
        private final String operation;
        private String nextPage;

        Operation(String session, String sql) {
            JsonNode submitted = http.send("POST", session + "/statements", Map.of("statement", sql));
            operation =
                    session + "/operations/" + submitted.path("operationHandle").asText();
            nextPage = operation + "/result/0";
        }

        @Override
        public boolean hasNextPage() {
            return !nextPage.isEmpty();
        }

        @Override
        public List<JsonNode> nextPage() {
            JsonNode page = http.get(nextPage);
            nextPage = page.path("nextResultUri").asText("");
            return page.at("/results/data")
                    .valueStream()
                    .map(change -> change.path("fields"))
                    .toList();
        }

        @Override
        public void release() {
            http.send("DELETE", operation + "/close", null);
        }
    }
}
