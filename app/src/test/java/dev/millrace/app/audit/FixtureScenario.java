package dev.millrace.app.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.Jars;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Wait;
import dev.millrace.schemas.request.DeleteComputePool;
import dev.millrace.schemas.request.LabelArtifact;
import dev.millrace.schemas.request.Labelling;
import java.util.Map;

/** Uses a server so that it stores every type of event. It leaves no job running, and no table that names a place. */
final class FixtureScenario {
    private static final String SEALED = "90210471";
    private static final String REFERRED = "31415926";

    /** The one row of the view "report". It takes a stored function, a sealed literal and a mapped secret. */
    static final String REPORT = REFERRED + "-two";

    private final ServerProcess server;
    private final Http api;
    private final Env prod;

    FixtureScenario(ServerProcess server) {
        this.server = server;
        this.api = server.http().under("/cmf/api/v1");
        this.prod = server.environment("prod");
    }

    /** What is stored only where another instance runs the jobs, and purges statements at once. */
    static void playOnTwoInstances(ServerProcess server) {
        var scenario = new FixtureScenario(server);
        Env prod = scenario.prod;
        scenario.api.call("POST", "/environments", Map.of("name", "prod")).ok();
        prod.createPool("pool", "SHARED", Map.of());

        String insert = "CREATE TEMPORARY TABLE t (i INT) WITH ('connector'='blackhole'); INSERT INTO t VALUES (1)";
        prod.submit("hosted", insert, Map.of()).reach("COMPLETED");
        Http purged = prod.submit("SHOW DATABASES").http();
        Wait.until("a purge", () -> purged.call("GET", "", null).status() == 404);
    }

    void play() {
        environmentsAndPools();
        access();
        secrets();
        artifactsAndFunctions();
        sqlObjects();
        directCommands();
        anInsertsLife();
        otherStatements();
    }

    private void environmentsAndPools() {
        api.call("POST", "/environments", Map.of("name", "prod", "kubernetesNamespace", "flink"))
                .ok();
        api.call("POST", "/environments", Map.of("name", "gone")).ok();
        api.call("DELETE", "/environments/gone", null).ok();

        prod.createPool("spare", "DEDICATED", Map.of());
        Map<String, Object> spec = Map.of("type", "DEDICATED", "clusterSpec", Map.of("image", "flink"));
        prod.http()
                .call("PUT", "/compute-pools/spare", Env.resource("ComputePool", "spare", spec))
                .ok();
    }

    private void access() {
        prod.http().call("PUT", "/grants/ada", Map.of("role", "ANALYST")).ok();
        prod.http().call("PUT", "/grants/bob", Map.of("role", "DEVELOPER")).ok();
        prod.http().call("DELETE", "/grants/bob", null).ok();

        api.call("POST", "/tokens", Map.of("principal", "ada", "expiresAt", "9000-01-01T00:00:00Z"))
                .ok();
        String revoked = api.call("POST", "/tokens", Map.of("principal", "bob"))
                .ok()
                .path("id")
                .asText();
        api.call("DELETE", "/tokens/" + revoked, null).ok();
    }

    private void secrets() {
        for (String name : new String[] {"numbers", "unused"}) {
            api.call("POST", "/secrets", Env.resource("Secret", name, Map.of("data", Map.of("first", REFERRED))))
                    .ok();
            prod.http()
                    .call(
                            "POST",
                            "/secret-mappings",
                            Env.resource("EnvironmentSecretMapping", name, Map.of("secretName", name)))
                    .ok();
        }
        prod.http().call("DELETE", "/secret-mappings/unused", null).ok();
        api.call("DELETE", "/secrets/unused", null).ok();
    }

    private void artifactsAndFunctions() {
        String uri = prod.upload("tag.jar", Jars.tag("one"));
        prod.register("tag", Jars.TAG, uri);

        prod.upload("draft.jar", Jars.tag("purged"));
        prod.register("draft", Jars.TAG, prod.upload("draft.jar", Jars.tag("deleted")));
        Map<String, Object> spec = Map.of("className", Jars.TAG, "jarUris", new String[] {uri + "?version=1"});
        prod.http()
                .call("PUT", "/functions/draft", Env.resource("Function", "draft", spec))
                .ok();
        prod.http().call("DELETE", "/functions/draft", null).ok();
        prod.http().call("DELETE", "/artifacts/draft.jar?version=1", null).ok();
        prod.http().call("POST", "/artifacts/draft.jar/purge?version=1", null).ok();
        prod.http().call("DELETE", "/artifacts/draft.jar", null).ok();
    }

    private void sqlObjects() {
        """
        CREATE DATABASE drafts COMMENT 'Entwürfe'
        ALTER DATABASE drafts SET ('owner'='ada')
        CREATE TABLE drafts.a (id INT PRIMARY KEY NOT ENFORCED, t TIMESTAMP(3) METADATA FROM 'timestamp' VIRTUAL, s AS tag('x'), WATERMARK FOR t AS t) DISTRIBUTED BY HASH(id) INTO 2 BUCKETS PARTITIONED BY (id) WITH ('connector'='kafka')
        ALTER TABLE drafts.a SET ('topic'='a', 'properties.ssl.key.password'='hunter2')
        ALTER TABLE drafts.a RENAME TO drafts.b
        DROP TABLE drafts.b
        CREATE VIEW drafts.v AS SELECT 1 AS n
        ALTER VIEW drafts.v AS SELECT 2 AS n
        ALTER VIEW drafts.v RENAME TO drafts.w
        DROP VIEW drafts.w
        DROP DATABASE drafts
        CREATE TABLE ticks (s STRING) WITH ('connector'='datagen', 'rows-per-second'='5', 'fields.s.length'='1')
        CREATE TABLE sink (s STRING, n BIGINT) WITH ('connector'='blackhole')
        CREATE TABLE vault (id INT, n INT, token AS CAST(id AS STRING)) WITH ('connector'='datagen', 'number-of-rows'='1', 'fields.id.min'='%1$s', 'fields.id.max'='%1$s', 'fields.n.min'='${secret:numbers/first}', 'fields.n.max'='${secret:numbers/first}')
        CREATE VIEW report AS SELECT tag(CAST(n AS STRING)) AS tagged FROM vault WHERE token = '%1$s'
        """.formatted(SEALED).lines().forEach(prod::rows);
        assertThat(prod.http().get("/views/report").toString()).doesNotContain(SEALED);
    }

    private void directCommands() {
        try (var producer = new Producer(server)) {
            producer.ask(prod, new LabelArtifact("tag.jar", new Labelling(Map.of("team", "data"), null)));
            producer.ask(prod, new DeleteComputePool("spare"));
            producer.replyTo(producer.sendRaw(prod.name(), new byte[] {1}));
        }
        prod.http().call("DELETE", "/compute-pools/spare", null).ok();
        prod.http().call("DELETE", "/compute-pools/spare", null).error(404);
    }

    private void anInsertsLife() {
        Submitted insert = prod.submit(
                "totals",
                "INSERT INTO sink SELECT tag(s), COUNT(*) FROM ticks GROUP BY tag(s)",
                Map.of("flinkConfiguration", Map.of("execution.checkpointing.interval", "1 s")));
        insert.reach("RUNNING");

        insert.http()
                .call("POST", "/savepoints", Env.resource("Savepoint", "early", Map.of()))
                .ok();
        Wait.until(
                "a savepoint",
                () -> insert.http().get("/savepoints/early").at("/status/state").asText(),
                "COMPLETED"::equals);
        insert.http().call("DELETE", "/savepoints/early", null).ok();

        prod.upload("tag.jar", Jars.tag("two"));
        insert.http().call("POST", "/upgrade", null).ok();
        insert.awaitStatus(
                "the upgrade", status -> status.at("/upgrade/state").asText().equals("DONE"));

        insert.change(Map.of("stopped", true)).ok();
        insert.reach("STOPPED");
    }

    private void otherStatements() {
        prod.submit("listing", "SHOW TABLES", Map.of()).reach("COMPLETED");
        prod.submit("failing", "SELECT CAST(tag(s) AS INT) FROM ticks", Map.of())
                .failure();
        prod.failure("SELECT nothing");

        Submitted query = prod.submit("SELECT * FROM report");
        assertThat(query.rows()).containsExactly(REPORT);
        query.reach("COMPLETED");
        query.http().call("DELETE", "", null).ok();
    }
}
