package dev.millrace.engine.registry.json;

import dev.millrace.engine.codec.JsonCollections;
import dev.millrace.engine.codec.JsonInput;
import dev.millrace.engine.codec.JsonObjectReader;
import dev.millrace.engine.codec.JsonScalar;
import dev.millrace.engine.codec.JsonTimes;
import dev.millrace.engine.codec.UnusualRecord;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.FieldPair;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.Resolution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Reads usual records without a tree. A choice between branches and a value of no fixed type need {@link JsonResolution}. */
final class QuickJsonResolution extends Resolution<JsonPlace, JsonInput> {
    private static final JsonNode EMPTY_OBJECT = JsonNodeFactory.instance.objectNode();

    private final JsonResolution full;

    QuickJsonResolution(JsonResolution full) {
        this.full = full;
    }

    @Override
    protected Form<JsonPlace> readAs(Form<JsonPlace> written, Form<JsonPlace> declared, LogicalType column) {
        return full.readAs(written, declared, column);
    }

    @Override
    protected ValueReader<JsonInput> scalar(Form<JsonPlace> written) {
        LogicalType type = written.type();
        if (written.source.isAny()) {
            return nothing();
        } else if (!type.is(LogicalTypeFamily.DATETIME)) {
            return new JsonScalar(type, JsonTimes.ISO, false);
        }
        var stated = new JsonScalar(written.source.isText() ? type : new BigIntType(), JsonTimes.ISO, false);
        return unlessAbsent(in -> {
            Object value = Objects.requireNonNull(stated.read(in));
            if (written.source.isText()) {
                return ExactValues.fitted((TimestampData) value, type);
            }
            return type.is(LogicalTypeFamily.TIMESTAMP)
                    ? TimestampData.fromEpochMillis((Long) value)
                    : ExactValues.integer((Long) value, type);
        });
    }

    /** It knows only the table's keys, since it could not tell whether an object has another one twice. */
    @Override
    protected ValueReader<JsonInput> record(Form<JsonPlace> written, Form<JsonPlace> declared, LogicalType columns) {
        List<String> names = new ArrayList<>();
        List<ValueReader<JsonInput>> present = new ArrayList<>();
        List<ValueReader<JsonNode>> absent = new ArrayList<>();
        for (FieldPair<JsonPlace> field : FieldPair.of(written.parts, declared, columns)) {
            names.add(field.declared.name);
            present.add(field(field.written == null ? field.declared.form : field.written.form, field));
            absent.add(full.property(field, declared.source));
        }
        return new JsonObjectReader(
                names, present, i -> Failable.call(() -> absent.get(i).read(EMPTY_OBJECT)), false);
    }

    @Override
    protected ValueReader<JsonInput> union(Form<JsonPlace> written, List<ValueReader<JsonInput>> branches) {
        return branches.size() == 2 && written.nullBranch() >= 0
                ? unlessAbsent(branches.get(1 - written.nullBranch()))
                : nothing();
    }

    @Override
    protected ValueReader<JsonInput> array(
            Form<JsonPlace> written, ValueReader<JsonInput> element, IntFunction<@Nullable Object[]> newArray) {
        return JsonCollections.array(element, newArray);
    }

    @Override
    protected ValueReader<JsonInput> map(
            Form<JsonPlace> written, ValueReader<JsonInput> key, ValueReader<JsonInput> value) {
        return written.source.type.equals("object") ? JsonCollections.map(key, value, LinkedHashMap::new) : nothing();
    }

    @Override
    protected ValueReader<JsonInput> nothing() {
        return unlessAbsent(in -> {
            throw new UnusualRecord();
        });
    }

    @Override
    protected ValueReader<JsonInput> unlessAbsent(ValueReader<JsonInput> reader) {
        return in -> in.takeNull() ? null : reader.read(in);
    }

    @Override
    protected FieldException malformed() {
        return full.malformed();
    }
}
