package dev.millrace.engine.registry.json;

import static java.util.stream.Collectors.toList;

import dev.millrace.engine.codec.JsonOutput;
import dev.millrace.engine.codec.JsonScalar;
import dev.millrace.engine.codec.JsonTimes;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.registry.form.Encoding;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;

/** Writes JSON. A NULL is written as null if the schema allows that, and is otherwise left out. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class JsonEncoding extends Encoding<JsonPlace, JsonOutput> {
    private static final byte[] KEY = JsonOutput.key("key");
    private static final byte[] VALUE = JsonOutput.key("value");

    @Override
    protected PresentWriter<JsonOutput> scalar(Form<JsonPlace> form) {
        if (form.source.isAny()) {
            return (value, out) -> out.put(JsonCodec.MAPPER.writeValueAsBytes(parsed(value)));
        }
        var natural = new JsonScalar(form.type(), JsonTimes.ISO, false);
        switch (form.type().getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return (value, out) -> {
                    ExactValues.utf8(value);
                    natural.write(value, out);
                };
            case FLOAT:
            case DOUBLE:
                return (value, out) -> natural.write(finite((Number) value), out);
            case DECIMAL:
                return (value, out) ->
                        out.putAscii(((DecimalData) value).toBigDecimal().toString());
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
                return (value, out) -> out.putInteger((Integer) value);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return form.source.isText() ? natural : (value, out) -> out.putInteger(ExactValues.ticks(value, 1));
            default:
                return natural;
        }
    }

    @Override
    protected PresentWriter<JsonOutput> record(Form<JsonPlace> form, List<Source<JsonPlace, JsonOutput>> fields) {
        List<PresentWriter<JsonOutput>> properties = fields.stream()
                .filter(source -> source.inTable || !source.field.form.optional)
                .map(JsonEncoding::property)
                .collect(toList());
        return (row, out) -> {
            out.put('{');
            for (PresentWriter<JsonOutput> property : properties) {
                property.write(row, out);
            }
            out.close('}');
        };
    }

    private static PresentWriter<JsonOutput> property(Source<JsonPlace, JsonOutput> source) {
        byte[] key = JsonOutput.key(source.field.name);
        boolean allowsAll = source.field.form.source.allowsAll();
        return (row, out) -> {
            Object value = source.valueIn(row);
            out.put(key);
            int start = out.size();
            source.write(value, out);
            if (value == null && allowsAll) {
                putNullIfNothingSince(start, out);
            }
            endProperty(key, start, out);
        };
    }

    @Override
    protected ValueWriter<JsonOutput> branch(Form<JsonPlace> union, int index, ValueWriter<JsonOutput> value) {
        return value;
    }

    @Override
    protected PresentWriter<JsonOutput> array(Form<JsonPlace> form, ElementWriter<JsonOutput> element) {
        return (value, out) -> {
            out.put('[');
            for (int i = 0; i < ((ArrayData) value).size(); i++) {
                putMember((ArrayData) value, i, element, out);
            }
            out.close(']');
        };
    }

    @Override
    protected PresentWriter<JsonOutput> map(
            Form<JsonPlace> form, ElementWriter<JsonOutput> key, ElementWriter<JsonOutput> value) {
        return form.source.type.equals("array") ? entries(key, value) : object(key, value);
    }

    @Override
    protected void writeNull(JsonOutput out) {
        out.putAscii("null");
    }

    static void putNullIfNothingSince(int start, JsonOutput out) {
        if (out.size() == start) {
            out.putAscii("null");
        }
    }

    private static PresentWriter<JsonOutput> entries(ElementWriter<JsonOutput> key, ElementWriter<JsonOutput> value) {
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            out.put('[');
            for (int i = 0; i < keys.size(); i++) {
                out.put('{');
                putProperty(KEY, keys, i, key, out);
                putProperty(VALUE, values, i, value, out);
                out.close('}');
                out.put(',');
            }
            out.close(']');
        };
    }

    /** Of the entries with one key, the last counts. */
    private static PresentWriter<JsonOutput> object(ElementWriter<JsonOutput> key, ElementWriter<JsonOutput> value) {
        var keyText = new JsonOutput();
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            Map<ByteBuffer, Integer> last = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                if (keys.isNullAt(i)) {
                    throw nullNotAllowed().within("key");
                }
                keyText.truncate(0);
                key.write(keys, i, keyText);
                last.put(ByteBuffer.wrap(keyText.toByteArray()), i);
            }
            out.put('{');
            for (int index : last.values()) {
                key.write(keys, index, out);
                out.put(':');
                putMember(values, index, value, out);
            }
            out.close('}');
        };
    }

    private static void putMember(ArrayData elements, int index, ElementWriter<JsonOutput> writer, JsonOutput out)
            throws IOException {
        int start = out.size();
        writer.write(elements, index, out);
        putNullIfNothingSince(start, out);
        out.put(',');
    }

    private static void putProperty(
            byte[] key, ArrayData elements, int index, ElementWriter<JsonOutput> writer, JsonOutput out)
            throws IOException {
        out.put(key);
        int start = out.size();
        writer.write(elements, index, out);
        endProperty(key, start, out);
    }

    /** Takes back a key that got no value. */
    private static void endProperty(byte[] key, int startOfValue, JsonOutput out) {
        if (out.size() == startOfValue) {
            out.truncate(startOfValue - key.length);
        } else {
            out.put(',');
        }
    }

    private static Number finite(Number number) {
        if (!Double.isFinite(number.doubleValue())) {
            throw new FieldException("is NaN or infinite, which JSON cannot hold");
        }
        return number;
    }

    private static JsonNode parsed(Object text) {
        try {
            return JsonCodec.MAPPER.readValue(ExactValues.utf8(text), JsonNode.class);
        } catch (IOException e) {
            throw new FieldException("is not JSON text, which a field of no fixed type must hold");
        }
    }
}
