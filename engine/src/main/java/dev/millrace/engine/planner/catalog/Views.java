package dev.millrace.engine.planner.catalog;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.View;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.QueryOperationCatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.QueryOperationVisitor;

/** Turns a view's record into a view that Flink can plan. Its types come from its query, as the catalog now stands. */
public final class Views {
    /** A view no longer compiles. The positions in its cause are in the view's text, not in the statement's. */
    public static final class BrokenViewException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        BrokenViewException(View view, RuntimeException cause) {
            super(ObjectRefs.describe(ObjectRefs.view(view.getDatabase(), view.getName())), cause);
        }
    }

    /** Lets a broken view be shown and replaced, and fails only whoever reads from it. */
    private record BrokenQuery(ResolvedSchema schema, BrokenViewException failure) implements QueryOperation {
        @Override
        public ResolvedSchema getResolvedSchema() {
            return schema;
        }

        @Override
        public List<QueryOperation> getChildren() {
            return List.of();
        }

        @Override
        public <T> T accept(QueryOperationVisitor<T> visitor) {
            throw failure;
        }

        @Override
        public String asSummaryString() {
            return "Broken view";
        }
    }

    private Views() {}

    static ResolvedCatalogView resolve(View view, Parser parser, CatalogManager catalogs) {
        QueryOperation query;
        try {
            query = compile(view, parser);
        } catch (RuntimeException e) {
            Schema stored = TableRecords.schemaOf(view.getColumns(), catalogs.getDataTypeFactory())
                    .build();
            query = new BrokenQuery(stored.resolve(catalogs.getSchemaResolver()), new BrokenViewException(view, e));
        }
        ResolvedSchema derived = query.getResolvedSchema();
        ResolvedSchema named = ResolvedSchema.of(IntStream.range(0, derived.getColumnCount())
                .mapToObj(i -> derived.getColumns()
                        .get(i)
                        .rename(view.getColumns().get(i).getName()))
                .toList());
        CatalogView declared = CatalogView.of(
                Schema.newBuilder().fromResolvedSchema(named).build(),
                view.getComment(),
                view.getOriginalQuery(),
                view.getExpandedQuery(),
                Map.of());
        return new ResolvedCatalogView(new QueryOperationCatalogView(query, declared), named);
    }

    private static QueryOperation compile(View view, Parser parser) {
        if (parser.parse(view.getExpandedQuery()).get(0) instanceof QueryOperation query
                && query.getResolvedSchema().getColumnCount()
                        == view.getColumns().size()) {
            return query;
        }
        throw new Refusal(
                INVALID,
                "Its query does not give the %d columns that it declares."
                        .formatted(view.getColumns().size()));
    }
}
