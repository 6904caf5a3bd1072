package dev.millrace.engine.registry.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.FieldPair;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.Resolution;
import dev.millrace.engine.registry.form.RowTemplate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Reads Avro. Fields match by name or alias, and one that the writer lacked takes its default. */
@SuppressWarnings({"PatternMatchingInstanceof", "StatementSwitchToExpressionSwitch"}) // Java 11 has neither.
final class AvroResolution extends Resolution<Schema, AvroInput> {
    @Override
    protected ValueReader<AvroInput> scalar(Form<Schema> written) {
        Schema schema = written.source;
        LogicalType type = written.type();
        switch (schema.getType()) {
            case BOOLEAN:
                return AvroInput::bool;
            case FLOAT:
                return AvroInput::float32;
            case DOUBLE:
                return AvroInput::float64;
            case STRING:
                return AvroInput::text;
            case ENUM:
                List<byte[]> symbols = schema.getEnumSymbols().stream()
                        .map(symbol -> symbol.getBytes(UTF_8))
                        .collect(toList());
                return in -> StringData.fromBytes(symbols.get(in.indexBelow(symbols.size())));
            case BYTES:
            case FIXED:
                boolean fixed = schema.getType() == Schema.Type.FIXED;
                return type instanceof DecimalType
                        ? in -> in.decimal(fixed ? schema.getFixedSize() : in.int64(), (DecimalType) type)
                        : in -> in.fixed(fixed ? schema.getFixedSize() : in.int64());
            default:
                if (type.is(LogicalTypeFamily.TIMESTAMP)) {
                    long ticksPerMilli = AvroForms.ticksPerMilli(schema);
                    return in -> ExactValues.fitted(ExactValues.timestamp(in.int64(), ticksPerMilli), type);
                }
                return in -> ExactValues.integer(in.int64(), type);
        }
    }

    @Override
    protected ValueReader<AvroInput> record(Form<Schema> written, Form<Schema> declared, LogicalType columns) {
        List<FieldPair<Schema>> fields = FieldPair.of(written.parts, declared, columns);
        var template =
                new RowTemplate(fields, field -> field.written == null ? defaultOf(field, declared.source) : null);
        int[] positions = new int[written.parts.size()];
        Arrays.fill(positions, -1);
        List<ValueReader<AvroInput>> readers = written.parts.stream()
                .map(part -> skipping(part.form.source))
                .collect(Collectors.toCollection(ArrayList::new));
        for (FieldPair<Schema> field : fields) {
            if (field.written != null) {
                int index = written.source.getField(field.written.name).pos();
                positions[index] = field.position;
                readers.set(index, field(field.written.form, field));
            }
        }
        return in -> template.finish(fill(template.start(), positions, readers, in));
    }

    /** Each reader's value goes to its position, unless that is negative. */
    static GenericRowData fill(GenericRowData row, int[] positions, List<ValueReader<AvroInput>> readers, AvroInput in)
            throws IOException {
        for (int i = 0; i < positions.length; i++) {
            Object value = readers.get(i).read(in);
            if (positions[i] >= 0) {
                row.setField(positions[i], value);
            }
        }
        return row;
    }

    @Override
    protected ValueReader<AvroInput> union(Form<Schema> written, List<ValueReader<AvroInput>> branches) {
        return in -> branches.get(in.indexBelow(branches.size())).read(in);
    }

    @Override
    protected ValueReader<AvroInput> array(
            Form<Schema> written, ValueReader<AvroInput> element, IntFunction<@Nullable Object[]> newArray) {
        return arrayOf(element, newArray);
    }

    static ValueReader<AvroInput> arrayOf(ValueReader<AvroInput> element, IntFunction<@Nullable Object[]> newArray) {
        return in -> {
            List<@Nullable Object> elements = new ArrayList<>();
            for (long left = in.block(); left > 0; left = left > 1 ? left - 1 : in.block()) {
                elements.add(element.read(in));
            }
            return new GenericArrayData(elements.toArray(newArray.apply(elements.size())));
        };
    }

    @Override
    protected ValueReader<AvroInput> map(
            Form<Schema> written, ValueReader<AvroInput> key, ValueReader<AvroInput> value) {
        return in -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (long left = in.block(); left > 0; left = left > 1 ? left - 1 : in.block()) {
                entries.put(key.read(in), value.read(in));
            }
            return new GenericMapData(entries);
        };
    }

    @Override
    protected FieldException malformed() {
        return FieldException.malformed("Avro");
    }

    static ValueReader<AvroInput> skipping(Schema field) {
        return in -> {
            in.skip(field, 0);
            return null;
        };
    }

    private @Nullable Object defaultOf(FieldPair<Schema> field, Schema record) {
        return AvroEncoding.defaultOf(record.getField(field.declared.name))
                .map(bytes ->
                        Failable.call(() -> field(field.declared.form, field).read(new AvroInput(bytes, 0))))
                .orElse(null);
    }
}
