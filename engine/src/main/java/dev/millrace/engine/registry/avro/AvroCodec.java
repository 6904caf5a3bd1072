package dev.millrace.engine.registry.avro;

import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.SchemaCodec;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.io.Encoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.EncoderFactory;
import org.apache.flink.table.types.logical.LogicalType;

/** A parsed Avro schema. */
public final class AvroCodec implements SchemaCodec {
    private final Form<Schema> form;

    public AvroCodec(String text, Map<String, String> references) {
        // The registry has accepted the names and defaults, perhaps by looser rules.
        Schema.Parser parser = new Schema.Parser().setValidate(false).setValidateDefaults(false);
        new LinkedHashSet<>(references.values()).forEach(parser::parse);
        form = new AvroForms().of(parser.parse(text));
    }

    public static List<Class<?>> libraries() {
        return List.of(Schema.class);
    }

    @Override
    public LogicalType shape() {
        return form.type();
    }

    @Override
    public ValueReader<ByteBuffer> readerOf(SchemaCodec written, LogicalType columns) {
        ValueReader<AvroInput> reader = new AvroResolution().reader(((AvroCodec) written).form, form, columns, false);
        return record -> {
            var in = new AvroInput(record.array(), record.arrayOffset() + record.position());
            Object value = reader.read(in);
            if (in.remaining() > 0) {
                throw new FieldException("goes on after the last field of the schema that it names");
            }
            return value;
        };
    }

    @Override
    public ValueWriter<OutputStream> writerOf(LogicalType columns) {
        ValueWriter<Encoder> writer = new AvroEncoding().writer(form, columns);
        return (value, out) -> writer.write(value, EncoderFactory.get().directBinaryEncoder(out, null));
    }
}
