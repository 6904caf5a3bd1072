package dev.millrace.engine.registry;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.mistake.MistakeException;
import dev.millrace.engine.registry.form.FieldException;
import dev.millrace.engine.registry.form.SchemaCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Reads a topic's keys or values, each with the schema whose id it starts with. */
final class FramedReader implements DeserializationSchema<RowData>, NeedsLibraries {
    private static final long serialVersionUID = 1L;
    private static final int CACHED_READERS = 1000;

    private final TopicSide side;
    private final Envelope envelope;
    private final WriterSchemas registry;
    private final TypeInformation<RowData> producedType;

    /** Whether the connector takes the key's columns from the key alone, which then says what a delete removes. */
    private final boolean keyApart;

    private transient @Nullable Map<Integer, ValueReader<ByteBuffer>> readers;

    FramedReader(
            TopicSide side,
            Envelope envelope,
            WriterSchemas registry,
            TypeInformation<RowData> producedType,
            boolean keyApart) {
        this.side = side;
        this.envelope = envelope;
        this.registry = registry;
        this.producedType = producedType;
        this.keyApart = keyApart;
        // Columns that do not match the schema are to fail the plan, not the job.
        readerOf(side.schema);
    }

    @Override
    public void deserialize(byte @Nullable [] record, Collector<RowData> out) throws IOException {
        // Rows go out only afterwards, or the failures of later operators would pass for this record's.
        for (RowData row : rowsIn(record)) {
            out.collect(row);
        }
    }

    @Override
    public RowData deserialize(byte[] record) {
        throw new UnsupportedOperationException("A record may hold no row or two, so a collector is needed.");
    }

    @Override
    public boolean isEndOfStream(RowData row) {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return producedType;
    }

    @Override
    public List<Class<?>> libraries() {
        List<Class<?>> libraries = new ArrayList<>(side.schema.format.libraries());
        libraries.add(WriterSchemas.library());
        return libraries;
    }

    private List<RowData> rowsIn(byte @Nullable [] record) throws IOException {
        if (record == null) {
            return List.of();
        }
        if (record.length < TopicSide.HEADER_BYTES || record[0] != 0) {
            throw new MistakeException(String.format(
                    "Its %s does not start with a zero byte and a schema's id, as '%s' needs. Write the topic with a registry's serializer, or set '%s.format' = 'raw'.",
                    side.name, side.schema.format.identifier(), side.name));
        }
        ByteBuffer bytes = ByteBuffer.wrap(record).position(1);
        int id = bytes.getInt();
        try {
            Object value = readerFor(id).read(bytes);
            if (side.bare) {
                return List.of(GenericRowData.of(value));
            } else if (value == null) {
                return side.isKey() ? List.of(new GenericRowData(side.columns.getFieldCount())) : List.of();
            } else if (envelope == Envelope.NONE) {
                return List.of((RowData) value);
            }
            boolean byKey = envelope == Envelope.DEBEZIUM_UPSERT && keyApart;
            return DebeziumRows.changesIn(
                    (GenericRowData) value,
                    envelope,
                    byKey ? new GenericRowData(RowKind.DELETE, side.columns.getFieldCount()) : null);
        } catch (FieldException e) {
            throw new MistakeException(e.sentence("field", String.format("its %s (schema %d)", side.name, id)), e);
        }
    }

    private ValueReader<ByteBuffer> readerFor(int id) throws IOException {
        if (readers == null || readers.size() > CACHED_READERS) {
            readers = new HashMap<>();
        }
        ValueReader<ByteBuffer> reader = readers.get(id);
        if (reader == null) {
            SubjectSchema written = id == side.schema.id ? side.schema : registry.fetch(id, side.schema.format);
            try {
                reader = readerOf(written);
            } catch (UnsupportedSchemaException e) {
                throw new MistakeException(requireNonNull(e.getMessage()), e);
            }
            readers.put(id, reader);
        }
        return reader;
    }

    private ValueReader<ByteBuffer> readerOf(SubjectSchema written) {
        SchemaCodec declared = side.schema.codec();
        LogicalType type = envelope == Envelope.NONE ? side.type() : DebeziumRows.envelopeOf(side.columns, envelope);
        return declared.readerOf(written.id == side.schema.id ? declared : written.codec(), type);
    }
}
