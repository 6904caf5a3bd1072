package dev.millrace.engine.registry.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.SchemaCodec;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.LogicalType;

/** A parsed Protobuf schema. */
public final class ProtoCodec implements SchemaCodec {
    private final FileDescriptor file;
    private final Form<ProtoPlace> form;

    public ProtoCodec(String text, Map<String, String> references) {
        file = ProtoFiles.link(text, references);
        form = new ProtoForms().of(file);
    }

    public static List<Class<?>> libraries() {
        return List.of(
                FileDescriptor.class,
                com.google.type.Date.class,
                ProtoParser.class,
                com.squareup.wire.Syntax.class,
                okio.Buffer.class,
                kotlin.Unit.class);
    }

    @Override
    public LogicalType shape() {
        return form.type();
    }

    @Override
    public ValueReader<ByteBuffer> readerOf(SchemaCodec written, LogicalType columns) {
        FileDescriptor messages = ((ProtoCodec) written).file;
        Map<Descriptor, ValueReader<Occurrences>> readers = new HashMap<>();
        messages.getMessageTypes().stream().limit(1).forEach(first -> readers.put(first, readerOf(first, columns)));
        var body = new Occurrences();
        return record -> {
            int start = record.arrayOffset() + record.position();
            CodedInputStream path = CodedInputStream.newInstance(record.array(), start, record.remaining());
            ValueReader<Occurrences> reader =
                    readers.computeIfAbsent(messageAt(path, messages), message -> readerOf(message, columns));
            return reader.read(body.whole(
                    record.array(), start + path.getTotalBytesRead(), record.remaining() - path.getTotalBytesRead()));
        };
    }

    @Override
    public ValueWriter<OutputStream> writerOf(LogicalType columns) {
        PresentWriter<OutputStream> writer = ProtoEncoding.gathering(
                new ProtoEncoding().writer(form, columns)::write, (bytes, length, out) -> out.write(bytes, 0, length));
        return (row, out) -> writer.write(requireNonNull(row), out);
    }

    private ValueReader<Occurrences> readerOf(Descriptor message, LogicalType columns) {
        boolean oneOfSeveral = message.getContainingType() != null
                || message.getFile().getMessageTypes().size() > 1;
        return new ProtoResolution().reader(new ProtoForms().of(message), form, columns, oneOfSeveral);
    }

    private static Descriptor messageAt(CodedInputStream path, FileDescriptor file) {
        try {
            int length = path.readSInt32();
            Descriptor message = file.getMessageTypes().get(length == 0 ? 0 : length < 0 ? -1 : path.readSInt32());
            for (int i = 1; i < length; i++) {
                message = message.getNestedTypes().get(path.readSInt32());
            }
            return message;
        } catch (IOException | IndexOutOfBoundsException e) {
            throw new FieldException("does not start with the index of one of the schema's messages");
        }
    }
}
