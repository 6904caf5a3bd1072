package dev.millrace.api.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.api.body.Value.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses JSON into values. */
final class JsonValues {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private JsonValues() {}

    static Value parse(String text) throws IOException {
        try (JsonParser parser = JSON.createParser(text)) {
            try {
                parser.nextToken();
                Value root = read(parser, 1);
                if (parser.nextToken() != null) {
                    throw Malformed.syntax("JSON", at(parser.currentTokenLocation()), "Send one object only.");
                }
                return root;
            } catch (JsonProcessingException | NumberFormatException e) {
                throw Malformed.syntax(
                        "JSON",
                        at(parser.currentLocation()),
                        "Check the quotes, commas and brackets there. JSON has no comments or trailing commas.");
            }
        }
    }

    private static Value read(JsonParser parser, int depth) throws IOException {
        Position position = at(parser.currentTokenLocation());
        if (depth > Value.MAX_DEPTH) {
            throw Malformed.tooDeep(position);
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, Value> members = new LinkedHashMap<>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                if (members.containsKey(key)) {
                    throw Malformed.duplicate(key, at(parser.currentTokenLocation()));
                }
                parser.nextToken();
                members.put(key, read(parser, depth + 1));
            }
            return new Value.Mapping(position, members);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Value> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(parser, depth + 1));
            }
            return new Value.Sequence(position, elements);
        }
        JsonNode typed = typed(parser);
        return new Value.Scalar(position, typed, parser.getText(), typed.isTextual());
    }

    private static JsonNode typed(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> NullNode.getInstance();
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
            case VALUE_NUMBER_INT -> BigIntegerNode.valueOf(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
            default -> TextNode.valueOf(parser.getText());
        };
    }

    private static Position at(JsonLocation location) {
        return new Position(location.getLineNr(), location.getColumnNr());
    }
}
