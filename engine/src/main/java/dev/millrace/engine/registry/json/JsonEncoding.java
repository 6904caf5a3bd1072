package dev.millrace.engine.registry.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.millrace.engine.registry.form.Encoding;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.DecimalNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Makes JSON trees. A NULL is written as null if the schema allows that, and is otherwise left out. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class JsonEncoding extends Encoding<JsonPlace, Consumer<JsonNode>> {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    @Override
    protected PresentWriter<Consumer<JsonNode>> scalar(Form<JsonPlace> form) {
        Function<Object, JsonNode> node =
                form.source.isAny() ? JsonEncoding::parsed : nodeFor(form.type(), form.source.type.equals("string"));
        return (value, out) -> out.accept(node.apply(value));
    }

    private static Function<Object, JsonNode> nodeFor(LogicalType type, boolean text) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return value -> NODES.booleanNode((Boolean) value);
            case CHAR:
            case VARCHAR:
                return value -> NODES.textNode(new String(ExactValues.utf8(value), UTF_8));
            case BINARY:
            case VARBINARY:
                return value -> NODES.textNode(Base64.getEncoder().encodeToString((byte[]) value));
            case FLOAT:
                return value -> NODES.numberNode(finite((Float) value));
            case DOUBLE:
                return value -> NODES.numberNode(finite((Double) value));
            case DECIMAL:
                return value -> DecimalNode.valueOf(((DecimalData) value).toBigDecimal());
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                String zone = type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) ? "" : "Z";
                return text
                        ? value -> NODES.textNode(
                                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(((TimestampData) value).toLocalDateTime())
                                        + zone)
                        : value -> NODES.numberNode(ExactValues.ticks(value, 1));
            default:
                return value -> NODES.numberNode(((Number) value).longValue());
        }
    }

    @Override
    protected PresentWriter<Consumer<JsonNode>> record(
            Form<JsonPlace> form, List<Source<JsonPlace, Consumer<JsonNode>>> fields) {
        List<Source<JsonPlace, Consumer<JsonNode>>> written = fields.stream()
                .filter(source -> source.inTable || !source.field.form.optional)
                .collect(toList());
        return (row, out) -> {
            ObjectNode object = NODES.objectNode();
            for (Source<JsonPlace, Consumer<JsonNode>> source : written) {
                Object value = source.valueIn(row);
                source.write(value, node -> object.set(source.field.name, node));
                if (value == null && source.field.form.source.allowsAll()) {
                    object.putNull(source.field.name);
                }
            }
            out.accept(object);
        };
    }

    @Override
    protected ValueWriter<Consumer<JsonNode>> branch(
            Form<JsonPlace> union, int index, ValueWriter<Consumer<JsonNode>> value) {
        return value;
    }

    @Override
    protected PresentWriter<Consumer<JsonNode>> array(Form<JsonPlace> form, ElementWriter<Consumer<JsonNode>> element) {
        return (value, out) -> {
            ArrayNode array = NODES.arrayNode();
            for (int i = 0; i < ((ArrayData) value).size(); i++) {
                array.add(nodeAt((ArrayData) value, i, element));
            }
            out.accept(array);
        };
    }

    @Override
    protected PresentWriter<Consumer<JsonNode>> map(
            Form<JsonPlace> form, ElementWriter<Consumer<JsonNode>> key, ElementWriter<Consumer<JsonNode>> value) {
        boolean asEntries = form.source.type.equals("array");
        return (map, out) -> {
            ArrayData keys = ((MapData) map).keyArray();
            ArrayData values = ((MapData) map).valueArray();
            ArrayNode entries = NODES.arrayNode();
            ObjectNode object = NODES.objectNode();
            for (int i = 0; i < keys.size(); i++) {
                if (asEntries) {
                    ObjectNode entry = entries.addObject();
                    key.write(keys, i, node -> entry.set("key", node));
                    value.write(values, i, node -> entry.set("value", node));
                } else if (keys.isNullAt(i)) {
                    throw nullNotAllowed().within("key");
                } else {
                    object.set(nodeAt(keys, i, key).textValue(), nodeAt(values, i, value));
                }
            }
            out.accept(asEntries ? entries : object);
        };
    }

    @Override
    protected void writeNull(Consumer<JsonNode> out) {
        out.accept(NODES.nullNode());
    }

    private static JsonNode nodeAt(ArrayData elements, int index, ElementWriter<Consumer<JsonNode>> writer)
            throws IOException {
        JsonNode[] written = {NODES.nullNode()};
        writer.write(elements, index, node -> written[0] = node);
        return written[0];
    }

    private static <N extends Number> N finite(N number) {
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
