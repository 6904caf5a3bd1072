package dev.millrace.app.access;

import dev.millrace.app.client.JsonClient;
import dev.millrace.app.client.TextTable;
import java.util.List;

/** Prints some fields of each item of a list. */
final class Listings {
    private Listings() {}

    static void print(JsonClient client, String path, List<String> fields) {
        var table = new TextTable(fields);
        client.list(path)
                .forEach(item -> table.add(
                        fields.stream().map(field -> item.path(field).asText()).toList()));
        System.out.println(table.toString().stripTrailing());
    }
}
