package dev.millrace.engine.planner.topic;

import static org.apache.flink.table.api.config.TableConfigOptions.TABLE_COLUMN_EXPANSION_STRATEGY;

import dev.millrace.engine.planner.catalog.CatalogClient;
import dev.millrace.engine.planner.catalog.Connectors;
import dev.millrace.engine.planner.catalog.EnvironmentCatalog;
import dev.millrace.engine.planner.catalog.ResolvedObjects;
import dev.millrace.engine.planner.script.Sql;
import dev.millrace.schemas.DatabasePath;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Column;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.TopicSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.api.config.TableConfigOptions.ColumnExpansionStrategy;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.Operation;

/** The Kafka catalogs of one compile, and what it has used of them. */
public final class TopicCatalogs {
    private final CatalogClient client;
    private final EnvironmentCatalog environment;
    private final ResolvedObjects dependencies;
    private final Connectors connectors;
    private final TableEnvironmentInternal flink;
    private final Map<String, TopicCatalog> catalogs = new HashMap<>();
    private final Set<TopicSnapshot> used = new LinkedHashSet<>();
    private final Set<ObjectIdentifier> viewAliases = new HashSet<>();
    private final Set<ObjectRef> written = new LinkedHashSet<>();
    private boolean addsWatermark;
    private boolean metTopic;

    public TopicCatalogs(
            CatalogClient client,
            EnvironmentCatalog environment,
            ResolvedObjects dependencies,
            Connectors connectors,
            TableEnvironmentInternal flink) {
        this.client = client;
        this.environment = environment;
        this.dependencies = dependencies;
        this.connectors = connectors;
        this.flink = flink;

        // Also those that are closed to the environment, so that naming one is answered with the reason.
        client.kafkaCatalogs().getAll().forEach(name -> catalogs.put(name, new TopicCatalog(name, this, client)));
        catalogs.forEach(flink.getCatalogManager()::registerCatalog);
    }

    public Optional<TopicCatalog> named(String name) {
        return Optional.ofNullable(catalogs.get(name));
    }

    public List<TopicSnapshot> used() {
        return List.copyOf(used);
    }

    public List<ObjectRef> written() {
        return List.copyOf(written);
    }

    /** For a suggestion, which is not worth a failure of its own. */
    public List<String> namesIn(DatabasePath database) {
        try {
            return named(database.catalog())
                    .map(catalog -> catalog.listTables(database.database()))
                    .orElse(List.of());
        } catch (Refusal closedOrFailing) {
            return List.of();
        }
    }

    public Stream<String> columnsInUse() {
        return used.stream()
                .flatMap(topic -> TopicTables.of(topic).getColumns().stream())
                .map(Column::getName);
    }

    /** Makes any catalog current. Without a database, that is the catalog's default one, if it has one. */
    public void use(String catalog, Optional<String> database) {
        if (catalog.equals(client.catalogName())) {
            database.ifPresent(environment::requireDatabase);
        } else {
            TopicCatalog kafka = named(catalog).orElseThrow(() -> client.missingCatalog(catalog));
            database.ifPresent(kafka::requireDatabase);
        }
        flink.useCatalog(catalog);
        database.ifPresent(flink::useDatabase);
    }

    /** Flink knows no column that only {@code *} leaves out, so a statement that meets a topic is parsed under another rule. */
    public Operation parse(Sql sql) {
        addsWatermark = sql.startsWith("ALTER TABLE") && sql.mentions("ADD") && sql.mentions("WATERMARK");
        if (!metTopic && sql.selectsAll()) {
            try {
                Operation operation = flink.getParser().parse(sql.text()).get(0);
                if (!metTopic) {
                    return operation;
                }
            } catch (RuntimeException e) {
                // The column too many may be the very cause.
                if (!metTopic) {
                    throw e;
                }
            }
        }
        return flink.getParser().parse(sql.text()).get(0);
    }

    /** The query with each view under its own name, which no topic can come to hide. */
    public String withViewsQualified(String expandedQuery) {
        String query = expandedQuery;
        for (ObjectIdentifier alias : viewAliases) {
            query = query.replace(
                    alias.asSerializableString(),
                    ObjectIdentifier.of(client.catalogName(), ObjectRefs.DEFAULT_DATABASE, alias.getObjectName())
                            .asSerializableString());
        }
        return query;
    }

    Connectors connectors() {
        return connectors;
    }

    void noteWrite(ObjectRef topic) {
        written.add(topic);
    }

    void noteUse(TopicSnapshot topic) {
        dependencies.add(topic.getTopic());
        used.add(topic);
        meetTopic();
    }

    /** From now on, {@code *} leaves out the columns that it leaves out of a topic. */
    public void meetTopic() {
        metTopic = true;
        if (flink.getConfig().getOptional(TABLE_COLUMN_EXPANSION_STRATEGY).isEmpty()) {
            flink.getConfig().set(TABLE_COLUMN_EXPANSION_STRATEGY, List.of(ColumnExpansionStrategy.values()));
        }
    }

    public boolean hasMetTopic() {
        return metTopic;
    }

    Optional<CatalogBaseTable> viewKnownAs(ObjectIdentifier alias) {
        Optional<CatalogBaseTable> view =
                environment.view(new ObjectPath(ObjectRefs.DEFAULT_DATABASE, alias.getObjectName()));
        view.ifPresent(found -> viewAliases.add(alias));
        return view;
    }

    /** Flink adds a watermark only to a table that has none, and nobody has asked for the default one. */
    ResolvedCatalogTable resolve(Table table) {
        boolean yields = addsWatermark && Objects.equals(TopicTables.DEFAULT_WATERMARK, table.getWatermark());
        return dependencies
                .trace(() -> environment.resolve(
                        yields ? Table.newBuilder(table).clearWatermark().build() : table))
                .value();
    }
}
