package dev.millrace.engine.registry.protobuf;

import static java.util.stream.Collectors.toList;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.FieldPair;
import dev.millrace.engine.registry.form.Form;
import dev.millrace.engine.registry.form.Resolution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.flink.shaded.guava33.com.google.common.collect.Lists;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Reads Protobuf. Fields match by number, in a oneof or out of it. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class ProtoResolution extends Resolution<ProtoPlace, Occurrences> {
    @Override
    protected ValueReader<Occurrences> scalar(Form<ProtoPlace> written) {
        FieldDescriptor field = written.source.field();
        switch (field.getType()) {
            case STRING:
                return at(written.source, in -> ExactValues.text(in.bytes()));
            case BYTES:
                return at(written.source, Occurrences::bytes);
            case MESSAGE:
                return at(written.source, ValueMessages.reader(field.getMessageType(), written.type()));
            default:
                LongFunction<Object> decoder = ProtoNumbers.decoder(field, written.type());
                int wireType = written.source.wireType();
                return at(written.source, in -> decoder.apply(in.bits(wireType)));
        }
    }

    @Override
    protected ValueReader<Occurrences> record(
            Form<ProtoPlace> written, Form<ProtoPlace> declared, LogicalType columns) {
        List<Form.Part<ProtoPlace>> flat = written.parts.stream()
                .flatMap(part -> part.form.source.oneof ? part.form.parts.stream() : Stream.of(part))
                .collect(toList());
        var message = new MessageFields(Lists.transform(flat, part -> part.form.source.outermost()));
        ValueReader<MessageFields> row = row(flat, declared, columns, message);
        return at(written.source, in -> {
            message.scan(in);
            return row.read(message);
        });
    }

    private ValueReader<MessageFields> row(
            List<Form.Part<ProtoPlace>> written,
            Form<ProtoPlace> declared,
            LogicalType columns,
            MessageFields message) {
        List<ValueReader<MessageFields>> readers = FieldPair.of(written, declared, columns).stream()
                .map(field -> column(written, field, message))
                .collect(toList());
        return in -> {
            var row = new GenericRowData(readers.size());
            boolean empty = true;
            for (int i = 0; i < readers.size(); i++) {
                row.setField(i, readers.get(i).read(in));
                empty &= row.isNullAt(i);
            }
            return empty && declared.source.oneof && columns.isNullable() ? null : row;
        };
    }

    private ValueReader<MessageFields> column(
            List<Form.Part<ProtoPlace>> written, FieldPair<ProtoPlace> field, MessageFields message) {
        if (field.declared.form.source.oneof) {
            ValueReader<MessageFields> members = FieldException.naming(
                    field.declared.name, () -> row(written, field.declared.form, field.column, message));
            return in -> {
                try {
                    return members.read(in);
                } catch (FieldException e) {
                    throw e.within(field.declared.name);
                }
            };
        }
        Form<ProtoPlace> declared = field.declared.form;
        Form<ProtoPlace> form = field.written == null ? declared : field.written.form;
        Occurrences occurrences = message.field(declared.source.outermost().getNumber());
        ValueReader<Occurrences> present = field(form, field);
        // A zero that its writer did not spell out is still a zero, but it chooses no member of a oneof.
        boolean zero = form.kind == declared.kind
                && !form.optional
                && declared.source.outermost().getRealContainingOneof() == null;
        ValueReader<Occurrences> absent = zero || form.equals(declared) ? present : field(declared, field);
        return in -> (occurrences.count() == 0 ? absent : present).read(occurrences);
    }

    @Override
    protected ValueReader<Occurrences> union(Form<ProtoPlace> written, List<ValueReader<Occurrences>> branches) {
        throw new IllegalStateException("A record names its message before it is read.");
    }

    @Override
    protected ValueReader<Occurrences> array(
            Form<ProtoPlace> written, ValueReader<Occurrences> element, IntFunction<@Nullable Object[]> newArray) {
        boolean packable = written.source.field().isPackable();
        int wireType = written.source.wireType();
        var unpacked = new Occurrences();
        var one = new Occurrences();
        return at(written.source, in -> {
            Occurrences all = packable ? unpacked.unpacked(in, wireType) : in;
            @Nullable Object[] elements = newArray.apply(all.count());
            for (int i = 0; i < elements.length; i++) {
                elements[i] = element.read(one.only(all, i));
            }
            return new GenericArrayData(elements);
        });
    }

    @Override
    protected ValueReader<Occurrences> map(
            Form<ProtoPlace> written, ValueReader<Occurrences> key, ValueReader<Occurrences> value) {
        var entry = new MessageFields(written.source.field().getMessageType().getFields());
        Occurrences keyField = entry.field(written.part(0).source.outermost().getNumber());
        Occurrences valueField = entry.field(written.part(1).source.outermost().getNumber());
        var one = new Occurrences();
        return at(written.source, in -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < in.count(); i++) {
                entry.scan(one.only(in, i));
                entries.put(key.read(keyField), value.read(valueField));
            }
            return new GenericMapData(entries);
        });
    }

    @Override
    protected FieldException malformed() {
        return Occurrences.malformed();
    }

    /** Goes through the wrappers around a place, any of which may be absent. */
    private static ValueReader<Occurrences> at(ProtoPlace place, ValueReader<Occurrences> present) {
        ValueReader<Occurrences> reader =
                place.isNullIfAbsent() ? in -> in.count() == 0 ? null : present.read(in) : present;
        if (place.wrapper == null) {
            return reader;
        }
        var wrapper = new MessageFields(List.of(place.field()));
        Occurrences inner = wrapper.field(place.field().getNumber());
        return at(place.wrapper, in -> {
            wrapper.scan(in);
            return reader.read(inner);
        });
    }
}
