package dev.millrace.engine.planner.catalog;

import dev.millrace.schemas.catalog.Column;
import dev.millrace.schemas.catalog.ColumnKind;
import dev.millrace.schemas.catalog.Distribution;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.PrimaryKey;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.Watermark;
import dev.millrace.sql.UnicodeLiterals;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column.ComputedColumn;
import org.apache.flink.table.catalog.Column.MetadataColumn;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.types.logical.LogicalType;

/** Converts between the catalog's table records and Flink's tables, losing nothing either way. */
public final class TableRecords {
    private TableRecords() {}

    static CatalogTable toFlink(Table table, DataTypeFactory types) {
        Schema.Builder schema = schemaOf(table.getColumns(), types);
        Watermark watermark = table.getWatermark();
        if (watermark != null) {
            schema.watermark(watermark.getColumn(), watermark.getExpression());
        }
        PrimaryKey key = table.getPrimaryKey();
        if (key != null) {
            schema.primaryKeyNamed(key.getName(), List.copyOf(key.getColumns()));
        }
        CatalogTable.Builder flink = CatalogTable.newBuilder()
                .schema(schema.build())
                .comment(table.getComment())
                // Avro's lists cannot be serialised, and connectors put these into the job.
                .partitionKeys(List.copyOf(table.getPartitionKeys()))
                .options(new TreeMap<>(table.getOptions()));
        Distribution buckets = table.getDistribution();
        if (buckets != null) {
            flink.distribution(TableDistribution.of(
                    TableDistribution.Kind.valueOf(buckets.getAlgorithm()),
                    buckets.getBuckets(),
                    List.copyOf(buckets.getKeys())));
        }
        return flink.build();
    }

    static Schema.Builder schemaOf(List<Column> columns, DataTypeFactory types) {
        Schema.Builder schema = Schema.newBuilder();
        for (Column column : columns) {
            switch (column.getKind()) {
                case PHYSICAL -> schema.column(column.getName(), types.createDataType(column.getType()));
                case COMPUTED ->
                    schema.columnByExpression(column.getName(), Objects.requireNonNull(column.getSource()));
                case METADATA, VIRTUAL_METADATA ->
                    schema.columnByMetadata(
                            column.getName(),
                            types.createDataType(column.getType()),
                            column.getSource(),
                            column.getKind() == ColumnKind.VIRTUAL_METADATA);
            }
            schema.withComment(column.getComment());
        }
        return schema;
    }

    /** A new definition is resolved afresh, so that what only the old one or a LIKE source used is left out. */
    public static Table resolve(
            ObjectRef name, CatalogTable table, ResolvedObjects dependencies, CatalogManager catalogs) {
        CatalogTable declared = table instanceof ResolvedCatalogTable known ? known.getOrigin() : table;
        ResolvedObjects.Traced<ResolvedCatalogTable> resolved =
                dependencies.trace(() -> catalogs.resolveCatalogTable(declared));
        return toRecord(name, resolved.value(), resolved.named());
    }

    private static Table toRecord(ObjectRef name, ResolvedCatalogTable table, List<ObjectRef> dependencies) {
        ResolvedSchema schema = table.getResolvedSchema();
        Table.Builder record = Table.newBuilder()
                .setDatabase(name.getDatabase())
                .setName(name.getName())
                .setColumns(columnsOf(schema))
                .setPartitionKeys(table.getPartitionKeys())
                .setOptions(new TreeMap<>(table.getOptions()))
                .setDependencies(dependencies)
                .setComment(StringUtils.defaultIfEmpty(table.getComment(), null));
        schema.getWatermarkSpecs()
                .forEach(watermark -> record.setWatermark(new Watermark(
                        watermark.getRowtimeAttribute(),
                        UnicodeLiterals.escaped(
                                watermark.getWatermarkExpression().asSerializableString()))));
        schema.getPrimaryKey().ifPresent(key -> record.setPrimaryKey(new PrimaryKey(key.getName(), key.getColumns())));
        table.getDistribution()
                .ifPresent(buckets -> record.setDistribution(new Distribution(
                        buckets.getKind().name(),
                        buckets.getBucketKeys(),
                        buckets.getBucketCount().orElse(null))));
        return record.build();
    }

    static List<Column> columnsOf(ResolvedSchema schema) {
        return schema.getColumns().stream().map(TableRecords::toRecord).toList();
    }

    private static Column toRecord(org.apache.flink.table.catalog.Column column) {
        Column.Builder record = Column.newBuilder()
                .setName(column.getName())
                .setKind(ColumnKind.PHYSICAL)
                .setType(spell(column.getDataType().getLogicalType()))
                .setComment(column.getComment().orElse(null));
        if (column instanceof ComputedColumn computed) {
            record.setKind(ColumnKind.COMPUTED)
                    .setSource(UnicodeLiterals.escaped(computed.getExpression().asSerializableString()));
        } else if (column instanceof MetadataColumn metadata) {
            record.setKind(metadata.isVirtual() ? ColumnKind.VIRTUAL_METADATA : ColumnKind.METADATA)
                    .setSource(metadata.getMetadataKey().orElse(null));
        }
        return record.build();
    }

    /** A type that SQL cannot spell comes of an expression or a query, and is derived from that again. */
    static String spell(LogicalType type) {
        try {
            return type.asSerializableString();
        } catch (TableException e) {
            return type.asSummaryString();
        }
    }
}
