package dev.millrace.client.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ClientException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A place in a document, which may hold nothing. Null counts as nothing. Asking for the wrong type is refused with the
 * field's path, never with its value.
 */
public final class JsonField {
    /** What a tree does not tell about the document that it came from. */
    public interface Source {
        RuntimeException refusal(String path, JsonNode value, String fault);

        /** So that YAML's 1.10 is not read as 1.1 where text is wanted. */
        default String writtenText(JsonNode scalar) {
            return scalar.asText();
        }

        /** Whether a number or boolean can stand for a string. */
        default boolean quotesAreOptional() {
            return false;
        }
    }

    private static final Source REPLY = (path, value, fault) ->
            new ClientException("Field '%s' %s. Check that the client is as new as the server.".formatted(path, fault));

    /** Only a refusal needs it, and a page of results has a place for every row. */
    private final Supplier<String> path;

    private final JsonNode node;
    private final Source source;

    private JsonField(Supplier<String> path, JsonNode node, Source source) {
        this.path = path;
        this.node = node;
        this.source = source;
    }

    public static JsonField of(JsonNode document) {
        return of(document, REPLY);
    }

    public static JsonField of(JsonNode document, Source source) {
        return new JsonField(() -> "", document, source);
    }

    public JsonField get(String name) {
        return new JsonField(() -> pathOf(name), object().path(name), source);
    }

    public boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    /** Whatever is there, not a copy. */
    public JsonNode tree() {
        return node;
    }

    /** It has no members if it is absent. */
    public JsonNode object() {
        return require(node.isObject() || !isPresent(), "an object");
    }

    public List<JsonField> elements() {
        return IntStream.range(0, require(node.isArray(), "a list").size())
                .mapToObj(index -> new JsonField(() -> path.get() + "[" + index + "]", node.get(index), source))
                .toList();
    }

    public String text() {
        require(node.isTextual() || source.quotesAreOptional(), "a string");
        return writtenText();
    }

    public <T> T as(Function<JsonField, T> read) {
        return read.apply(this);
    }

    /** As in {@code field.optional(JsonField::text)}. */
    public <T> Optional<T> optional(Function<JsonField, T> read) {
        return isPresent() ? Optional.of(read.apply(this)) : Optional.empty();
    }

    public <T> T orElse(Function<JsonField, T> read, T otherwise) {
        return isPresent() ? read.apply(this) : otherwise;
    }

    public boolean flag() {
        JsonNode typed = scalar("true or false");
        if (!typed.isBoolean()) {
            throw refused("must be true or false, without quotes");
        }
        return typed.booleanValue();
    }

    public long longValue() {
        JsonNode typed = scalar("a whole number");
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

    public double doubleValue() {
        return require(node.isNumber(), "a number").doubleValue();
    }

    /** To the millisecond. */
    public Instant time() {
        try {
            return Instant.ofEpochMilli(OffsetDateTime.parse(text()).toInstant().toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw refused("must be a time with its zone, such as 2099-08-01T09:00:00Z");
        }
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
        return as(mapOf(JsonField::writtenText));
    }

    public static <T> Function<JsonField, List<T>> listOf(Function<JsonField, T> read) {
        return list -> list.elements().stream().map(read).toList();
    }

    public static <T> Function<JsonField, Map<String, T>> mapOf(Function<JsonField, T> read) {
        return object -> {
            Map<String, T> map = new LinkedHashMap<>();
            object.object().forEachEntry((name, value) -> map.put(name, read.apply(object.get(name))));
            return map;
        };
    }

    /** Catches a file that was sent to the wrong route. The kind may be left out. */
    public JsonField ofKind(String kind) {
        if (!get("kind").orElse(JsonField::text, kind).equals(kind)) {
            throw get("kind").refused("must be '%s' on this route".formatted(kind));
        }
        return this;
    }

    public void allowOnly(String... names) {
        List<String> allowed = List.of(names);
        for (String name : object().propertyStream().map(Map.Entry::getKey).toList()) {
            if (!allowed.contains(name)) {
                throw get(name).refused(allowed.isEmpty() ? "is unknown. Remove it" : "is unknown. Use " + allowed);
            }
        }
    }

    /** The fault continues the sentence "Field 'x' ...". */
    public RuntimeException refused(String fault) {
        return source.refusal(path.get(), node, fault);
    }

    private String pathOf(String member) {
        String own = path.get();
        return own.isEmpty() ? member : own + "." + member;
    }

    private String writtenText() {
        return source.writtenText(scalar("a string"));
    }

    private JsonNode scalar(String wanted) {
        return require(isPresent() && node.isValueNode(), wanted);
    }

    private JsonNode require(boolean holds, String wanted) {
        if (!holds) {
            throw refused(isPresent() ? "must be " + wanted : "is missing. It must be " + wanted);
        }
        return node;
    }
}
