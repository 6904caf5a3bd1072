package dev.millrace.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;

/** A client for one path prefix that checks every reply against the OpenAPI description. Bodies are typed as YAML. */
record Api(String prefix) {
    static final ObjectMapper JSON = Http.JSON;
    static final URI SERVER = URI.create(ServerProcess.shared().http().base());
    static final Api ROOT = new Api("");
    static final Api CMF = new Api("/cmf/api/v1");
    static final String MULTIPART = "multipart/form-data; boundary=edge";

    private static final ObjectMapper YAML = new YAMLMapper();
    private static final OpenApi DESCRIPTION = new OpenApi(
            parse(ROOT.unchecked("GET", "/openapi.yaml", new byte[0]).text()));

    record Reply(HttpResponse<byte[]> response) {
        int status() {
            return response.statusCode();
        }

        byte[] bytes() {
            return response.body();
        }

        String text() {
            return new String(bytes(), UTF_8);
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        JsonNode body() {
            try {
                return switch (header("Content-Type")) {
                    case "application/json" -> JSON.readTree(bytes());
                    case "application/yaml" -> YAML.readTree(bytes());
                    default -> MissingNode.getInstance();
                };
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @CanIgnoreReturnValue
        JsonNode expect(int expected) {
            assertThat(status()).as(text()).isEqualTo(expected);
            return body();
        }

        void refused(int expected, String... words) {
            assertThat(expect(expected).at("/errors/0/message").asText()).contains(words);
        }
    }

    static Api newEnvironment() {
        String name = "api-" + UUID.randomUUID();
        CMF.post("/environments", "name: " + name).expect(200);
        return new Api(CMF.prefix + "/environments/" + name);
    }

    static JsonNode parse(String yaml) {
        try {
            return YAML.readTree(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> each(JsonNode array, String pointer) {
        return array.valueStream().map(item -> item.at(pointer).asText()).toList();
    }

    static byte[] part(String disposition, byte[] content) {
        String head = "--edge\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n";
        return Bytes.concat(head.getBytes(UTF_8), content, "\r\n".getBytes(UTF_8));
    }

    static byte[] multipart(byte[]... parts) {
        return Bytes.concat(Bytes.concat(parts), "--edge--\r\n".getBytes(UTF_8));
    }

    static byte[] artifactPart(String metadata) {
        String json = parse("{kind: Artifact, metadata: {%s}, spec: {}}".formatted(metadata))
                .toString();
        return part("name=\"artifact\"\r\nContent-Type: application/json", json.getBytes(UTF_8));
    }

    static byte[] filePart(byte[] content) {
        return part("name=\"file\"; filename=\"upload.bin\"", content);
    }

    String name() {
        return prefix.substring(prefix.lastIndexOf('/') + 1);
    }

    Reply get(String path, String... headers) {
        return send("GET", path, new byte[0], headers);
    }

    JsonNode read(String path) {
        return get(path).expect(200);
    }

    List<String> names(String path) {
        return each(read(path).get("items"), "/metadata/name");
    }

    Reply post(String path, String yaml, String... headers) {
        return send("POST", path, json(yaml), headers);
    }

    Reply put(String path, String yaml) {
        return send("PUT", path, json(yaml));
    }

    Reply delete(String path) {
        return send("DELETE", path, new byte[0]);
    }

    Reply upload(String method, String name, byte[] content) {
        String path = method.equals("POST") ? "/artifacts" : "/artifacts/" + name;
        return send(
                method, path, multipart(artifactPart("name: " + name), filePart(content)), "Content-Type", MULTIPART);
    }

    /** Returns the statement as the POST does. {@code spec} holds more lines of its spec. */
    @CanIgnoreReturnValue
    JsonNode submit(String name, String sql, String... spec) {
        return post("/statements", statement(name, sql, spec)).expect(200);
    }

    static String statement(String name, String sql, String... spec) {
        return "{kind: Statement, metadata: {name: %s}, spec: {statement: %s, %s}}"
                .formatted(name, JSON.valueToTree(sql), String.join(", ", spec));
    }

    void ddl(String sql) {
        JsonNode status = submit("ddl-" + UUID.randomUUID(), sql).get("status");
        assertThat(status.get("phase").asText()).as(status.toString()).isEqualTo("COMPLETED");
    }

    Reply send(String method, String path, byte[] body, String... headers) {
        Reply reply = unchecked(method, path, body, headers);
        DESCRIPTION.check(method, URI.create(prefix + path).getRawPath(), reply.status(), reply.body());
        return reply;
    }

    Reply unchecked(String method, String path, byte[] body, String... headers) {
        return new Reply(ServerProcess.shared()
                .http()
                .call(method, prefix + path, body, headers)
                .response());
    }

    private static byte[] json(String yaml) {
        return yaml.isEmpty() ? new byte[0] : parse(yaml).toString().getBytes(UTF_8);
    }
}
