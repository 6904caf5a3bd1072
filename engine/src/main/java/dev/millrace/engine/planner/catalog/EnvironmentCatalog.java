package dev.millrace.engine.planner.catalog;

import static dev.millrace.schemas.ObjectRefs.DEFAULT_DATABASE;
import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static dev.millrace.schemas.command.ErrorCode.UNSUPPORTED;

import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.View;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.FunctionCatalog.InlineCatalogFunction;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;

/** Answers Flink's reads from the service. Its writes are never called, and what it inherits stays empty. */
public final class EnvironmentCatalog extends GenericInMemoryCatalog {
    private final CatalogClient client;
    private final StatementFunctions functions;
    private final ResolvedObjects dependencies;
    private final Supplier<TableEnvironmentInternal> flink;
    private final Runnable meetTopic;
    private final Map<ObjectRef, CatalogBaseTable> resolved = new HashMap<>();
    private final Set<ObjectRef> beingResolved = new HashSet<>();

    /** @param meetTopic hears of the topics below a view that is not compiled */
    public EnvironmentCatalog(
            CatalogClient client,
            StatementFunctions functions,
            ResolvedObjects dependencies,
            Supplier<TableEnvironmentInternal> flink,
            Runnable meetTopic) {
        super(client.catalogName(), DEFAULT_DATABASE);
        this.client = client;
        this.functions = functions;
        this.dependencies = dependencies;
        this.flink = flink;
        this.meetTopic = meetTopic;
    }

    @Override
    public List<String> listDatabases() {
        return client.databases();
    }

    @Override
    public boolean databaseExists(String name) {
        return name.equals(DEFAULT_DATABASE) || storedDatabase(name).isPresent();
    }

    @Override
    public CatalogDatabase getDatabase(String name) {
        requireDatabase(name);
        return storedDatabase(name)
                .map(database -> new CatalogDatabaseImpl(database.getOptions(), database.getComment()))
                .orElseGet(() -> new CatalogDatabaseImpl(Map.of(), null));
    }

    @Override
    public List<String> listTables(String database) {
        return Stream.concat(listViews(database).stream(), client.names(ObjectKind.TABLE, database).stream())
                .toList();
    }

    @Override
    public List<String> listViews(String database) {
        requireDatabase(database);
        return client.names(ObjectKind.VIEW, database);
    }

    @Override
    public List<String> listFunctions(String database) {
        requireDatabase(database);
        return Stream.concat(client.names(ObjectKind.FUNCTION, database).stream(), functions.temporaryNames(database))
                .distinct()
                .toList();
    }

    @Override
    public List<CatalogPartitionSpec> listPartitions(ObjectPath table) {
        return List.of();
    }

    @Override
    public boolean tableExists(ObjectPath path) {
        return storedTable(path).isPresent() || storedView(path).isPresent();
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
        String database = path.getDatabaseName();
        Optional<Table> table = storedTable(path);
        if (table.isPresent()) {
            return resolveOnce(ObjectRefs.table(database, path.getObjectName()), () -> resolve(table.get()));
        }
        return view(path).orElseThrow(() -> new TableNotExistException(getName(), path));
    }

    public Optional<CatalogBaseTable> view(ObjectPath path) {
        return storedView(path)
                .map(view -> resolveOnce(
                        ObjectRefs.view(path.getDatabaseName(), path.getObjectName()),
                        () -> view instanceof ViewOutline outline ? resolve(outline) : resolve((View) view)));
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path, long timestamp) {
        throw new Refusal(
                UNSUPPORTED,
                "Table '%s' cannot be read as of a point in time. Use its connector's start-up options."
                        .formatted(path.getObjectName()));
    }

    @Override
    public CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        if (!functions.isCalled(path.getObjectName())
                || !functions.exists(path.getDatabaseName(), path.getObjectName())) {
            throw new FunctionNotExistException(getName(), path);
        }
        // It has no resources for Flink to fetch: its JARs are loaded already.
        return new InlineCatalogFunction(functions.load(path.getDatabaseName(), path.getObjectName()));
    }

    /** Flink asks for a table many times over, and would compile nested views an exponential number of times. */
    private CatalogBaseTable resolveOnce(ObjectRef ref, Supplier<CatalogBaseTable> resolution) {
        CatalogBaseTable known = resolved.get(ref);
        if (known == null) {
            if (!beingResolved.add(ref)) {
                throw new Refusal(INVALID, "The %s reads from itself.".formatted(ObjectRefs.describe(ref)));
            }
            try {
                known = dependencies.trace(resolution).value();
            } finally {
                beingResolved.remove(ref);
            }
            resolved.put(ref, known);
        }
        dependencies.add(ref);
        return known;
    }

    public ResolvedCatalogTable resolve(Table table) {
        table.getColumns().forEach(column -> functions.noteCallsIn(Objects.toString(column.getSource(), "")));
        if (table.getWatermark() != null) {
            functions.noteCallsIn(table.getWatermark().getExpression());
        }
        CatalogManager catalogs = flink.get().getCatalogManager();
        return catalogs.resolveCatalogTable(TableRecords.toFlink(table, catalogs.getDataTypeFactory()));
    }

    private CatalogBaseTable resolve(View view) {
        functions.noteCallsIn(view.getExpandedQuery());
        return Views.resolve(view, flink.get().getParser(), flink.get().getCatalogManager());
    }

    private CatalogBaseTable resolve(ViewOutline outline) {
        if (outline.getReadsTopics()) {
            meetTopic.run();
        }
        return ViewOutlines.resolve(outline);
    }

    /** Throws {@link Refusal} unless it exists. */
    public void requireDatabase(String name) {
        if (!databaseExists(name)) {
            throw new Refusal(
                    NOT_FOUND,
                    "Database '%s' does not exist in catalog `%s`. From `default`, SHOW DATABASES lists those that do."
                            .formatted(name, getName()));
        }
    }

    private Optional<Database> storedDatabase(String name) {
        return client.find(ObjectRefs.database(name), Database.class);
    }

    private Optional<Table> storedTable(ObjectPath path) {
        return client.find(ObjectRefs.table(path.getDatabaseName(), path.getObjectName()), Table.class);
    }

    /** A View or its ViewOutline. */
    private Optional<SpecificRecord> storedView(ObjectPath path) {
        return client.find(ObjectRefs.view(path.getDatabaseName(), path.getObjectName()), SpecificRecord.class)
                .filter(found -> found instanceof View || found instanceof ViewOutline);
    }
}
