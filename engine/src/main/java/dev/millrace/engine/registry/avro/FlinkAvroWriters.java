package dev.millrace.engine.registry.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.codec.FlinkJson;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.codec.UnusualRecord;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.ValueWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.io.Encoder;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.util.CollectionUtil;
import org.jspecify.annotations.Nullable;

/** Writes the bytes that Flink's Avro formats would, with no Avro record on the way. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class FlinkAvroWriters {
    private static final PresentWriter<Encoder> UNUSUAL = (value, out) -> {
        throw new UnusualRecord();
    };

    private FlinkAvroWriters() {}

    static ValueWriter<Encoder> of(Schema schema, LogicalType column) {
        Schema present = FlinkAvroReaders.withoutNull(schema);
        PresentWriter<Encoder> writer = present(present, column);
        if (!schema.isUnion()) {
            return (value, out) -> writer.write(Objects.requireNonNull(value), out);
        }
        int index = schema.getTypes().indexOf(present);
        return (value, out) -> {
            UnusualRecord.unless(index >= 0);
            out.writeIndex(value == null ? 1 - index : index);
            if (value != null) {
                writer.write(value, out);
            }
        };
    }

    private static PresentWriter<Encoder> present(Schema schema, LogicalType column) {
        List<LogicalType> parts = FlinkJson.partsOf(column);
        switch (schema.getType()) {
            case BOOLEAN:
                return (value, out) -> out.writeBoolean((Boolean) value);
            case INT:
                return (value, out) -> out.writeInt(((Number) value).intValue());
            case LONG:
                return column.is(LogicalTypeFamily.TIMESTAMP)
                        ? (value, out) -> out.writeLong(((TimestampData) value).getMillisecond())
                        : (value, out) -> out.writeLong((Long) value);
            case FLOAT:
                return (value, out) -> out.writeFloat((Float) value);
            case DOUBLE:
                return (value, out) -> out.writeDouble((Double) value);
            case STRING:
                return (value, out) -> out.writeBytes(value.toString().getBytes(UTF_8));
            case BYTES:
                return column.is(LogicalTypeRoot.DECIMAL)
                        ? (value, out) -> out.writeBytes(ExactValues.unscaled(value))
                        : (value, out) -> out.writeBytes((byte[]) value);
            case ARRAY:
                return array(ArrayData.createElementGetter(parts.get(0)), of(schema.getElementType(), parts.get(0)));
            case MAP:
                return map(ArrayData.createElementGetter(parts.get(1)), of(schema.getValueType(), parts.get(1)));
            case RECORD:
                return record(schema, parts);
            default:
                return UNUSUAL;
        }
    }

    private static PresentWriter<Encoder> record(Schema schema, List<LogicalType> columns) {
        var getters = new RowData.FieldGetter[columns.size()];
        Arrays.setAll(getters, i -> RowData.createFieldGetter(columns.get(i), i));
        List<ValueWriter<Encoder>> writers = schema.getFields().stream()
                .map(field -> of(field.schema(), columns.get(field.pos())))
                .collect(Collectors.toList());
        return (row, out) -> {
            for (int i = 0; i < getters.length; i++) {
                writers.get(i).write(getters[i].getFieldOrNull((RowData) row), out);
            }
        };
    }

    private static PresentWriter<Encoder> array(ArrayData.ElementGetter getter, ValueWriter<Encoder> element) {
        return (value, out) -> {
            var elements = (ArrayData) value;
            out.setItemCount(elements.size());
            for (int i = 0; i < elements.size(); i++) {
                element.write(getter.getElementOrNull(elements, i), out);
            }
            out.writeArrayEnd();
        };
    }

    /** The entries pass through the same map as in Flink, so that they come in its order. */
    private static PresentWriter<Encoder> map(ArrayData.ElementGetter getter, ValueWriter<Encoder> value) {
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            Map<String, @Nullable Object> entries = CollectionUtil.newHashMapWithExpectedSize(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                entries.put(keys.getString(i).toString(), getter.getElementOrNull(values, i));
            }
            out.setItemCount(entries.size());
            for (Map.Entry<String, @Nullable Object> entry : entries.entrySet()) {
                out.writeString(entry.getKey());
                value.write(entry.getValue(), out);
            }
            out.writeMapEnd();
        };
    }
}
