package dev.millrace.engine.registry.json;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A subschema, narrowed to one of the types that it allows. */
@SuppressWarnings({"PatternMatchingInstanceof", "StatementSwitchToExpressionSwitch"}) // Java 11 has neither.
final class JsonPlace {
    /** In place of a type, for a subschema that says too little of its values for a column. They are kept as JSON text. */
    static final String ANY = "any";

    static final String CONNECT_TITLE = "org.apache.kafka.connect.data.";

    final JsonNode schema;
    final String type;

    /** Those of an object's properties, by name. One that has none has a missing node. */
    final Map<String, JsonNode> defaults = new HashMap<>();

    JsonPlace(JsonNode schema, String type) {
        this.schema = schema;
        this.type = type;
    }

    boolean isAny() {
        return type.equals(ANY);
    }

    boolean isText() {
        return type.equals("string");
    }

    boolean allowsAll() {
        return isAny() && !schema.has("type") && schema.asBoolean(true);
    }

    boolean hasTitleOf(String connectType) {
        return schema.path("title").asText().equals(CONNECT_TITLE + connectType);
    }

    boolean hasTypeOf(JsonNode value) {
        switch (type) {
            case "null":
                return value.isNull();
            case "boolean":
                return value.isBoolean();
            case "integer":
            case "number":
                // By default Connect writes a decimal as Base64, whatever its schema says.
                return value.isNumber() || (value.isTextual() && hasTitleOf("Decimal"));
            case "string":
                return value.isTextual();
            case "array":
                return value.isArray();
            case "object":
                return value.isObject();
            default:
                return true;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonPlace
                && type.equals(((JsonPlace) other).type)
                && schema.equals(((JsonPlace) other).schema);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, schema);
    }
}
