package dev.millrace.app.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Topic;
import dev.millrace.app.harness.Wait;
import dev.millrace.testkit.TestJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every secret planted here starts with the marker, which must then be in no reply, log, topic or state store. */
class SecretsIT {
    private static final String MARKER = "xyzzy";

    private final SecureServer server = SecureServer.shared();
    private final Env env = server.process().newEnvironment();
    private final StringBuilder replies = new StringBuilder();

    @AfterEach
    void theMarkerIsNowhere() throws IOException {
        for (String path : List.of(
                "", "/statements", "/tables", "/views", "/catalog", "/compute-pools", "/history", "/secret-mappings")) {
            replies.append(env.http().get(path));
        }
        for (JsonNode statement : env.http().get("/statements").path("items")) {
            for (String part : List.of("", "/exceptions", "/logs", "/runs")) {
                replies.append(env.http()
                        .get("/statements/" + statement.at("/metadata/name").asText() + part));
            }
        }
        replies.append(server.api().get("/secrets"));

        assertThat(replies).contains("******").doesNotContain(MARKER);
        assertThat(server.process().output()).doesNotContain(MARKER);
        assertThat(server.filesWith(MARKER)).isEmpty();
        assertThat(server.filesWith(env.name()))
                .as("the search reads the topics")
                .isNotEmpty();
    }

    @Test
    void secretsInSqlOptionsConfigurationAndLabelsAreSealedOrMasked() {
        Map<String, String> settings =
                Map.of("s3.secret-key", "xyzzy-1", "db.url", "jdbc:postgresql://ada:xyzzy-2@db/crm");
        Map<String, Object> defaults = Map.of("flinkConfiguration", settings);
        replies.append(server.api()
                .call(
                        "POST",
                        "/environments",
                        Map.of(
                                "metadata",
                                        Map.of(
                                                "name",
                                                env.name(),
                                                "labels",
                                                Map.of("db-password", "xyzzy-3"),
                                                "annotations",
                                                settings),
                                "computePoolDefaults", defaults,
                                "statementDefaults", Map.of("interactive", defaults, "detached", defaults)))
                .ok());
        env.createPool("other", "SHARED", defaults);
        env.rows("CREATE DATABASE crm COMMENT 'see https://ada:xyzzy-4@wiki' WITH ('api.token' = 'xyzzy-5')");
        env.rows(
                "CREATE TABLE t (a STRING COMMENT 'password=xyzzy-6') COMMENT 'token: xyzzy-7' WITH ('connector'='datagen', 'password'='xyzzy-8')");
        env.rows("CREATE VIEW v AS SELECT 1 AS `pwd=xyzzy-9`, 'https://db/?password=xyzzy-10' AS link");

        for (String sql : List.of(
                "SHOW CREATE TABLE t", "DESCRIBE t", "SHOW CREATE VIEW v", "DESCRIBE v", "EXPLAIN SELECT * FROM v")) {
            replies.append(env.rows(sql));
        }
        for (String sql : List.of(
                "SELECT * FROM t",
                "SELECT * FROM t /*+ OPTIONS('password'='xyzzy-11') */",
                "CREATE TABEL u WITH ('password' = 'xyzzy-12'",
                "CREATE TABLE u (a INT) WITH ('password' 'xyzzy-13')",
                "SET 'security.ssl.keystore-password' = 'xyzzy-14'; SELECT 1",
                "CREATE FUNCTION f AS 'F' USING JAR 'https://ada:xyzzy-15@repo/f.jar'")) {
            replies.append(env.failure(sql));
        }
        env.submit(
                        "SELECT 1 AS `pwd=xyzzy-16`",
                        Map.of("flinkConfiguration", settings, "properties", settings, "computePoolName", "other"))
                .rows();
        for (Object refused : List.of(
                Env.resource(
                        "Statement",
                        "s",
                        Map.of(
                                "statement",
                                "SELECT 1",
                                "startFromSavepoint",
                                Map.of("initialSavepointPath", "s3://id:xyzzy-17@bucket/s"))),
                Env.resource("Statement", "password=xyzzy-18", Map.of("statement", "SELECT 1")),
                "{\"spec\": {\"password\": \"xyzzy-19\" oops")) {
            replies.append(env.http().call("POST", "/statements", refused).error(400));
        }
    }

    @Test
    void aFunctionGetsTheRealValueAndCannotLeakItByAccident() throws IOException {
        env.register(
                "leak",
                "com.example.Leak",
                env.upload("leak.jar", new TestJar().example("""
                public class Leak extends ScalarFunction {
                    public Integer eval(String row, String url) {
                        String value = url.substring(url.indexOf('=') + 1);
                        System.out.println("signing in with " + value);
                        if (row.equals("fail")) throw new IllegalStateException("rejected " + value);
                        return value.length();
                    }
                }""").bytes()));
        env.table("notes", "line STRING", "fail");

        assertThat(env.rows("SELECT leak('planned', 'https://db/?token=xyzzy-20')"))
                .containsExactly("8");
        assertThat(env.failure("SELECT leak(line, 'https://db/?token=xyzzy-21') FROM notes"))
                .contains("rejected ******");
        Wait.until(
                "the planner's line",
                () -> Files.readString(server.process().dataFolder().resolve("logs/planner.log"))
                        .contains("signing in with ******"));
    }

    @Test
    void sealedAndMappedPasswordsOpenASaslBrokerAndAChangedOneNeedsNoDdl(@TempDir Path folder) throws Exception {
        int plain = Ports.free();
        int sasl = Ports.free();
        try (var broker = saslBroker(folder, plain, sasl, "xyzzy-22")) {
            String topic = new Topic(broker.bootstrapServers(), "guarded")
                    .write(List.of("hello"))
                    .name();
            String table = """
                    CREATE TABLE %s (word STRING) WITH ('connector'='kafka', 'topic'='%s', 'format'='raw',
                      'properties.bootstrap.servers'='127.0.0.1:%d', 'scan.startup.mode'='earliest-offset', 'scan.bounded.mode'='latest-offset',
                      'properties.security.protocol'='SASL_PLAINTEXT', 'properties.sasl.mechanism'='PLAIN',
                      'properties.sasl.jaas.config'='org.apache.kafka.common.security.plain.PlainLoginModule required username="ada" password="%s";')""";
            env.rows(table.formatted("sealed", topic, sasl, "xyzzy-22"));
            env.rows(table.formatted("mapped", topic, sasl, "${secret:kafka/password}"));

            assertThat(env.rows("SELECT * FROM sealed")).containsExactly("hello");
            assertThat(env.failure("SELECT * FROM mapped")).contains("${secret:kafka/password}", "no mapping");

            String secret = env.name();
            server.api()
                    .call(
                            "POST",
                            "/secrets",
                            Env.resource("Secret", secret, Map.of("data", Map.of("password", "xyzzy-old"))))
                    .ok();
            env.http()
                    .call(
                            "POST",
                            "/secret-mappings",
                            Env.resource("EnvironmentSecretMapping", "kafka", Map.of("secretName", secret)))
                    .ok();
            assertThat(env.failure("SELECT * FROM mapped")).containsIgnoringCase("authentication");

            JsonNode changed = server.api()
                    .call(
                            "PUT",
                            "/secrets/" + secret,
                            Env.resource("Secret", secret, Map.of("data", Map.of("password", "xyzzy-22"))))
                    .ok();
            assertThat(server.api()
                            .call("PUT", "/secrets/" + secret, changed)
                            .ok()
                            .path("status"))
                    .as("sent back masked")
                    .isEqualTo(changed.path("status"));
            assertThat(env.rows("SELECT * FROM mapped")).containsExactly("hello");
            assertThat(env.rows("SHOW CREATE TABLE mapped").get(0)).contains("${secret:kafka/password}");
            assertThat(server.api().call("DELETE", "/secrets/" + secret, null).error(422))
                    .contains(env.name());
        }
    }

    @Test
    void aTableIsPointedElsewhereOnlyByOneWhoStatesItsSecretAgain() {
        String elsewhere = "'properties.bootstrap.servers'='127.0.0.1:2'";
        env.rows(
                "CREATE TABLE t (a INT) WITH ('connector'='kafka', 'topic'='t', 'format'='json', 'scan.startup.mode'='earliest-offset', 'properties.bootstrap.servers'='127.0.0.1:1', 'properties.ssl.key.password'='xyzzy-it''s')");

        for (String sql : List.of(
                "ALTER TABLE t SET (%s)",
                "CREATE TABLE u WITH (%s) LIKE t",
                "CREATE TEMPORARY TABLE u WITH (%s) LIKE t; EXPLAIN SELECT * FROM u",
                "EXPLAIN SELECT * FROM t /*+ OPTIONS(%s) */",
                "EXPLAIN INSERT INTO t /*+ OPTIONS(%s) */ VALUES (1)")) {
            assertThat(env.failure(sql.formatted(elsewhere))).as(sql).contains("properties.bootstrap.servers", "again");
        }
        env.rows("ALTER TABLE t SET ('scan.startup.mode'='latest-offset', 'properties.group.id'='g')");
        env.rows("CREATE TABLE twin LIKE t");
        env.rows("ALTER TABLE t SET (%s, 'properties.ssl.key.password'='xyzzy-it''s')".formatted(elsewhere));
        assertThat(env.rows("SHOW CREATE TABLE t").get(0)).contains("127.0.0.1:2");
    }

    private static EmbeddedBroker saslBroker(Path folder, int plain, int sasl, String password) throws Exception {
        String controller = "127.0.0.1:" + Ports.free();
        return EmbeddedBroker.start(
                folder,
                plain,
                Map.of(
                        "listeners",
                        "PLAINTEXT://127.0.0.1:%d,SASL_PLAINTEXT://127.0.0.1:%d,CONTROLLER://%s"
                                .formatted(plain, sasl, controller),
                        "listener.security.protocol.map",
                        "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "controller.quorum.voters",
                        "1@" + controller,
                        "sasl.enabled.mechanisms",
                        "PLAIN",
                        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required user_ada=\"%s\";"
                                .formatted(password)));
    }
}
