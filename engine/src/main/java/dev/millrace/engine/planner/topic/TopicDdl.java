package dev.millrace.engine.planner.topic;

import dev.millrace.calls.planner.AlterTopicTable;
import dev.millrace.calls.planner.CreateTopicTable;
import dev.millrace.calls.planner.DropTopicTable;
import dev.millrace.calls.planner.NewSchema;
import dev.millrace.engine.planner.catalog.CatalogClient;
import dev.millrace.engine.planner.catalog.ResolvedObjects;
import dev.millrace.engine.planner.catalog.TableRecords;
import dev.millrace.schemas.catalog.ColumnKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.PrimaryKey;
import dev.millrace.schemas.catalog.RegisteredSchema;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.TopicSnapshot;
import dev.millrace.schemas.catalog.Watermark;
import dev.millrace.sql.SqlToken;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ddl.AlterTableChangeOperation;
import org.apache.flink.table.operations.ddl.AlterTableRenameOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.DropTableOperation;
import org.jspecify.annotations.Nullable;

/** Turns DDL on a Kafka catalog into its request, once the table that it would leave has been seen to plan. */
public record TopicDdl(
        TopicCatalogs catalogs, CatalogClient client, ResolvedObjects dependencies, TableEnvironmentInternal flink) {
    /** Empty for DDL that is not about a Kafka catalog's table. */
    public Optional<SpecificRecord> requestFor(Operation operation) {
        if (operation instanceof CreateTableOperation create) {
            ObjectIdentifier name = create.getTableIdentifier();
            if (catalogs.named(name.getCatalogName()).isEmpty()) {
                refuseCopyOfTopic(name, create.getCatalogTable());
            }
            return catalogs.named(name.getCatalogName())
                    .map(catalog -> create(
                            catalog,
                            name,
                            declared(catalog, name, create.getCatalogTable()),
                            create.isIgnoreIfExists()));
        } else if (operation instanceof AlterTableChangeOperation alter) {
            ObjectIdentifier name = alter.getTableIdentifier();
            return catalogs.named(name.getCatalogName()).map(catalog -> alter(catalog, name, alter.getNewTable()));
        } else if (operation instanceof DropTableOperation drop) {
            ObjectIdentifier name = drop.getTableIdentifier();
            return catalogs.named(name.getCatalogName())
                    .map(catalog -> new DropTopicTable(refOf(catalog, name), drop.isIfExists()));
        } else if (operation instanceof AlterTableRenameOperation rename
                && catalogs.named(rename.getTableIdentifier().getCatalogName()).isPresent()) {
            throw TopicOptions.refusal(
                    rename.getTableIdentifier().getObjectName(),
                    "is a topic, and Kafka cannot rename one. Create a view with the new name.");
        }
        return Optional.empty();
    }

    /** For CREATE TABLE AS. The result of a GROUP BY gets its keys as a primary key, unless the table states a key. */
    public CreateTopicTable createFor(TopicCatalog catalog, CreateTableOperation create, List<String> resultKey) {
        ObjectIdentifier name = create.getTableIdentifier();
        Table table = declared(catalog, name, create.getCatalogTable());
        if (!resultKey.isEmpty()
                && table.getPrimaryKey() == null
                && !table.getOptions().containsKey(TopicOptions.MODE)) {
            table.setPrimaryKey(new PrimaryKey("PRIMARY", resultKey));
            table.getColumns().stream()
                    .filter(column -> resultKey.contains(column.getName()))
                    .forEach(column -> column.setType(
                            TopicTables.typeOf(column).copy(false).asSerializableString()));
        }
        return create(catalog, name, table, create.isIgnoreIfExists());
    }

    /** LIKE copies what only a Kafka catalog can give meaning to. */
    private static void refuseCopyOfTopic(ObjectIdentifier name, CatalogTable table) {
        boolean hasRowtime = table.getUnresolvedSchema().getColumns().stream()
                .anyMatch(column -> column instanceof Schema.UnresolvedMetadataColumn metadata
                        && metadata.getName().equals(TopicTables.ROWTIME)
                        && metadata.getMetadataKey() == null);
        if (hasRowtime || TopicOptions.CONFLUENT.equals(table.getOptions().get(TopicOptions.CONNECTOR))) {
            throw TopicOptions.refusal(
                    name.getObjectName(),
                    "is not in a Kafka catalog, so it cannot have the connector or the column `$rowtime` of a topic's table. Give it a connector of its own and write LIKE … (EXCLUDING ALL), or create a view of the topic.");
        }
    }

    private CreateTopicTable create(TopicCatalog catalog, ObjectIdentifier name, Table declared, boolean ifNotExists) {
        boolean hasRegistry = catalog.requireDatabase(name.getDatabaseName()).getHasRegistry();
        CreateTopicTable request = new NewTopic(declared, hasRegistry).request(ifNotExists);
        tryOut(
                catalog,
                name,
                new TopicSnapshot(
                        refOf(catalog, name),
                        "",
                        Objects.requireNonNullElse(request.getPartitions(), 1),
                        false,
                        asIfRegistered(request.getKey()),
                        asIfRegistered(request.getValue()),
                        request.getTable()));
        return request;
    }

    private AlterTopicTable alter(TopicCatalog catalog, ObjectIdentifier name, CatalogTable wanted) {
        TopicCatalog.Found topic = catalog.require(name.toObjectPath());
        var altered = new AlteredTopic(topic, declared(catalog, name, wanted));
        Table definition = altered.definition();
        altered.checkOutcome(TopicTables.of(TopicSnapshot.newBuilder(topic.snapshot())
                .setDefinition(definition)
                .build()));
        tryOut(
                catalog,
                name,
                TopicSnapshot.newBuilder(topic.snapshot())
                        .setDefinition(definition)
                        .build());
        return new AlterTopicTable(definition);
    }

    /** Others depend on a shared table, so a wrong option is refused now and not when it is next used. */
    private void tryOut(TopicCatalog catalog, ObjectIdentifier name, TopicSnapshot topic) {
        TopicCatalog.Found assumed = catalog.assume(topic);
        var context = new FactoryUtil.DefaultDynamicTableContext(
                name,
                assumed.resolved(),
                Map.of(),
                flink.getConfig(),
                Thread.currentThread().getContextClassLoader(),
                false);
        catalog.connector().createDynamicTableSource(context);
    }

    /** Without what every topic has. Functions lose their catalog, so that each environment calls its own. */
    private Table declared(TopicCatalog catalog, ObjectIdentifier name, CatalogTable table) {
        Table record = TableRecords.resolve(refOf(catalog, name), table, dependencies, flink.getCatalogManager());
        String own = SqlToken.quoted(client.catalogName(), "`") + ".";
        record.setColumns(record.getColumns().stream()
                .filter(column -> !(column.getName().equals(TopicTables.ROWTIME)
                        && column.getKind() == ColumnKind.VIRTUAL_METADATA))
                .toList());
        record.getColumns().stream()
                .filter(column -> column.getKind() == ColumnKind.COMPUTED)
                .forEach(column -> column.setSource(
                        Objects.requireNonNull(column.getSource()).replace(own, "")));
        Watermark watermark = record.getWatermark();
        record.setWatermark(
                watermark == null || watermark.equals(TopicTables.DEFAULT_WATERMARK)
                        ? null
                        : new Watermark(
                                watermark.getColumn(), watermark.getExpression().replace(own, "")));
        return record;
    }

    private static ObjectRef refOf(TopicCatalog catalog, ObjectIdentifier name) {
        catalog.requireDatabase(name.getDatabaseName());
        return catalog.pathOf(name.getDatabaseName()).topic(name.getObjectName());
    }

    private static @Nullable RegisteredSchema asIfRegistered(@Nullable NewSchema schema) {
        return schema == null ? null : new RegisteredSchema("", 1, 0, schema.getType(), schema.getText(), List.of());
    }
}
