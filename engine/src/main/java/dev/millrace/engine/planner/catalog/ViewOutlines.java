package dev.millrace.engine.planner.catalog;

import dev.millrace.calls.planner.OutlinedColumn;
import dev.millrace.calls.planner.ViewOutline;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.QueryOperationCatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.ValuesQueryOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimestampKind;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.jspecify.annotations.Nullable;

/** Lets a view be defined on others without compiling them, and all that lies below them, once more. */
final class ViewOutlines {
    private ViewOutlines() {}

    /** Null unless every column would come back as it is, with no JAR loaded. */
    static @Nullable ViewOutline of(List<String> names, ResolvedSchema query, boolean readsTopics) {
        if (names.size() != query.getColumnCount()) {
            return null;
        }
        List<OutlinedColumn> columns = new ArrayList<>();
        for (DataType column : query.getColumnDataTypes()) {
            LogicalType type = column.getLogicalType();
            var outlined = new OutlinedColumn(
                    names.get(columns.size()),
                    TableRecords.spell(type),
                    timeKindOf(type).name());
            if (LogicalTypeChecks.hasNested(
                            type, part -> part.isAnyOf(LogicalTypeRoot.RAW, LogicalTypeRoot.STRUCTURED_TYPE))
                    || !readsBackAs(outlined, type)) {
                return null;
            }
            columns.add(outlined);
        }
        return new ViewOutline(columns, readsTopics);
    }

    /** It has the view's columns and no rows, so no job may be planned on it. */
    static ResolvedCatalogView resolve(ViewOutline outline) {
        ResolvedSchema schema = ResolvedSchema.of(outline.getColumns().stream()
                .<Column>map(column ->
                        Column.physical(column.getName(), TypeConversions.fromLogicalToDataType(typeOf(column))))
                .toList());
        return new ResolvedCatalogView(
                new QueryOperationCatalogView(new ValuesQueryOperation(List.of(), schema)), schema);
    }

    /** Only a type's summary shows a time attribute within it. */
    private static boolean readsBackAs(OutlinedColumn column, LogicalType type) {
        try {
            LogicalType read = typeOf(column);
            return read.equals(type) && read.asSummaryString().equals(type.asSummaryString());
        } catch (ValidationException unspellable) {
            return false;
        }
    }

    private static TimestampKind timeKindOf(LogicalType type) {
        if (type instanceof TimestampType time) {
            return time.getKind();
        }
        return type instanceof LocalZonedTimestampType time ? time.getKind() : TimestampKind.REGULAR;
    }

    private static LogicalType typeOf(OutlinedColumn column) {
        LogicalType type = LogicalTypeParser.parse(column.getType(), ViewOutlines.class.getClassLoader());
        TimestampKind kind = TimestampKind.valueOf(column.getTimeKind());
        if (type instanceof TimestampType time) {
            return new TimestampType(time.isNullable(), kind, time.getPrecision());
        }
        return type instanceof LocalZonedTimestampType time
                ? new LocalZonedTimestampType(time.isNullable(), kind, time.getPrecision())
                : type;
    }
}
