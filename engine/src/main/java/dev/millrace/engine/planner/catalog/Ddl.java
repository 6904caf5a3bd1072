package dev.millrace.engine.planner.catalog;

import static dev.millrace.schemas.catalog.ObjectKind.FUNCTION;
import static dev.millrace.schemas.catalog.ObjectKind.TABLE;
import static dev.millrace.schemas.catalog.ObjectKind.VIEW;
import static dev.millrace.schemas.command.ErrorCode.UNSUPPORTED;

import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.engine.planner.script.Sql;
import dev.millrace.engine.planner.topic.TopicCatalogs;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.View;
import dev.millrace.schemas.request.DropDatabase;
import dev.millrace.schemas.request.DropObject;
import dev.millrace.schemas.request.PutDatabase;
import dev.millrace.schemas.request.PutTable;
import dev.millrace.schemas.request.PutView;
import dev.millrace.schemas.request.RenameObject;
import dev.millrace.schemas.request.WriteMode;
import dev.millrace.sql.UnicodeLiterals;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.operations.NopOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ddl.AlterCatalogFunctionOperation;
import org.apache.flink.table.operations.ddl.AlterDatabaseOperation;
import org.apache.flink.table.operations.ddl.AlterTableChangeOperation;
import org.apache.flink.table.operations.ddl.AlterTableRenameOperation;
import org.apache.flink.table.operations.ddl.AlterViewAsOperation;
import org.apache.flink.table.operations.ddl.AlterViewRenameOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogFunctionOperation;
import org.apache.flink.table.operations.ddl.CreateDatabaseOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;
import org.apache.flink.table.operations.ddl.DropCatalogFunctionOperation;
import org.apache.flink.table.operations.ddl.DropDatabaseOperation;
import org.apache.flink.table.operations.ddl.DropTableOperation;
import org.apache.flink.table.operations.ddl.DropViewOperation;
import org.jspecify.annotations.Nullable;

/** Turns parsed DDL into the request that would carry it out. Whether its object exists is for the decider to judge. */
public record Ddl(
        CatalogClient client,
        StatementFunctions functions,
        ResolvedObjects dependencies,
        TableEnvironmentInternal flink,
        TopicCatalogs topics) {
    /** The request is null where there is nothing to do, and only a view has an outline. */
    public record Translation(
            @Nullable SpecificRecord request, @Nullable ViewOutline outline) {}

    public Translation translate(Sql sql, Operation operation) {
        if (operation instanceof CreateViewOperation create) {
            return putView(create.getViewIdentifier(), create.getCatalogView(), mode(sql, create.isIgnoreIfExists()));
        } else if (operation instanceof AlterViewAsOperation alter) {
            return putView(alter.getViewIdentifier(), alter.getNewView(), WriteMode.REPLACE);
        }
        return new Translation(requestFor(sql, operation), null);
    }

    private @Nullable SpecificRecord requestFor(Sql sql, Operation operation) {
        if (operation instanceof NopOperation) {
            return null;
        } else if (operation instanceof CreateTableOperation create) {
            PutTable put = putTable(
                    create.getTableIdentifier(), create.getCatalogTable(), mode(sql, create.isIgnoreIfExists()));
            if (excludesDistribution(sql)) {
                put.getTable().setDistribution(null);
            }
            return put;
        } else if (operation instanceof CreateCatalogFunctionOperation create) {
            return new FunctionDdl(client, functions).create(create, mode(sql, create.isIgnoreIfExists()));
        } else if (operation instanceof CreateDatabaseOperation create) {
            client.checkCatalog(create.getCatalogName());
            return putDatabase(
                    create.getDatabaseName(), create.getCatalogDatabase(), mode(sql, create.isIgnoreIfExists()));
        } else if (operation instanceof AlterTableChangeOperation alter) {
            return putTable(alter.getTableIdentifier(), alter.getNewTable(), WriteMode.REPLACE);
        } else if (operation instanceof AlterTableRenameOperation alter) {
            return rename(
                    client.ref(TABLE, alter.getTableIdentifier()),
                    alter.getNewTableIdentifier(),
                    alter.ignoreIfTableNotExists());
        } else if (operation instanceof AlterViewRenameOperation alter) {
            return rename(client.ref(VIEW, alter.getViewIdentifier()), alter.getNewViewIdentifier(), false);
        } else if (operation instanceof AlterCatalogFunctionOperation alter) {
            return new FunctionDdl(client, functions).alter(alter);
        } else if (operation instanceof AlterDatabaseOperation alter) {
            return putDatabase(alter.getDatabaseName(), alter.getCatalogDatabase(), WriteMode.REPLACE);
        } else if (operation instanceof DropTableOperation drop) {
            return new DropObject(client.ref(TABLE, drop.getTableIdentifier()), drop.isIfExists());
        } else if (operation instanceof DropViewOperation drop) {
            return new DropObject(client.ref(VIEW, drop.getViewIdentifier()), drop.isIfExists());
        } else if (operation instanceof DropCatalogFunctionOperation drop) {
            return new DropObject(client.ref(FUNCTION, drop.getFunctionIdentifier()), drop.isIfExists());
        } else if (operation instanceof DropDatabaseOperation drop) {
            client.checkCatalog(drop.getCatalogName());
            return new DropDatabase(drop.getDatabaseName(), drop.isIfExists(), drop.isCascade());
        }
        throw new Refusal(
                UNSUPPORTED,
                sql.startsWith("ALTER TABLE")
                        ? "Partitions are not kept in the catalog. A connector finds them in the table's data."
                        : "This kind of DDL is not supported. Drop the object, and create it anew.");
    }

    private PutTable putTable(ObjectIdentifier identifier, CatalogTable table, WriteMode mode) {
        return new PutTable(
                TableRecords.resolve(client.ref(TABLE, identifier), table, dependencies, flink.getCatalogManager()),
                mode);
    }

    /** Compiling the text to be stored finds its dependencies, and proves that it can be read back. */
    private Translation putView(ObjectIdentifier identifier, CatalogView declared, WriteMode mode) {
        ObjectRef name = client.ref(VIEW, identifier);
        ResolvedCatalogView view = flink.getCatalogManager().resolveCatalogView(declared);
        String query = UnicodeLiterals.escaped(topics.withViewsQualified(view.getExpandedQuery()));
        functions.noteCallsIn(query);
        ResolvedObjects.Traced<QueryOperation> compiled = dependencies.trace(
                () -> (QueryOperation) flink.getParser().parse(query).get(0));
        View record = View.newBuilder()
                .setDatabase(name.getDatabase())
                .setName(name.getName())
                .setColumns(TableRecords.columnsOf(view.getResolvedSchema()))
                .setOriginalQuery(view.getOriginalQuery())
                .setExpandedQuery(query)
                .setDependencies(compiled.named())
                .setComment(StringUtils.defaultIfEmpty(view.getComment(), null))
                .build();
        return new Translation(
                new PutView(record, mode),
                ViewOutlines.of(
                        view.getResolvedSchema().getColumnNames(),
                        compiled.value().getResolvedSchema(),
                        topics.hasMetTopic()));
    }

    private static PutDatabase putDatabase(String name, CatalogDatabase database, WriteMode mode) {
        return new PutDatabase(
                new Database(name, database.getComment(), new TreeMap<>(database.getProperties())), mode);
    }

    private RenameObject rename(ObjectRef object, ObjectIdentifier target, boolean ifExists) {
        if (!client.ref(object.getKind(), target).getDatabase().equals(object.getDatabase())) {
            throw new Refusal(
                    UNSUPPORTED,
                    "The %s can be renamed only within its database. Write RENAME TO `%s`.`%s`, or create it anew."
                            .formatted(ObjectRefs.describe(object), object.getDatabase(), target.getObjectName()));
        }
        return new RenameObject(object, target.getObjectName(), ifExists);
    }

    /** Flink's LIKE copies a distribution even so. */
    private static boolean excludesDistribution(Sql sql) {
        return (sql.has("EXCLUDING", "ALL") || sql.has("EXCLUDING", "DISTRIBUTION"))
                && !sql.has("INCLUDING", "DISTRIBUTION")
                && !sql.has("DISTRIBUTED");
    }

    /** Flink's parser accepts OR REPLACE and then forgets it. */
    private static WriteMode mode(Sql sql, boolean ifNotExists) {
        if (ifNotExists) {
            return WriteMode.CREATE_IF_ABSENT;
        }
        return sql.startsWith("CREATE OR REPLACE") ? WriteMode.CREATE_OR_REPLACE : WriteMode.CREATE;
    }
}
