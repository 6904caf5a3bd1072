package dev.millrace.commands.secret;

import dev.millrace.schemas.catalog.Column;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.View;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.specific.SpecificRecord;

/** The fields of databases, tables and views that may hold a secret. Sealing and revealing both go through here. */
public final class SecretFields {
    private SecretFields() {}

    /** A copy with those fields rewritten. Any other kind of record is returned as it is. */
    public static SpecificRecord rewrite(
            SpecificRecord object, UnaryOperator<String> text, UnaryOperator<Map<String, String>> options) {
        if (object instanceof Database database) {
            return new Database(database.getName(), database.getComment(), options.apply(database.getOptions()));
        } else if (object instanceof Table table) {
            return Table.newBuilder(table)
                    .setColumns(rewrite(table.getColumns(), text))
                    .setOptions(options.apply(table.getOptions()))
                    .build();
        } else if (object instanceof View view) {
            return View.newBuilder(view)
                    .setOriginalQuery(text.apply(view.getOriginalQuery()))
                    .setExpandedQuery(text.apply(view.getExpandedQuery()))
                    .build();
        }
        return object;
    }

    private static List<Column> rewrite(List<Column> columns, UnaryOperator<String> text) {
        return columns.stream()
                .map(column -> column.getSource() == null
                        ? column
                        : Column.newBuilder(column)
                                .setSource(text.apply(column.getSource()))
                                .build())
                .toList();
    }
}
