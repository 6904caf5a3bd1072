package dev.millrace.api.body;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.schemas.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A place in a request's document, which may hold nothing. Null counts as nothing. Asking for the wrong type is
 * refused with the field's path and position, never with its value.
 */
public final class Field {
    private final String path;
    private final @Nullable Value value;

    private Field(String path, @Nullable Value value) {
        this.path = path;
        this.value = value;
    }

    static Field root(Value value) {
        if (!(value instanceof Value.Mapping)) {
            throw new Refusal(INVALID, "The document must be a JSON or YAML object.");
        }
        return new Field("", value);
    }

    /** The document of a request that has no body. */
    public static Field none() {
        return new Field("", null);
    }

    public Field get(String name) {
        return new Field(path.isEmpty() ? name : path + "." + name, members().get(name));
    }

    public boolean isPresent() {
        return value != null
                && !(value instanceof Value.Scalar scalar && scalar.typed().isNull());
    }

    public boolean isObject() {
        return value instanceof Value.Mapping;
    }

    /** As in {@code field.optional(Field::text)}. */
    public <T> Optional<T> optional(Function<Field, T> read) {
        return isPresent() ? Optional.of(read.apply(this)) : Optional.empty();
    }

    public <T> @Nullable T orNull(Function<Field, T> read) {
        return optional(read).orElse(null);
    }

    public String text() {
        Value.Scalar scalar = scalar("a string");
        if (!scalar.textual()) {
            throw refused("must be a string");
        }
        return scalar.text();
    }

    /** Go clients send an empty string for a field that they leave unset. */
    public Optional<String> nonEmptyText() {
        return optional(Field::text).filter(text -> !text.isEmpty());
    }

    public boolean flag() {
        JsonNode typed = scalar("true or false").typed();
        if (!typed.isBoolean()) {
            throw refused("must be true or false, without quotes");
        }
        return typed.booleanValue();
    }

    public long longValue() {
        JsonNode typed = scalar("a whole number").typed();
        if (!typed.isIntegralNumber()) {
            throw refused("must be a whole number, without quotes");
        }
        if (!typed.canConvertToLong()) {
            throw refused("is out of range");
        }
        return typed.longValue();
    }

    public int intValue() {
        long number = longValue();
        if (number != (int) number) {
            throw refused("is out of range");
        }
        return (int) number;
    }

    public <E extends Enum<E>> E oneOf(Class<E> choices) {
        String text = text();
        return Arrays.stream(choices.getEnumConstants())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> refused("must be one of " + Arrays.toString(choices.getEnumConstants())));
    }

    /** A map of strings, empty if absent. Numbers and booleans count as their text: settings are often typed so. */
    public Map<String, String> strings() {
        Map<String, String> strings = new LinkedHashMap<>();
        members()
                .keySet()
                .forEach(key -> strings.put(key, get(key).scalar("a string").text()));
        return strings;
    }

    public List<Field> elements() {
        if (!(value instanceof Value.Sequence sequence)) {
            throw notA("a list");
        }
        List<Field> elements = new ArrayList<>();
        for (Value element : sequence.elements()) {
            elements.add(new Field(path + "[" + elements.size() + "]", element));
        }
        return elements;
    }

    /** A free-form object as JSON text, {} if absent. Keys are sorted, so that equal objects give equal text. */
    public String json() {
        return object(members()).toString();
    }

    /** For objects where a misspelt field, ignored, would change what the request does. */
    public void allowOnly(String... names) {
        List<String> allowed = List.of(names);
        for (String key : members().keySet()) {
            if (!allowed.contains(key)) {
                throw get(key).refused(allowed.isEmpty() ? "is unknown. Remove it" : "is unknown. Use " + allowed);
            }
        }
    }

    /** The fault continues the sentence "Field 'x' (line 1, column 2) ...". */
    public Refusal refused(String fault) {
        String where = value == null ? "" : " (" + value.position() + ")";
        return new Refusal(INVALID, "Field '%s'%s %s.".formatted(path, where, fault));
    }

    private Map<String, Value> members() {
        if (value instanceof Value.Mapping mapping) {
            return mapping.members();
        }
        if (isPresent()) {
            throw notA("an object");
        }
        return Map.of();
    }

    private Value.Scalar scalar(String wanted) {
        if (isPresent() && value instanceof Value.Scalar scalar) {
            return scalar;
        }
        throw notA(wanted);
    }

    private Refusal notA(String wanted) {
        return refused(isPresent() ? "must be " + wanted : "is missing. It must be " + wanted);
    }

    private static ObjectNode object(Map<String, Value> members) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        new TreeMap<>(members).forEach((key, member) -> object.set(key, tree(member)));
        object.removeNulls();
        return object;
    }

    private static JsonNode tree(Value value) {
        if (value instanceof Value.Mapping mapping) {
            return object(mapping.members());
        }
        if (value instanceof Value.Sequence sequence) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            sequence.elements().forEach(element -> array.add(tree(element)));
            return array;
        }
        return ((Value.Scalar) value).typed();
    }
}
