package dev.millrace.engine.codec;

import dev.millrace.engine.internals.job.PrivateField;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;

/** The quick codec for Flink's format 'json'. FlinkJsonTest holds the two equal. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
public final class FlinkJson {
    private final JsonTimes times;

    private FlinkJson(Object format) {
        TimestampFormat standard = PrivateField.JSON_TIMESTAMPS.of(format);
        times = standard == TimestampFormat.SQL ? JsonTimes.SQL : JsonTimes.ISO;
    }

    public static ValueReader<byte[]> readerLike(DeserializationSchema<RowData> format) {
        RowType columns = ((InternalTypeInfo<?>) format.getProducedType()).toRowType();
        ValueReader<JsonInput> row =
                new FlinkJson(format).reader(columns, PrivateField.JSON_NEEDS_EVERY_KEY.of(format));
        return record -> JsonInput.read(record, 0, row);
    }

    public static ValueReader<RowData> writerLike(SerializationSchema<RowData> format) {
        PresentWriter<JsonOutput> writer = new FlinkJson(format)
                .writer(
                        PrivateField.FORMAT_COLUMNS.<RowType>of(format),
                        PrivateField.JSON_PLAIN_DECIMALS.of(format),
                        PrivateField.JSON_OMITS_NULLS.of(format));
        var out = new JsonOutput();
        return row -> {
            out.truncate(0);
            writer.write(row, out);
            return out.toByteArray();
        };
    }

    private ValueReader<JsonInput> reader(LogicalType type, boolean needsEveryKey) {
        List<ValueReader<JsonInput>> parts =
                partsOf(type).stream().map(part -> reader(part, needsEveryKey)).collect(Collectors.toList());
        switch (type.getTypeRoot()) {
            case ROW:
                IntFunction<@Nullable Object> whenAbsent = column -> {
                    UnusualRecord.unless(!needsEveryKey);
                    return null;
                };
                return new JsonObjectReader(((RowType) type).getFieldNames(), parts, whenAbsent, true);
            case ARRAY:
                Class<?> element =
                        LogicalTypeUtils.toInternalConversionClass(partsOf(type).get(0));
                return JsonCollections.array(parts.get(0), length -> (Object[]) Array.newInstance(element, length));
            case MAP:
            case MULTISET:
                return JsonCollections.map(parts.get(0), parts.get(1), HashMap::new);
            default:
                return new JsonScalar(type, times, true);
        }
    }

    private PresentWriter<JsonOutput> writer(LogicalType type, boolean plainDecimals, boolean omitsNulls) {
        List<PresentWriter<JsonOutput>> parts = partsOf(type).stream()
                .map(part -> writer(part, plainDecimals, omitsNulls))
                .collect(Collectors.toList());
        switch (type.getTypeRoot()) {
            case ROW:
                return rowWriter((RowType) type, parts, omitsNulls);
            case ARRAY:
                return arrayWriter(ArrayData.createElementGetter(partsOf(type).get(0)), parts.get(0));
            case MAP:
            case MULTISET:
                return mapWriter(ArrayData.createElementGetter(partsOf(type).get(1)), parts.get(1));
            default:
                return plainDecimals && type.is(LogicalTypeRoot.DECIMAL)
                        ? (value, out) -> out.putAscii(
                                ((DecimalData) value).toBigDecimal().toPlainString())
                        : new JsonScalar(type, times, false);
        }
    }

    private static PresentWriter<JsonOutput> rowWriter(
            RowType type, List<PresentWriter<JsonOutput>> writers, boolean omitsNulls) {
        byte[][] keys = type.getFieldNames().stream().map(JsonOutput::key).toArray(byte[][]::new);
        var getters = new RowData.FieldGetter[keys.length];
        Arrays.setAll(getters, i -> RowData.createFieldGetter(type.getTypeAt(i), i));
        return (row, out) -> {
            out.put('{');
            for (int i = 0; i < keys.length; i++) {
                Object value = getters[i].getFieldOrNull((RowData) row);
                if (value != null || !omitsNulls) {
                    out.put(keys[i]);
                    putMember(value, writers.get(i), out);
                }
            }
            out.close('}');
        };
    }

    private static PresentWriter<JsonOutput> arrayWriter(
            ArrayData.ElementGetter getter, PresentWriter<JsonOutput> element) {
        return (value, out) -> {
            var array = (ArrayData) value;
            out.put('[');
            for (int i = 0; i < array.size(); i++) {
                putMember(getter.getElementOrNull(array, i), element, out);
            }
            out.close(']');
        };
    }

    private static PresentWriter<JsonOutput> mapWriter(
            ArrayData.ElementGetter getter, PresentWriter<JsonOutput> value) {
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            Set<String> written = new HashSet<>();
            out.put('{');
            for (int i = 0; i < keys.size(); i++) {
                UnusualRecord.unless(!keys.isNullAt(i));
                StringData key = keys.getString(i);
                UnusualRecord.unless(written.add(key.toString()));
                out.putText(key);
                out.put(':');
                putMember(getter.getElementOrNull(values, i), value, out);
            }
            out.close('}');
        };
    }

    private static void putMember(@Nullable Object value, PresentWriter<JsonOutput> writer, JsonOutput out)
            throws IOException {
        if (value == null) {
            out.putAscii("null");
        } else {
            writer.write(value, out);
        }
        out.put(',');
    }

    /** A multiset is a map to counts. */
    public static List<LogicalType> partsOf(LogicalType type) {
        return type.is(LogicalTypeRoot.MULTISET)
                ? List.of(type.getChildren().get(0), new IntType())
                : type.getChildren();
    }
}
