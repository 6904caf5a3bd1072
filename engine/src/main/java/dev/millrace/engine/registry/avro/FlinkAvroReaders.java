package dev.millrace.engine.registry.avro;

import dev.millrace.engine.codec.FlinkJson;
import dev.millrace.engine.codec.UnusualRecord;
import dev.millrace.engine.codec.ValueReader;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.avro.shaded.org.apache.avro.JsonProperties;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.util.Utf8;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;

/** Reads what Avro resolves without a conversion, an alias or a default other than null. Like Flink, it looks at no logical type. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class FlinkAvroReaders {
    private static final ValueReader<AvroInput> UNUSUAL = in -> {
        throw new UnusualRecord();
    };

    private FlinkAvroReaders() {}

    /** {@code wanted} is the schema of the column. */
    @SuppressWarnings("unchecked")
    static ValueReader<AvroInput> of(Schema written, Schema wanted, LogicalType column) {
        if (written.isUnion()) {
            ValueReader<AvroInput>[] branches = written.getTypes().stream()
                    .map(branch -> of(branch, wanted, column))
                    .toArray(ValueReader[]::new);
            return in -> branches[in.indexBelow(branches.length)].read(in);
        } else if (written.getType() == Schema.Type.NULL) {
            return wanted.isNullable() ? in -> null : UNUSUAL;
        }
        Schema present = withoutNull(wanted);
        return written.getType() == present.getType() ? present(written, present, column) : UNUSUAL;
    }

    /** Any other union stays one. */
    static Schema withoutNull(Schema schema) {
        if (!schema.isUnion() || schema.getTypes().size() != 2 || !schema.isNullable()) {
            return schema;
        }
        return schema.getTypes().get(schema.getTypes().get(0).isNullable() ? 1 : 0);
    }

    private static ValueReader<AvroInput> present(Schema written, Schema wanted, LogicalType column) {
        List<LogicalType> parts = FlinkJson.partsOf(column);
        switch (written.getType()) {
            case BOOLEAN:
                return AvroInput::bool;
            case INT:
                if (column.is(LogicalTypeRoot.TINYINT)) {
                    return in -> (byte) in.int32();
                }
                return column.is(LogicalTypeRoot.SMALLINT) ? in -> (short) in.int32() : AvroInput::int32;
            case LONG:
                if (column.is(LogicalTypeFamily.TIMESTAMP)) {
                    return in -> TimestampData.fromEpochMillis(in.int64());
                }
                return column.is(LogicalTypeRoot.BIGINT) ? AvroInput::int64 : UNUSUAL;
            case FLOAT:
                return AvroInput::float32;
            case DOUBLE:
                return AvroInput::float64;
            case STRING:
                return AvroInput::anyText;
            case BYTES:
                return column.is(LogicalTypeRoot.DECIMAL)
                        ? in -> in.decimal(in.int64(), (DecimalType) column)
                        : AvroInput::bytes;
            case ARRAY:
                Class<?> element = LogicalTypeUtils.toInternalConversionClass(parts.get(0));
                return AvroResolution.arrayOf(
                        of(written.getElementType(), wanted.getElementType(), parts.get(0)),
                        length -> (Object[]) Array.newInstance(element, length));
            case MAP:
                return map(of(written.getValueType(), wanted.getValueType(), parts.get(1)));
            case RECORD:
                return wanted.getFields().stream().allMatch(field -> isSimple(field, written))
                        ? record(written, wanted, parts)
                        : UNUSUAL;
            default:
                return UNUSUAL;
        }
    }

    private static boolean isSimple(Schema.Field wanted, Schema written) {
        return wanted.aliases().isEmpty()
                && (written.getField(wanted.name()) != null || JsonProperties.NULL_VALUE.equals(wanted.defaultVal()));
    }

    private static ValueReader<AvroInput> record(Schema written, Schema wanted, List<LogicalType> columns) {
        int[] positions = new int[written.getFields().size()];
        List<ValueReader<AvroInput>> readers = new ArrayList<>();
        for (Schema.Field field : written.getFields()) {
            Schema.Field own = wanted.getField(field.name());
            positions[field.pos()] = own == null ? -1 : own.pos();
            readers.add(
                    own == null
                            ? AvroResolution.skipping(field.schema())
                            : of(field.schema(), own.schema(), columns.get(own.pos())));
        }
        int width = columns.size();
        return in -> AvroResolution.fill(new GenericRowData(width), positions, readers, in);
    }

    /** The entries pass through the same two maps as in Flink, so that they come in its order. */
    private static ValueReader<AvroInput> map(ValueReader<AvroInput> value) {
        return in -> {
            long left = in.block();
            Map<Utf8, @Nullable Object> read = new HashMap<>((int) left);
            for (; left > 0; left = left > 1 ? left - 1 : in.block()) {
                read.put(new Utf8(in.bytes()), value.read(in));
            }
            Map<StringData, @Nullable Object> entries = new HashMap<>();
            read.forEach((key, entry) -> entries.put(StringData.fromString(key.toString()), entry));
            return new GenericMapData(entries);
        };
    }
}
