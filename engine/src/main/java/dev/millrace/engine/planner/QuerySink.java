package dev.millrace.engine.planner;

import dev.millrace.engine.sink.ResultSink;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StagedSinkModifyOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;

/** Leads a query into the result sink, and learns from the optimizer which kinds of change it will send. */
final class QuerySink implements DynamicTableSink {
    private final QueryOperation query;
    private final ResolvedSchema schema;
    private final ResultSink results;
    private boolean appendOnly;

    QuerySink(QueryOperation query, ZoneId zone) {
        this.query = query;
        List<DataType> types = query.getResolvedSchema().getColumnDataTypes();
        // Named by position, as a query's names may repeat. Nullable, so that Flink adds no operator to check for
        // nulls.
        this.schema = ResolvedSchema.of(IntStream.range(0, types.size())
                .<Column>mapToObj(i -> Column.physical("c" + i, types.get(i).nullable()))
                .toList());
        this.results = new ResultSink(schema.toSinkRowDataType(), zone);
    }

    /** A staged insert is the one kind that takes a sink as an object. */
    ModifyOperation operation() {
        CatalogTable table = CatalogTable.newBuilder()
                .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                .build();
        return new StagedSinkModifyOperation(
                ContextResolvedTable.anonymous("results", new ResolvedCatalogTable(table, schema)),
                query,
                Map.of(),
                null,
                false,
                Map.of(),
                this);
    }

    /** Known once the query is optimized. */
    boolean isAppendOnly() {
        return appendOnly;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        // The optimizer asks with the plan's kinds of change. Other callers probe with all of them.
        appendOnly |= requested.containsOnly(RowKind.INSERT);
        return results.getChangelogMode(requested);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        return results.getSinkRuntimeProvider(context);
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return results.asSummaryString();
    }
}
