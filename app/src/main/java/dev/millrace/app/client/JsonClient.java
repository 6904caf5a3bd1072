package dev.millrace.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.app.CommandFailure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP. Whatever goes wrong is a {@link CommandFailure}, in the server's words if it gave any. */
public final class JsonClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String JSON_TYPE = "application/json";
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
    private static final Duration CALL_LIMIT = Duration.ofMinutes(2);
    private static final Duration UPLOAD_LIMIT = Duration.ofHours(1);

    private final HttpClient http;
    private final @Nullable String token;
    private final String server;

    /** Paths are appended to {@code server}, such as http://127.0.0.1:8080. */
    public JsonClient(String server) {
        this(server, null, null);
    }

    /** With no TLS context, the JVM's own is used. */
    public JsonClient(String server, @Nullable String token, @Nullable SSLContext tls) {
        var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_LIMIT);
        this.http = (tls == null ? client : client.sslContext(tls)).build();
        this.server = server;
        this.token = token;
    }

    /** Makes text safe as a path segment or a query value. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public JsonNode get(String path) {
        return read(exchange(request(path).GET()));
    }

    /** The items of all pages. */
    public List<JsonNode> list(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (int page = 0; ; page++) {
            JsonNode more = get(path + "?size=1000&page=" + page).path("items");
            if (more.isEmpty()) {
                return items;
            }
            more.forEach(items::add);
        }
    }

    public boolean exists(String path) {
        HttpResponse<byte[]> response = exchange(request(path).GET());
        if (response.statusCode() == 404) {
            return false;
        }
        read(response);
        return true;
    }

    public JsonNode send(String method, String path, Object body) {
        return read(exchange(request(path).header("Content-Type", JSON_TYPE).method(method, json(body))));
    }

    public void delete(String path) {
        read(exchange(request(path).DELETE()));
    }

    /** Sends a form of two parts: {@code description} as JSON, and "file", which is streamed. */
    JsonNode upload(String method, String path, String descriptionPart, Object description, Path file) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"%s\"%s\r\n\r\n";
        BodyPublisher form = BodyPublishers.concat(
                BodyPublishers.ofString(part.formatted(descriptionPart, "\r\nContent-Type: " + JSON_TYPE)),
                json(description),
                BodyPublishers.ofString("\r\n" + part.formatted("file", "; filename=\"upload.jar\"")),
                content(file),
                BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        return read(exchange(request(path)
                .timeout(UPLOAD_LIMIT)
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .method(method, form)));
    }

    private HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(URI.create(server + path)).timeout(CALL_LIMIT);
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    private HttpResponse<byte[]> exchange(HttpRequest.Builder request) {
        try {
            return http.send(request.build(), BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new CommandFailure("No answer from %s (%s). Check that it is running.".formatted(server, e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("Interrupted while waiting for %s.".formatted(server), e);
        }
    }

    private static JsonNode read(HttpResponse<byte[]> response) {
        JsonNode body;
        try {
            body = JSON.readTree(response.body());
        } catch (IOException e) {
            throw new CommandFailure(answered(response) + ", but not in JSON. Check the address.", e);
        }
        if (response.statusCode() / 100 == 2) {
            return body;
        }
        String errors = body.path("errors")
                .valueStream()
                .map(error -> error.path("message").asText(error.asText()))
                .collect(Collectors.joining(" "));
        throw new CommandFailure(errors.isEmpty() ? answered(response) + "." : errors);
    }

    private static String answered(HttpResponse<?> response) {
        return "%s answered %d".formatted(response.uri(), response.statusCode());
    }

    private static BodyPublisher json(Object body) {
        return BodyPublishers.ofString(JSON.valueToTree(body).toString());
    }

    private static BodyPublisher content(Path file) {
        try {
            return BodyPublishers.ofFile(file);
        } catch (FileNotFoundException e) {
            throw new CommandFailure("There is no file %s to upload. Check the path.".formatted(file), e);
        }
    }
}
