package dev.millrace.engine.registry.avro;

import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.registry.form.Encoding;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericData;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericDatumWriter;
import org.apache.flink.avro.shaded.org.apache.avro.io.Encoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.EncoderFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Writes Avro. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class AvroEncoding extends Encoding<Schema, Encoder> {
    /** The field's default as a record holds it, unless it has none, or one that is null or not of its type. */
    static Optional<byte[]> defaultOf(Schema.Field field) {
        try {
            Object value = field.hasDefaultValue() ? GenericData.get().getDefaultValue(field) : null;
            if (value == null) {
                return Optional.empty();
            }
            var bytes = new ByteArrayOutputStream();
            new GenericDatumWriter<>(field.schema())
                    .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return Optional.of(bytes.toByteArray());
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    @Override
    protected PresentWriter<Encoder> scalar(Form<Schema> form) {
        Schema schema = form.source;
        boolean decimal = form.type() instanceof DecimalType;
        switch (schema.getType()) {
            case BOOLEAN:
                return (value, out) -> out.writeBoolean((Boolean) value);
            case FLOAT:
                return (value, out) -> out.writeFloat((Float) value);
            case DOUBLE:
                return (value, out) -> out.writeDouble((Double) value);
            case STRING:
                return (value, out) -> out.writeBytes(ExactValues.utf8(value));
            case ENUM:
                return (value, out) -> {
                    if (!schema.hasEnumSymbol(value.toString())) {
                        throw ExactValues.noSymbolAmong(schema.getEnumSymbols());
                    }
                    out.writeEnum(schema.getEnumOrdinal(value.toString()));
                };
            case BYTES:
                return (value, out) -> out.writeBytes(decimal ? ExactValues.unscaled(value) : (byte[]) value);
            case FIXED:
                int size = schema.getFixedSize();
                return (value, out) -> out.writeFixed(
                        ofLength(size, decimal ? signExtended(ExactValues.unscaled(value), size) : (byte[]) value));
            default:
                if (form.type().is(LogicalTypeFamily.TIMESTAMP)) {
                    long ticksPerMilli = AvroForms.ticksPerMilli(schema);
                    return (value, out) -> out.writeLong(ExactValues.ticks(value, ticksPerMilli));
                }
                return (value, out) -> out.writeLong(((Number) value).longValue());
        }
    }

    @Override
    protected PresentWriter<Encoder> record(Form<Schema> form, List<Source<Schema, Encoder>> fields) {
        List<PresentWriter<Encoder>> writers = new ArrayList<>();
        for (Source<Schema, Encoder> source : fields) {
            Optional<byte[]> constant =
                    source.inTable ? Optional.empty() : defaultOf(form.source.getField(source.field.name));
            writers.add(
                    constant.isPresent()
                            ? (row, out) -> out.writeFixed(constant.get())
                            : (row, out) -> source.write(source.valueIn(row), out));
        }
        return (row, out) -> {
            for (PresentWriter<Encoder> writer : writers) {
                writer.write(row, out);
            }
        };
    }

    @Override
    protected ValueWriter<Encoder> branch(Form<Schema> union, int index, ValueWriter<Encoder> writer) {
        return (value, out) -> {
            out.writeIndex(index);
            writer.write(value, out);
        };
    }

    @Override
    protected PresentWriter<Encoder> array(Form<Schema> form, ElementWriter<Encoder> element) {
        return (value, out) -> {
            var elements = (ArrayData) value;
            out.setItemCount(elements.size());
            for (int i = 0; i < elements.size(); i++) {
                element.write(elements, i, out);
            }
            out.writeArrayEnd();
        };
    }

    @Override
    protected PresentWriter<Encoder> map(Form<Schema> form, ElementWriter<Encoder> key, ElementWriter<Encoder> value) {
        boolean bareKeys = form.source.getType() == Schema.Type.MAP;
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            out.setItemCount(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                if (bareKeys && keys.isNullAt(i)) {
                    throw nullNotAllowed().within("key");
                }
                key.write(keys, i, out);
                value.write(values, i, out);
            }
            out.writeMapEnd();
        };
    }

    private static byte[] signExtended(byte[] number, int size) {
        byte[] extended = new byte[Math.max(size, number.length)];
        Arrays.fill(extended, (byte) (number[0] < 0 ? -1 : 0));
        System.arraycopy(number, 0, extended, extended.length - number.length, number.length);
        return extended;
    }

    private static byte[] ofLength(int size, byte[] bytes) {
        if (bytes.length != size) {
            throw new FieldException("has " + bytes.length + " bytes, but the schema needs exactly " + size);
        }
        return bytes;
    }
}
