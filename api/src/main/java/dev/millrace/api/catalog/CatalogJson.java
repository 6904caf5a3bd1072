package dev.millrace.api.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.api.http.Json;
import dev.millrace.api.http.Resources;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.Dependencies;
import dev.millrace.projections.catalog.History;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.Column;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.Distribution;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.PrimaryKey;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.View;
import dev.millrace.schemas.catalog.Watermark;
import org.jspecify.annotations.Nullable;

/** Renders databases, tables and views. */
final class CatalogJson {
    private CatalogJson() {}

    static ObjectNode database(History history, Catalog catalog, Database database) {
        ObjectRef ref = ObjectRefs.database(database.getName());
        return Json.object()
                .put("name", database.getName())
                .put("creationTimestamp", timeOf(history, catalog.createdAt(ref)))
                .put("comment", database.getComment())
                .set("options", Json.strings(database.getOptions()));
    }

    static ObjectNode table(History history, Catalog catalog, Table table) {
        ObjectNode json = resource("Table", history, catalog, ObjectRefs.table(table.getDatabase(), table.getName()));
        ObjectNode spec = json.withObjectProperty("spec").put("comment", table.getComment());
        spec.set("columns", Json.array(table.getColumns(), CatalogJson::column));
        Watermark watermark = table.getWatermark();
        if (watermark != null) {
            spec.putObject("watermark")
                    .put("column", watermark.getColumn())
                    .put("expression", watermark.getExpression());
        }
        PrimaryKey key = table.getPrimaryKey();
        if (key != null) {
            spec.putObject("primaryKey").put("name", key.getName()).set("columns", Json.strings(key.getColumns()));
        }
        Distribution distribution = table.getDistribution();
        if (distribution != null) {
            spec.putObject("distribution")
                    .put("algorithm", distribution.getAlgorithm())
                    .put("buckets", distribution.getBuckets())
                    .set("keys", Json.strings(distribution.getKeys()));
        }
        spec.set("partitionKeys", Json.strings(table.getPartitionKeys()));
        spec.set("options", Json.strings(table.getOptions()));
        json.withObjectProperty("status")
                .set("dependencies", Json.array(table.getDependencies(), Resources::reference));
        return json;
    }

    static ObjectNode view(History history, Catalog catalog, View view) {
        ObjectNode json = resource("View", history, catalog, ObjectRefs.view(view.getDatabase(), view.getName()));
        json.withObjectProperty("spec")
                .put("comment", view.getComment())
                .put("query", view.getOriginalQuery())
                .set("columns", Json.array(view.getColumns(), CatalogJson::column));
        json.withObjectProperty("status")
                .put("expandedQuery", view.getExpandedQuery())
                .set("dependencies", Json.array(view.getDependencies(), Resources::reference));
        return json;
    }

    /** What functions, tables and views have in common. */
    static ObjectNode resource(String kind, History history, Catalog catalog, ObjectRef ref) {
        long changed = catalog.changedAt(ref);
        ObjectNode json = Resources.of(kind);
        json.putObject("metadata")
                .put("name", ref.getName())
                .put("creationTimestamp", timeOf(history, catalog.createdAt(ref)))
                .put("updateTimestamp", timeOf(history, changed));
        json.putObject("spec").put("database", ref.getDatabase());
        json.putObject("status")
                .put("revision", changed)
                .putObject("usedBy")
                .set("objects", Json.array(Dependencies.allDependents(catalog, ref), Resources::reference));
        return json;
    }

    private static ObjectNode column(Column column) {
        return Json.object()
                .put("name", column.getName())
                .put("kind", column.getKind().name())
                .put("type", column.getType())
                .put("source", column.getSource())
                .put("comment", column.getComment());
    }

    private static @Nullable String timeOf(History history, long revision) {
        return Json.time(history.event(revision).getTimestamp());
    }
}
