package dev.millrace.commands.project;

import com.google.common.collect.Maps;
import dev.millrace.commands.sealing.SecretFields;
import dev.millrace.projections.audit.CatalogScript;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.Column;
import dev.millrace.schemas.catalog.ColumnKind;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.View;
import dev.millrace.schemas.command.CheckedFunctions;
import dev.millrace.schemas.request.DropDatabase;
import dev.millrace.schemas.request.DropObject;
import dev.millrace.schemas.request.PutDatabase;
import dev.millrace.schemas.request.PutTable;
import dev.millrace.schemas.request.PutView;
import dev.millrace.secrets.Masker;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;

/** How the definitions of databases, functions, tables and views are compared and shown. */
final class Definitions {
    static final SecretFields MASKING =
            new SecretFields(Masker::mask, options -> Map.copyOf(Maps.transformValues(options, Masker::mask)));

    private Definitions() {}

    /** As SQL, with its secrets masked. */
    static String shown(SpecificRecord object) {
        if (object instanceof CatalogFunction function) {
            return CatalogScript.sql(function.getSpec());
        } else if (object instanceof Database database) {
            return Masker.mask(CatalogScript.sql(database).orElse(""));
        }
        return Masker.mask(object instanceof Table table ? CatalogScript.sql(table) : CatalogScript.sql((View) object));
    }

    /** Without how it was worded, and without what follows from the rest. */
    static SpecificRecord meaning(SpecificRecord object) {
        if (object instanceof Table table) {
            return Table.newBuilder(table).setDependencies(List.of()).build();
        }
        return object instanceof View view
                ? View.newBuilder(view)
                        .setOriginalQuery("")
                        .setDependencies(List.of())
                        .build()
                : object;
    }

    /** Without the types that follow from a query or an expression. */
    static SpecificRecord withoutDerivedTypes(SpecificRecord object) {
        if (object instanceof Table table) {
            return Table.newBuilder(table)
                    .setColumns(untyped(table.getColumns(), column -> column.getKind() == ColumnKind.COMPUTED))
                    .build();
        }
        return object instanceof View view
                ? View.newBuilder(view)
                        .setColumns(untyped(view.getColumns(), column -> true))
                        .build()
                : object;
    }

    private static List<Column> untyped(List<Column> columns, Predicate<Column> derived) {
        return columns.stream()
                .map(column -> derived.test(column)
                        ? Column.newBuilder(column).setType("").build()
                        : column)
                .toList();
    }

    /** The object that an admitted request writes. */
    static SpecificRecord in(SpecificRecord action) {
        if (action instanceof PutDatabase put) {
            return put.getDatabase();
        } else if (action instanceof PutTable put) {
            return put.getTable();
        }
        return action instanceof PutView put
                ? put.getView()
                : ((CheckedFunctions) action).getFunctions().get(0);
    }

    static SpecificRecord dropping(ObjectRef object) {
        return object.getKind() == ObjectKind.DATABASE
                ? new DropDatabase(object.getName(), false, false)
                : new DropObject(object, false);
    }
}
