package dev.millrace.engine.registry.protobuf;

import static java.util.stream.Collectors.toList;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.registry.form.Encoding;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.core.memory.ByteArrayOutputStreamWithPos;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;

/** Writes Protobuf as its own library does, in the order of the numbers and without zeros, so that equal keys have equal bytes. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class ProtoEncoding extends Encoding<ProtoPlace, CodedOutputStream> {
    private static final int BUFFER_BYTES = 256;

    /** Gathers what a writer writes, and hands it on. */
    @FunctionalInterface
    interface Gathered<O> {
        void write(byte[] bytes, int length, O out) throws IOException;
    }

    static <O> PresentWriter<O> gathering(PresentWriter<CodedOutputStream> content, Gathered<O> then) {
        var buffer = new ByteArrayOutputStreamWithPos(BUFFER_BYTES);
        CodedOutputStream coded = CodedOutputStream.newInstance(buffer, BUFFER_BYTES);
        return (value, out) -> {
            buffer.reset();
            try {
                content.write(value, coded);
            } finally {
                coded.flush();
            }
            then.write(buffer.getBuf(), buffer.getPosition(), out);
        };
    }

    @Override
    protected PresentWriter<CodedOutputStream> scalar(Form<ProtoPlace> form) {
        FieldDescriptor field = form.source.field();
        boolean always = field.hasPresence() || field.isRepeated();
        switch (field.getType()) {
            case MESSAGE:
                return message(form.source, ValueMessages.writer(form.type()));
            case STRING:
            case BYTES:
                return wrapped(form.source, (value, out) -> {
                    byte[] bytes = value instanceof StringData ? ExactValues.utf8(value) : (byte[]) value;
                    if (always || bytes.length > 0) {
                        out.writeByteArray(field.getNumber(), bytes);
                    }
                });
            default:
                return wrapped(form.source, number(form.source, always));
        }
    }

    private static PresentWriter<CodedOutputStream> number(ProtoPlace place, boolean always) {
        ToLongFunction<Object> encoder = ProtoNumbers.encoder(place.field());
        boolean tagged = !place.field().isPacked();
        int number = place.field().getNumber();
        int wireType = place.wireType();
        return (value, out) -> {
            long bits = encoder.applyAsLong(value);
            if (bits == 0 && !always) {
                return;
            }
            if (tagged) {
                out.writeTag(number, wireType);
            }
            if (wireType == WireFormat.WIRETYPE_VARINT) {
                out.writeUInt64NoTag(bits);
            } else if (wireType == WireFormat.WIRETYPE_FIXED32) {
                out.writeFixed32NoTag((int) bits);
            } else {
                out.writeFixed64NoTag(bits);
            }
        };
    }

    @Override
    protected PresentWriter<CodedOutputStream> record(
            Form<ProtoPlace> form, List<Source<ProtoPlace, CodedOutputStream>> fields) {
        List<Source<ProtoPlace, CodedOutputStream>> written = fields.stream()
                .filter(source ->
                        source.inTable || firstFieldOf(source.field.form).isRequired())
                .sorted(Comparator.comparingInt(
                        source -> firstFieldOf(source.field.form).getNumber()))
                .collect(toList());
        PresentWriter<CodedOutputStream> content = (row, out) -> {
            int present = 0;
            for (Source<ProtoPlace, CodedOutputStream> source : written) {
                Object value = source.valueIn(row);
                if (form.source.oneof && value != null && ++present > 1) {
                    throw severalBranches();
                }
                source.write(value, out);
            }
        };
        return form.source.isField() ? message(form.source, content) : content;
    }

    /** A record starts with the path to its message, which is just a zero for the first. */
    @Override
    protected ValueWriter<CodedOutputStream> branch(
            Form<ProtoPlace> union, int index, ValueWriter<CodedOutputStream> message) {
        return (value, out) -> {
            if (index > 0) {
                out.writeSInt32NoTag(1);
            }
            out.writeSInt32NoTag(index);
            message.write(value, out);
        };
    }

    @Override
    protected PresentWriter<CodedOutputStream> array(Form<ProtoPlace> form, ElementWriter<CodedOutputStream> element) {
        FieldDescriptor field = form.source.field();
        PresentWriter<CodedOutputStream> elements = (value, out) -> {
            var array = (ArrayData) value;
            for (int i = 0; i < array.size(); i++) {
                element.write(array, i, out);
                if (array.isNullAt(i)) {
                    out.writeBytes(field.getNumber(), ByteString.EMPTY);
                }
            }
        };
        if (!field.isPacked()) {
            return wrapped(form.source, elements);
        }
        PresentWriter<CodedOutputStream> packed = delimited(field, elements);
        return wrapped(form.source, (value, out) -> {
            if (((ArrayData) value).size() > 0) {
                packed.write(value, out);
            }
        });
    }

    @Override
    protected PresentWriter<CodedOutputStream> map(
            Form<ProtoPlace> form, ElementWriter<CodedOutputStream> key, ElementWriter<CodedOutputStream> value) {
        // A generic map makes its arrays anew at each call.
        ArrayData[] sides = new ArrayData[2];
        PresentWriter<CodedOutputStream> entry = delimited(form.source.field(), (index, out) -> {
            key.write(sides[0], (Integer) index, out);
            value.write(sides[1], (Integer) index, out);
        });
        return wrapped(form.source, (map, out) -> {
            sides[0] = ((MapData) map).keyArray();
            sides[1] = ((MapData) map).valueArray();
            for (int i = 0; i < sides[0].size(); i++) {
                entry.write(i, out);
            }
        });
    }

    private static FieldDescriptor firstFieldOf(Form<ProtoPlace> form) {
        return (form.source.oneof ? form.part(0) : form).source.outermost();
    }

    private static PresentWriter<CodedOutputStream> wrapped(ProtoPlace place, PresentWriter<CodedOutputStream> writer) {
        return place.wrapper == null ? writer : message(place.wrapper, writer);
    }

    private static PresentWriter<CodedOutputStream> message(
            ProtoPlace place, PresentWriter<CodedOutputStream> content) {
        return wrapped(place, delimited(place.field(), content));
    }

    private static PresentWriter<CodedOutputStream> delimited(
            FieldDescriptor field, PresentWriter<CodedOutputStream> content) {
        return gathering(content, (bytes, length, out) -> out.writeByteArray(field.getNumber(), bytes, 0, length));
    }
}
