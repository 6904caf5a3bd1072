package dev.millrace.engine.registry.json;

import static java.util.stream.Collectors.toList;

import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.FieldPair;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.Resolution;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.NullNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.TextNode;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads JSON. Properties match by name, and one that a record lacks takes its default. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class JsonResolution extends Resolution<JsonPlace, JsonNode> {
    private final Validation ofWritten;
    private final Validation ofDeclared;

    JsonResolution(Validation ofWritten, Validation ofDeclared) {
        this.ofWritten = ofWritten;
        this.ofDeclared = ofDeclared;
    }

    @Override
    protected Form<JsonPlace> readAs(Form<JsonPlace> written, Form<JsonPlace> declared, LogicalType column) {
        if (written.source.isAny() || declared.source.isAny()) {
            return declared;
        }
        boolean digits = written.kind == Form.Kind.SCALAR
                && written.type().is(LogicalTypeFamily.NUMERIC)
                && !written.source.hasTitleOf("Decimal");
        return digits && column.is(LogicalTypeFamily.NUMERIC) ? Form.scalar(written.source, column) : written;
    }

    @Override
    protected ValueReader<JsonNode> scalar(Form<JsonPlace> written) {
        return ofType(
                written,
                written.source.isAny()
                        ? in -> StringData.fromBytes(JsonCodec.MAPPER.writeValueAsBytes(in))
                        : scalar(written.type()));
    }

    private static ValueReader<JsonNode> scalar(LogicalType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return JsonNode::booleanValue;
            case CHAR:
            case VARCHAR:
                return in -> text(in.textValue());
            case BINARY:
            case VARBINARY:
                return JsonResolution::bytes;
            case FLOAT:
                return in -> finite(in.floatValue(), type);
            case DOUBLE:
                return in -> finite(in.doubleValue(), type);
            case DECIMAL:
                int scale = ((DecimalType) type).getScale();
                return in -> in.isTextual()
                        ? ExactValues.decimal(bytes(in), scale, type)
                        : ExactValues.number(in.decimalValue(), type);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return in -> in.isTextual()
                        ? timestamp(in.textValue(), type)
                        : TimestampData.fromEpochMillis((Long) integer(in, new BigIntType()));
            default:
                return in -> integer(in, type);
        }
    }

    @Override
    protected ValueReader<JsonNode> record(Form<JsonPlace> written, Form<JsonPlace> declared, LogicalType columns) {
        List<FieldPair<JsonPlace>> fields = FieldPair.of(written.parts, declared, columns);
        List<ValueReader<JsonNode>> readers =
                fields.stream().map(field -> property(field, declared.source)).collect(toList());
        return ofType(written, in -> {
            var row = new GenericRowData(readers.size());
            for (int i = 0; i < readers.size(); i++) {
                row.setField(i, readers.get(i).read(in));
            }
            return row;
        });
    }

    /** An object may have a property that its schema does not list, and then only the table's schema describes it. */
    ValueReader<JsonNode> property(FieldPair<JsonPlace> field, JsonPlace owner) {
        String name = field.declared.name;
        ValueReader<JsonNode> asDeclared = field(field.declared.form, field);
        ValueReader<JsonNode> reader = field.written == null ? asDeclared : field(field.written.form, field);
        Object fallback = defaultOf(asDeclared, owner.defaults.getOrDefault(name, NullNode.getInstance()));
        return object -> {
            JsonNode value = object.get(name);
            if (value != null) {
                return reader.read(value);
            } else if (fallback != null || field.column.isNullable()) {
                return fallback;
            }
            throw FieldException.missing().within(name);
        };
    }

    /** JSON Schema does not require a default to be valid. */
    private static @Nullable Object defaultOf(ValueReader<JsonNode> property, JsonNode stated) {
        try {
            return property.read(stated);
        } catch (FieldException | IOException e) {
            return null;
        }
    }

    @Override
    protected ValueReader<JsonNode> union(Form<JsonPlace> written, List<ValueReader<JsonNode>> branches) {
        return unlessAbsent(in -> {
            int fitting = 0;
            int last = 0;
            for (int i = 0; i < branches.size(); i++) {
                if (written.part(i).source.hasTypeOf(in)) {
                    fitting++;
                    last = i;
                }
            }
            if (fitting == 0) {
                throw wrongType(in);
            }
            return fitting == 1 ? branches.get(last).read(in) : firstValid(written, branches, in);
        });
    }

    /** To a validator an int32 is any integer, so a valid branch may still be unable to hold the value. */
    private @Nullable Object firstValid(Form<JsonPlace> union, List<ValueReader<JsonNode>> branches, JsonNode value)
            throws IOException {
        FieldException problem = null;
        for (int i = 0; i < branches.size(); i++) {
            JsonPlace place = union.part(i).source;
            Validation validation = ofWritten.knows(place.schema) ? ofWritten : ofDeclared;
            if (place.hasTypeOf(value) && validation.accepts(place.schema, value)) {
                try {
                    return branches.get(i).read(value);
                } catch (FieldException e) {
                    problem = e;
                }
            }
        }
        throw problem == null ? new FieldException("is valid in none of the schema's alternatives") : problem;
    }

    @Override
    protected ValueReader<JsonNode> array(
            Form<JsonPlace> written, ValueReader<JsonNode> element, IntFunction<@Nullable Object[]> newArray) {
        return ofType(written, in -> {
            @Nullable Object[] elements = newArray.apply(in.size());
            for (int i = 0; i < elements.length; i++) {
                elements[i] = element.read(in.get(i));
            }
            return new GenericArrayData(elements);
        });
    }

    @Override
    protected ValueReader<JsonNode> map(
            Form<JsonPlace> written, ValueReader<JsonNode> key, ValueReader<JsonNode> value) {
        return ofType(written, in -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> property : in.properties()) {
                entries.put(key.read(TextNode.valueOf(property.getKey())), value.read(property.getValue()));
            }
            for (int i = 0; in.isArray() && i < in.size(); i++) {
                if (!in.get(i).isObject()) {
                    throw wrongType(in.get(i));
                }
                entries.put(
                        key.read(in.get(i).path("key")), value.read(in.get(i).path("value")));
            }
            return new GenericMapData(entries);
        });
    }

    @Override
    protected ValueReader<JsonNode> nothing() {
        return unlessAbsent(in -> {
            throw wrongType(in);
        });
    }

    @Override
    protected ValueReader<JsonNode> unlessAbsent(ValueReader<JsonNode> reader) {
        return in -> in.isNull() || in.isMissingNode() ? null : reader.read(in);
    }

    @Override
    protected FieldException malformed() {
        return FieldException.malformed("JSON");
    }

    private ValueReader<JsonNode> ofType(Form<JsonPlace> written, ValueReader<JsonNode> reader) {
        return unlessAbsent(in -> {
            if (!written.source.hasTypeOf(in)) {
                throw wrongType(in);
            }
            return reader.read(in);
        });
    }

    private static FieldException wrongType(JsonNode value) {
        return new FieldException("is a JSON " + value.getNodeType().name().toLowerCase(Locale.ROOT)
                + ", which its schema does not allow");
    }

    private static Object integer(JsonNode number, LogicalType type) {
        return number.isInt() || number.isLong()
                ? ExactValues.integer(number.longValue(), type)
                : ExactValues.number(number.decimalValue(), type);
    }

    private static Number finite(Number number, LogicalType type) {
        if (Double.isInfinite(number.doubleValue())) {
            throw FieldException.tooLargeFor(ExactValues.nameOf(type));
        }
        return number;
    }

    private static StringData text(String text) {
        // A code point among the surrogates is half of a pair, which encoding would turn into a question mark.
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i))) {
                throw new FieldException("has half of a surrogate pair, which is no text");
            }
        }
        return StringData.fromString(text);
    }

    private static byte[] bytes(JsonNode text) {
        try {
            return Base64.getDecoder().decode(text.textValue());
        } catch (IllegalArgumentException e) {
            throw new FieldException("is not Base64");
        }
    }

    private static TimestampData timestamp(String text, LogicalType type) {
        try {
            Instant time = type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
                    ? LocalDateTime.parse(text).toInstant(ZoneOffset.UTC)
                    : OffsetDateTime.parse(text).toInstant();
            return ExactValues.timestamp(time.getEpochSecond(), time.getNano(), type);
        } catch (DateTimeException e) {
            throw new FieldException("is no " + ExactValues.nameOf(type) + " in the form of ISO 8601");
        }
    }
}
