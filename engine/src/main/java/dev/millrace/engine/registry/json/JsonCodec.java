package dev.millrace.engine.registry.json;

import dev.harrel.jsonschema.Validator;
import dev.millrace.engine.codec.JsonInput;
import dev.millrace.engine.codec.JsonOutput;
import dev.millrace.engine.codec.Shortcut;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.SchemaCodec;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.json.JsonMapper;
import org.apache.flink.table.types.logical.LogicalType;

/** A parsed JSON schema. */
public final class JsonCodec implements SchemaCodec {
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final SchemaBundle bundle;
    private final Form<JsonPlace> form;
    private final boolean constrained;

    public JsonCodec(String text, Map<String, String> references) {
        bundle = new SchemaBundle(text, references);
        var forms = new JsonForms(bundle);
        form = forms.of(bundle.root);
        constrained = forms.isConstrained();
    }

    public static List<Class<?>> libraries() {
        return List.of(Validator.class);
    }

    @Override
    public LogicalType shape() {
        return form.type();
    }

    @Override
    public ValueReader<ByteBuffer> readerOf(SchemaCodec written, LogicalType columns) {
        var quick = new Shortcut<>(quickReaderOf((JsonCodec) written, columns));
        ValueReader<ByteBuffer> full = fullReaderOf((JsonCodec) written, columns);
        return record -> {
            Object value = quick.take(record);
            return value != null ? value : full.read(record);
        };
    }

    ValueReader<ByteBuffer> quickReaderOf(JsonCodec written, LogicalType columns) {
        ValueReader<JsonInput> reader =
                new QuickJsonResolution(resolutionFrom(written)).reader(written.form, form, columns, false);
        return record -> JsonInput.read(record.array(), record.arrayOffset() + record.position(), reader);
    }

    ValueReader<ByteBuffer> fullReaderOf(JsonCodec written, LogicalType columns) {
        ValueReader<JsonNode> reader = resolutionFrom(written).reader(written.form, form, columns, false);
        return record -> reader.read(treeIn(record));
    }

    private JsonResolution resolutionFrom(JsonCodec written) {
        return new JsonResolution(new Validation(written.bundle), new Validation(bundle));
    }

    /** A consumer that validates would stop for good at a record that breaks its schema. */
    @Override
    public ValueWriter<OutputStream> writerOf(LogicalType columns) {
        ValueWriter<JsonOutput> writer = new JsonEncoding().writer(form, columns);
        var validation = new Validation(bundle);
        var json = new JsonOutput();
        return (value, out) -> {
            json.truncate(0);
            writer.write(value, json);
            JsonEncoding.putNullIfNothingSince(0, json);
            byte[] record = json.toByteArray();
            if (constrained) {
                validation.check(treeIn(ByteBuffer.wrap(record)));
            }
            out.write(record);
        };
    }

    private static JsonNode treeIn(ByteBuffer record) {
        try {
            return MAPPER.readValue(
                    record.array(), record.arrayOffset() + record.position(), record.remaining(), JsonNode.class);
        } catch (IOException | NumberFormatException e) {
            throw new FieldException("is not one JSON value, or has a property twice");
        }
    }
}
