package dev.millrace.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.app.CommandFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A compiled statement, and how far its results have been read. */
public final class SubmittedStatement {
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(50);
    private static final int INSERT = 0;
    private static final int UPDATE_AFTER = 2;

    private final JsonClient http;
    private final String path;
    private JsonNode status;
    private @Nullable String pageToken;

    private SubmittedStatement(JsonClient http, String path, JsonNode status) {
        this.http = http;
        this.path = path;
        this.status = status;
    }

    static SubmittedStatement onceCompiled(JsonClient http, String path, JsonNode created) {
        var statement = new SubmittedStatement(http, path, created.path("status"));
        statement.await(phase -> !phase.equals("PENDING"));
        statement.pageToken = statement.columns().isEmpty() ? null : "";
        return statement;
    }

    /** Empty if it yields no rows. */
    public List<String> columns() {
        return status.at("/traits/schema/columns")
                .valueStream()
                .map(column -> column.path("name").asText())
                .toList();
    }

    public boolean hasNextPage() {
        return pageToken != null;
    }

    /** The next changes, as {"op", "row"} objects. The server waits a while for some before it answers with none. */
    public JsonNode nextPage() {
        if (pageToken == null) {
            throw new IllegalStateException("The results have ended");
        }
        JsonNode page = http.get(path + "/results?page-token=" + JsonClient.escape(pageToken));
        String next = page.at("/metadata/annotations/nextPageToken").asText();
        pageToken = next.isEmpty() ? null : next;
        return page.at("/results/data");
    }

    /** Waits for its end, and gives the rows that are left once all changes are applied. */
    public List<JsonNode> finalRows() {
        Map<Object, List<JsonNode>> rows = new LinkedHashMap<>();
        while (hasNextPage()) {
            nextPage().forEach(change -> apply(change.path("op").asInt(), change.path("row"), rows));
        }
        await(phase -> phase.equals("COMPLETED"));
        return rows.values().stream().flatMap(List::stream).toList();
    }

    /** Cancels its job too, if that still runs. */
    public void delete() {
        http.delete(path);
    }

    /** Rows are held under their upsert key or, if there is none, under themselves. */
    private void apply(int operation, JsonNode row, Map<Object, List<JsonNode>> rows) {
        JsonNode keyColumns = status.at("/traits/upsertColumns");
        Object key = keyColumns.isEmpty()
                ? row
                : keyColumns
                        .valueStream()
                        .map(column -> row.path(column.asInt()))
                        .toList();
        if (operation != INSERT && operation != UPDATE_AFTER) {
            rows.computeIfPresent(key, (unused, held) -> {
                held.remove(held.size() - 1);
                return held.isEmpty() ? null : held;
            });
            return;
        }
        List<JsonNode> held = rows.computeIfAbsent(key, unused -> new ArrayList<>());
        if (!keyColumns.isEmpty()) {
            held.clear();
        }
        held.add(row);
    }

    private void await(Predicate<String> wanted) {
        for (int asked = 0; ; asked++) {
            String phase = status.path("phase").asText();
            if (phase.equals("FAILED")) {
                throw new CommandFailure(status.path("detail").asText());
            } else if (wanted.test(phase)) {
                return;
            } else if (phase.equals("STOPPED")) {
                throw new CommandFailure("The statement was stopped before its end.");
            } else if (asked > 0) {
                Uninterruptibles.sleepUninterruptibly(STATUS_INTERVAL);
            }
            status = http.get(path).path("status");
        }
    }
}
