package dev.millrace.engine.sink;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.TimeZone;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.utils.DateTimeUtils;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/** Writes rows as CMF's {"op":0,"row":[...]}, every scalar as the string that Flink prints. For one thread. */
public final class RowJson {
    private interface Writer<T> {
        void write(T value, StringBuilder out);
    }

    private interface PartWriter<T> {
        void write(T container, int position, StringBuilder out);
    }

    private final TimeZone zone;
    private final Writer<Object> columns;

    /** The zone is the one in which timestamps with a local time zone are shown. */
    public RowJson(DataType rowType, ZoneId zone) {
        this(rowType.getLogicalType(), zone);
    }

    RowJson(LogicalType rowType, ZoneId zone) {
        this.zone = TimeZone.getTimeZone(zone);
        this.columns = writerOf(rowType);
    }

    public String encode(RowData row) {
        var out = new StringBuilder();
        append(row, out);
        return out.toString();
    }

    void append(RowData row, StringBuilder out) {
        out.append("{\"op\":").append(row.getRowKind().toByteValue()).append(",\"row\":");
        columns.write(row, out);
        out.append('}');
    }

    @SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
    private Writer<Object> writerOf(LogicalType type) {
        switch (type.getTypeRoot()) {
            case ROW:
            case STRUCTURED_TYPE:
                return row(type);
            case ARRAY:
                return array(type.getChildren().get(0));
            case MAP:
                return pairs(type.getChildren().get(0), type.getChildren().get(1));
            case MULTISET:
                return pairs(type.getChildren().get(0), new IntType());
            case DISTINCT_TYPE:
                return writerOf(((DistinctType) type).getSourceType());
            case RAW:
                return raw((RawType<?>) type);
            default:
                Function<Object, String> printer = printerOf(type);
                return (value, out) -> quote(printer.apply(value), out);
        }
    }

    @SuppressWarnings("StatementSwitchToExpressionSwitch")
    private Function<Object, String> printerOf(LogicalType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return value -> (Boolean) value ? "TRUE" : "FALSE";
            case BINARY:
            case VARBINARY:
                return value -> "x'" + EncodingUtils.hex((byte[]) value) + "'";
            case DATE:
                return value -> DateTimeUtils.formatDate((Integer) value);
            case TIME_WITHOUT_TIME_ZONE:
                int digits = LogicalTypeChecks.getPrecision(type);
                return value -> DateTimeUtils.formatTimestampMillis((Integer) value, digits);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return timestamps(type, DateTimeUtils.UTC_ZONE);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return timestamps(type, zone);
            case INTERVAL_YEAR_MONTH:
                return value -> DateTimeUtils.formatIntervalYearMonth((Integer) value);
            case INTERVAL_DAY_TIME:
                return value -> DateTimeUtils.formatIntervalDayTime((Long) value);
            default:
                return Object::toString;
        }
    }

    private static Function<Object, String> timestamps(LogicalType type, TimeZone shownIn) {
        int digits = LogicalTypeChecks.getPrecision(type);
        return value -> DateTimeUtils.formatTimestamp((TimestampData) value, shownIn, digits);
    }

    @SuppressWarnings("unchecked")
    private static <T> Writer<Object> raw(RawType<T> type) {
        TypeSerializer<T> serializer = type.getTypeSerializer().duplicate();
        return (value, out) -> writeOrNull(
                (object, text) -> quote(object.toString(), text), ((RawValueData<T>) value).toObject(serializer), out);
    }

    private Writer<Object> row(LogicalType type) {
        var types = LogicalTypeChecks.getFieldTypes(type);
        var fields = new ArrayList<Writer<RowData>>();
        for (LogicalType field : types) {
            RowData.FieldGetter getter = field.is(LogicalTypeRoot.NULL)
                    ? row -> null
                    : RowData.createFieldGetter(field.copy(true), fields.size());
            Writer<Object> writer = writerOf(field);
            fields.add((row, out) -> writeOrNull(writer, getter.getFieldOrNull(row), out));
        }
        PartWriter<RowData> field = (row, position, out) -> fields.get(position).write(row, out);
        return (value, out) -> writeList((RowData) value, fields.size(), field, out);
    }

    private Writer<Object> array(LogicalType elementType) {
        PartWriter<ArrayData> element = element(elementType);
        return (value, out) -> writeList((ArrayData) value, ((ArrayData) value).size(), element, out);
    }

    private Writer<Object> pairs(LogicalType keyType, LogicalType valueType) {
        PartWriter<ArrayData> key = element(keyType);
        PartWriter<ArrayData> mapped = element(valueType);
        return (value, out) -> {
            var map = (MapData) value;
            ArrayData values = map.valueArray();
            PartWriter<ArrayData> pair = (keys, position, text) -> {
                key.write(keys, position, text.append('['));
                mapped.write(values, position, text.append(','));
                text.append(']');
            };
            writeList(map.keyArray(), map.size(), pair, out);
        };
    }

    private PartWriter<ArrayData> element(LogicalType type) {
        ArrayData.ElementGetter getter = type.is(LogicalTypeRoot.NULL)
                ? (array, position) -> null
                : ArrayData.createElementGetter(type.copy(true));
        Writer<Object> writer = writerOf(type);
        return (array, position, out) -> writeOrNull(writer, getter.getElementOrNull(array, position), out);
    }

    private static <T> void writeList(T container, int size, PartWriter<T> part, StringBuilder out) {
        out.append('[');
        for (int position = 0; position < size; position++) {
            part.write(container, position, position == 0 ? out : out.append(','));
        }
        out.append(']');
    }

    private static void writeOrNull(Writer<Object> writer, @Nullable Object value, StringBuilder out) {
        if (value == null) {
            out.append("null");
        } else {
            writer.write(value, out);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append(text, copied, i).append('\\');
                copied = i;
            } else if (c < ' ') {
                out.append(text, copied, i).append("\\u00").append(c >> 4).append(Character.forDigit(c & 15, 16));
                copied = i + 1;
            }
        }
        // Appending a whole string is one array copy; a range is copied char by char.
        out.append(text.substring(copied)).append('"');
    }
}
