package dev.millrace.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A statement that has been submitted, and how far its results have been read. */
public final class Submitted {
    private static final List<String> ENDS = List.of("COMPLETED", "FAILED");

    private final String name;
    private final Http http;
    private String token = "";

    Submitted(String name, Http http) {
        this.name = name;
        this.http = http;
    }

    public String name() {
        return name;
    }

    /** For paths under this statement's. */
    public Http http() {
        return http;
    }

    public JsonNode status() {
        return http.get("").path("status");
    }

    public JsonNode awaitStatus(String what, Predicate<JsonNode> condition) {
        return Wait.until(what, this::status, condition);
    }

    /** Its status in one of the phases. Fails at once if it ends in another. */
    public JsonNode reach(String... phases) {
        JsonNode status = awaitStatus(String.join(" or ", phases), now -> {
            String phase = now.path("phase").asText();
            return List.of(phases).contains(phase) || ENDS.contains(phase);
        });
        assertThat(status.path("phase").asText()).as(status::toString).isIn((Object[]) phases);
        return status;
    }

    public String failure() {
        return reach("FAILED").path("detail").asText();
    }

    /** Sends back its spec with some fields changed, as Confluent's CLI does. */
    public Http.Reply change(Map<String, ?> fields) {
        var spec = (ObjectNode) http.get("").path("spec");
        spec.setAll((ObjectNode) Http.JSON.valueToTree(fields));
        return http.call("PUT", "", Env.resource("Statement", name, spec));
    }

    /** The next page's changes, as {"op", "row"} objects. */
    public JsonNode nextPage() {
        return tryNextPage().ok().at("/results/data");
    }

    public Http.Reply tryNextPage() {
        Http.Reply reply = http.call("GET", "/results?page-token=" + URLEncoder.encode(token, UTF_8), null);
        if (reply.status() == 200) {
            token = reply.json().at("/metadata/annotations/nextPageToken").asText();
        }
        return reply;
    }

    /** Whether the last page read was the last there is. */
    public boolean resultsEnded() {
        return token.isEmpty();
    }

    /** At least this many more rows of a running query. */
    public List<String> nextRows(int count) {
        List<String> rows = new ArrayList<>();
        Wait.until(count + " rows", () -> {
            nextPage().forEach(change -> rows.add(text(change.path("row"))));
            return rows.size() >= count;
        });
        return rows;
    }

    /** Its final rows, with the changelog applied. Each is its values with | between them. */
    public List<String> rows() {
        JsonNode traits = reach("RUNNING", "COMPLETED").path("traits");
        List<JsonNode> rows = new ArrayList<>();
        if (traits.path("sqlKind").asText().equals("SELECT")) {
            do {
                nextPage().forEach(change -> apply(change, traits.path("upsertColumns"), rows));
            } while (!resultsEnded());
        } else {
            reach("COMPLETED");
            http.get("").at("/result/results/data").forEach(change -> rows.add(change.path("row")));
        }
        return rows.stream().map(Submitted::text).toList();
    }

    private static void apply(JsonNode change, JsonNode keys, List<JsonNode> rows) {
        int op = change.path("op").asInt();
        JsonNode row = change.path("row");
        if (!keys.isEmpty() && op != 0) {
            rows.removeIf(other ->
                    keys.valueStream().allMatch(key -> other.get(key.asInt()).equals(row.get(key.asInt()))));
        } else if (op == 1 || op == 3) {
            assertThat(rows.remove(row))
                    .as("a retraction of %s, which was never sent", row)
                    .isTrue();
        }
        if (op == 0 || op == 2) {
            rows.add(row);
        }
    }

    private static String text(JsonNode row) {
        return row.valueStream()
                .map(value -> value.isValueNode() ? value.asText() : value.toString())
                .collect(Collectors.joining("|"));
    }
}
