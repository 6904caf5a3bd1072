package dev.millrace.app.api;

import static dev.millrace.app.api.Api.each;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testkit.TestJar;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Functions, tables, views and the history. */
class CatalogIT {
    private static final byte[] JAR = new TestJar()
            .example("public class ToUpper extends ScalarFunction { public String eval(String s) { return s; } }")
            .example("public class Words extends TableFunction<String> { public void eval(String s) { collect(s); } }")
            .bytes();

    private final Api env = Api.newEnvironment();
    private final JsonNode artifact = env.upload("POST", "udfs.jar", JAR).expect(201);
    private final String uri = "cmf://" + env.name() + "/udfs.jar";

    @Test
    void anUploadListsItsFunctionsAndOneCallRegistersThem() {
        assertThat(artifact.at("/status/functions")).isEqualTo(Api.parse("""
                - {className: com.example.ToUpper, kind: SCALAR, name: to_upper}
                - {className: com.example.Words, kind: TABLE, name: words}
                """));

        JsonNode registered =
                env.post("/artifacts/udfs.jar/functions", "").expect(200).get("items");

        assertThat(each(registered, "/metadata/name")).containsExactly("to_upper", "words");
        assertThat(each(registered, "/spec/jarUris/0")).containsOnly(uri + "?version=1");
        assertThat(env.read("/functions").get("items")).isEqualTo(registered);
        assertThat(env.names("/functions?filter=kind=TABLE")).containsExactly("words");
        env.post("/artifacts/udfs.jar/functions", "").refused(409, "to_upper");
        env.post("/artifacts/udfs.jar/functions", "replace: true").expect(200);
        env.delete("/artifacts/udfs.jar").refused(409, "to_upper", "words");
    }

    @Test
    void chosenClassesAreRegisteredAllOrNone() {
        String path = "/artifacts/udfs.jar/functions";
        env.post(path, "functions: [com.example.ToUpper, com.example.Absent]").refused(422, "Absent");
        env.post(path, "classes: [com.example.ToUpper]").refused(400, "classes", "functions");
        assertThat(env.names("/functions")).isEmpty();

        env.post(path, "{pinned: false, functions: [{className: com.example.ToUpper, name: up}]}")
                .expect(200);
        assertThat(env.names("/functions")).containsExactly("up");
        assertThat(env.read("/functions/up").at("/spec/jarUris/0").asText()).isEqualTo(uri);
    }

    @Test
    void aFunctionIsCreatedReplacedAndDroppedInItsDatabase() {
        env.ddl("CREATE DATABASE crm");
        JsonNode created =
                env.post("/functions?database=crm", function("Up", "ToUpper")).expect(200);

        assertThat(created.at("/status/signatures/0").asText()).contains("STRING");
        assertThat(created.at("/status/artifacts/0/checksum")).isEqualTo(artifact.at("/status/checksum"));
        assertThat(env.read("/functions/UP?database=crm")).isEqualTo(created);
        env.get("/functions/up").refused(404, "default.up");
        assertThat(env.names("/functions?database=default")).isEmpty();

        env.put("/functions/up", created.toString()).expect(200);
        JsonNode replaced =
                env.put("/functions/up?database=crm", function("Up", "Words")).expect(200);
        assertThat(replaced.at("/status/kind").asText()).isEqualTo("TABLE");
        env.put("/functions/other", function("other", "Words")).refused(404, "other");

        env.delete("/functions/up?database=crm").expect(204);
        assertThat(env.names("/functions")).isEmpty();
        assertThat(each(env.read("/catalog").get("databases"), "/name")).containsExactly("crm", "default");
        assertThat(env.read("/catalog").get("name").asText()).isEqualTo("_env_" + env.name());
    }

    @Test
    void tablesAndViewsShowWhatTheyUseAndHideTheirSecrets() {
        env.post("/functions", function("up", "ToUpper")).expect(200);
        env.ddl("""
                CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                WITH ('connector' = 'upsert-kafka', 'topic' = 't', 'key.format' = 'json', 'value.format' = 'json',
                  'properties.bootstrap.servers' = '127.0.0.1:9', 'properties.ssl.key.password' = 'hunter2')""");
        env.ddl("CREATE VIEW v AS SELECT up(s) AS u FROM t");

        JsonNode table = env.read("/tables/t");
        assertThat(each(table.at("/spec/columns"), "/name")).containsExactly("id", "s", "ts");
        assertThat(table.at("/spec/options/properties.ssl.key.password").asText())
                .isEqualTo("******");
        assertThat(env.read("/tables").get("items")).containsExactly(table);
        assertThat(env.read("/statements").toString()).doesNotContain("hunter2", "sealed");
        assertThat(env.names("/views")).containsExactly("v");
        assertThat(each(env.read("/views/v").at("/status/dependencies"), "/name"))
                .containsExactlyInAnyOrder("t", "up");
        assertThat(each(env.read("/functions/up").at("/status/usedBy/objects"), "/name"))
                .containsExactly("v");
        env.delete("/functions/up").refused(409, "default.v");
    }

    @Test
    void theCatalogIsReadAsItWas() {
        env.post("/functions", function("up", "ToUpper")).expect(200);
        env.delete("/functions/up").expect(204);
        JsonNode events = env.read("/history").get("items");

        assertThat(each(events, "/type"))
                .containsExactly("EnvironmentCreated", "ArtifactUploaded", "FunctionRegistered", "FunctionDropped");
        assertThat(each(events, "/object/name")).containsExactly(env.name(), "udfs.jar", "up", "up");
        assertThat(events.at("/3/previousHash")).isEqualTo(events.at("/2/hash"));
        assertThat(env.names("/functions?revision=3")).containsExactly("up");
        assertThat(env.names("/functions?at=" + events.at("/2/timestamp").asText()))
                .containsExactly("up");
        assertThat(env.names("/artifacts?at=2020-01-01T00:00:00+02:00")).isEmpty();
        env.get("/functions?revision=5").refused(404, "revision 5");
        env.get("/functions?at=yesterday").refused(400, "'at'");

        assertThat(revisions("size=3&page=1")).containsExactly("4");
        assertThat(revisions("size=3&page=2")).isEmpty();
        assertThat(revisions("size=3&sort=revision,desc")).containsExactly("4", "3", "2");
        assertThat(revisions("object=default.UP&size=1&page=1")).containsExactly("4");
        assertThat(revisions("type=ArtifactUploaded,FunctionDropped&principal=anonymous"))
                .containsExactly("2", "4");
        assertThat(revisions("since=%1$s&until=%1$s"
                        .formatted(events.at("/2/timestamp").asText())))
                .containsExactly("3");
        env.get("/history?type=Nothing").refused(400, "FunctionDropped");
    }

    private List<String> revisions(String query) {
        return each(env.read("/history?" + query).get("items"), "/revision");
    }

    private String function(String name, String simpleClassName) {
        return "{metadata: {name: %s}, spec: {className: com.example.%s, jarUris: ['%s']}}"
                .formatted(name, simpleClassName, uri);
    }
}
