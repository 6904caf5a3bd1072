package dev.millrace.app.api;

import static dev.millrace.app.api.Api.MULTIPART;
import static dev.millrace.app.api.Api.artifactPart;
import static dev.millrace.app.api.Api.each;
import static dev.millrace.app.api.Api.filePart;
import static dev.millrace.app.api.Api.multipart;
import static dev.millrace.app.api.Api.part;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArtifactsIT {
    private final Api env = Api.newEnvironment();

    @Test
    void onlyBytesThatDifferFromTheLatestMakeAVersion() {
        JsonNode first = env.upload("POST", "a.txt", content("one")).expect(201);
        env.upload("POST", "a.txt", content("two")).refused(409, "a.txt");
        env.upload("PUT", "a.txt", content("one")).expect(200);
        env.upload("PUT", "a.txt", content("two")).expect(201);
        env.upload("PUT", "a.txt", content("one")).expect(201);
        env.upload("PUT", "b.txt", content("one")).refused(404, "b.txt");

        assertThat(first.at("/status/checksum").asText()).isEqualTo("sha256:" + digest(content("one")));
        assertThat(first.at("/status/size").asInt()).isEqualTo(content("one").length);
        assertThat(env.read("/artifacts/a.txt?version=1").get("status")).isEqualTo(first.get("status"));
        assertThat(env.read("/artifacts/a.txt?version=latest")
                        .at("/status/version")
                        .asInt())
                .isEqualTo(3);
        assertThat(versions("/artifacts/a.txt/versions")).containsExactly("3", "2", "1");
        assertThat(versions("/artifacts/a.txt/versions?size=2&page=2")).isEmpty();
        assertThat(versions("/artifacts")).containsExactly("3");
        assertThat(versions("/artifacts?revision=2")).containsExactly("1");
        env.get("/artifacts/a.txt?version=4").refused(404, "version 4");
        env.get("/artifacts/a.txt?version=0").refused(400, "version");
        env.get("/artifacts/b.txt/versions").refused(404, "b.txt");
    }

    @Test
    void partsComeInEitherOrderWithOrWithoutFileNames() {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        byte[] yaml = "\uFEFFmetadata:\r\n  name: big.bin\r\n".getBytes(UTF_8);
        post(multipart(part("name=file", bytes), part("name=\"artifact\"; filename=\"artifact.yaml\"", yaml)))
                .expect(201);

        Api.Reply download = env.get("/artifacts/big.bin/content", "Accept", "application/json");
        assertThat(digest(download.bytes())).isEqualTo(digest(bytes));
        assertThat(download.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(download.header("Content-Disposition")).isEqualTo("attachment; filename=\"big-v1.bin\"");
    }

    @Test
    void labelsAreKeptReplacedOrCleared() {
        post(multipart(artifactPart("name: a, labels: {team: x}"), filePart(content("one"))))
                .expect(201);

        assertThat(relabel("name: a")).isEqualTo(Api.parse("team: x"));
        assertThat(relabel("name: a, labels: {tier: z}")).isEqualTo(Api.parse("tier: z"));
        assertThat(env.names("/artifacts?filter=labels.tier=z")).containsExactly("a");
        assertThat(relabel("name: a, labels: {}")).isEmpty();
        assertThat(env.get("/artifacts/a/content").header("Content-Disposition"))
                .endsWith("\"a-v1\"");
    }

    @Test
    void versionsAreDeletedSinglyOrAllAtOnce() {
        env.upload("POST", "a.txt", content("one")).expect(201);
        env.upload("PUT", "a.txt", content("two")).expect(201);

        env.delete("/artifacts/a.txt?version=").refused(400, "version");
        env.delete("/artifacts/a.txt?version=latest").refused(400, "all");
        env.delete("/artifacts/a.txt?version=2").expect(204);
        assertThat(env.get("/artifacts/a.txt/content").bytes()).isEqualTo(content("one"));
        env.upload("PUT", "a.txt", content("two")).expect(201);
        assertThat(versions("/artifacts/a.txt/versions")).containsExactly("3", "1");
        env.delete("/artifacts/a.txt").expect(204);
        env.delete("/artifacts/a.txt").refused(404, "a.txt");
    }

    @Test
    void aRefusedOrBrokenUploadLeavesNothingBehind() throws IOException {
        Path blobs =
                blobOf(env.upload("POST", "a.txt", content("one")).expect(201)).getParent();
        byte[] bytes = Bytes.concat(content("refused"), new byte[1 << 20]);
        byte[] file = filePart(bytes);
        byte[] whole = multipart(artifactPart("name: b.txt"), file);

        post(multipart(file, artifactPart("name: a.txt"))).refused(409, "a.txt");
        post(multipart(file, artifactPart("name: udfs-1.0.jar"))).refused(400, "udfs-1.0.jar");
        post(multipart(file, artifactPart("name: broken.jar"))).refused(400, "broken.jar");
        post(multipart(file)).refused(400, "'artifact'");
        post(multipart(artifactPart("name: b.txt"))).refused(400, "'file'");
        post(multipart(artifactPart("name: b.txt"), file, file)).refused(400, "twice");
        post(multipart(file, part("name=artifact", "{".getBytes(UTF_8)))).refused(400, "JSON");
        post(Arrays.copyOf(whole, whole.length - 5)).refused(400, "cut short");
        env.post("/artifacts", "metadata: {name: b.txt}").refused(400, "multipart/form-data");
        env.send("POST", "/artifacts", whole, "Content-Type", MULTIPART, "If-Match", "1")
                .expect(412);
        assertThat(postRaw(whole.length, Arrays.copyOf(whole, whole.length / 2)))
                .startsWith("HTTP/1.1 400");
        assertThat(postRaw(600L << 20, new byte[0])).startsWith("HTTP/1.1 413");

        assertThat(env.names("/artifacts")).containsExactly("a.txt");
        assertThat(blobs.resolve(digest(bytes))).doesNotExist();
        assertThat(blobs.resolve("staging")).isEmptyDirectory();
    }

    @Test
    void lostBytesShowAndAnUploadMendsThem() throws IOException {
        Files.delete(blobOf(env.upload("POST", "a.txt", content("one")).expect(201)));

        assertThat(env.read("/artifacts/a.txt").at("/status/phase").asText()).isEqualTo("FILE_MISSING");
        env.get("/artifacts/a.txt/content").refused(404, "missing");
        assertThat(env.upload("PUT", "a.txt", content("one"))
                        .expect(200)
                        .at("/status/phase")
                        .asText())
                .isEqualTo("READY");
    }

    /** Blobs are shared by all environments, so each test has bytes of its own. */
    private byte[] content(String word) {
        return (env.name() + word).getBytes(UTF_8);
    }

    private Api.Reply post(byte[] body) {
        return env.send("POST", "/artifacts", body, "Content-Type", MULTIPART);
    }

    private String postRaw(long claimedLength, byte[] body) throws IOException {
        return RawHttp.send(
                "POST " + env.prefix() + "/artifacts",
                body,
                "Host: localhost",
                "Content-Type: " + MULTIPART,
                "Content-Length: " + claimedLength);
    }

    private JsonNode relabel(String metadata) {
        return env.send("PUT", "/artifacts/a", multipart(artifactPart(metadata)), "Content-Type", MULTIPART)
                .expect(200)
                .at("/metadata/labels");
    }

    private List<String> versions(String path) {
        return each(env.read(path).get("items"), "/status/version");
    }

    private static Path blobOf(JsonNode artifact) {
        return Path.of(URI.create(artifact.at("/status/path").asText()));
    }

    private static String digest(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }
}
