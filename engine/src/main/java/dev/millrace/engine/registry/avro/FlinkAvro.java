package dev.millrace.engine.registry.avro;

import static dev.millrace.engine.codec.UnusualRecord.unless;

import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.internals.job.PrivateField;
import dev.millrace.engine.registry.form.ValueWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.io.BinaryDecoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.DecoderFactory;
import org.apache.flink.avro.shaded.org.apache.avro.io.Encoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.EncoderFactory;
import org.apache.flink.core.memory.ByteArrayOutputStreamWithPos;
import org.apache.flink.formats.avro.AvroFormatOptions;
import org.apache.flink.formats.avro.SchemaCoder;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The quick codec for Flink's formats 'avro' and 'avro-confluent'. FlinkAvroTest holds them equal. */
public final class FlinkAvro {
    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    private static final int CACHED_READERS = 1000;

    private final Schema schema;
    private final RowType columns;
    private final @Nullable SchemaCoder registry;
    private final Map<Integer, ValueReader<AvroInput>> readers = new HashMap<>();
    private byte @Nullable [] header;

    private FlinkAvro(Object format, RowType columns) {
        Object records = PrivateField.AVRO_RECORDS.of(format);
        this.schema = new Schema.Parser().parse(PrivateField.AVRO_SCHEMA.<String>of(records));
        this.columns = columns;
        this.registry = PrivateField.AVRO_REGISTRY.isIn(records)
                ? PrivateField.AVRO_REGISTRY
                        .<SchemaCoder.SchemaCoderProvider>of(records)
                        .get()
                : null;
    }

    public static boolean isBinary(Object format) {
        return PrivateField.AVRO_ENCODING.<Object>of(PrivateField.AVRO_RECORDS.of(format))
                == AvroFormatOptions.AvroEncoding.BINARY;
    }

    public static ValueReader<byte[]> readerLike(DeserializationSchema<RowData> format) {
        return new FlinkAvro(format, ((InternalTypeInfo<?>) format.getProducedType()).toRowType())::read;
    }

    public static ValueReader<RowData> writerLike(SerializationSchema<RowData> format) {
        var avro = new FlinkAvro(format, PrivateField.FORMAT_COLUMNS.of(format));
        ValueWriter<Encoder> writer = FlinkAvroWriters.of(avro.schema, avro.columns);
        var out = new ByteArrayOutputStreamWithPos();
        Encoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
        return row -> {
            out.reset();
            out.write(avro.header());
            writer.write(row, encoder);
            return out.toByteArray();
        };
    }

    /** Flink's decoder keeps the bytes that it did not use, and would take them for the start of the next record. */
    public static void dropLeftovers(DeserializationSchema<RowData> format) {
        Object records = PrivateField.AVRO_RECORDS.of(format);
        BinaryDecoder decoder = PrivateField.AVRO_DECODER.of(records);
        if (decoder != null) {
            DecoderFactory.get().binaryDecoder(PrivateField.AVRO_STREAM.<InputStream>of(records), decoder);
        }
    }

    private @Nullable Object read(byte[] record) throws IOException {
        var in = new AvroInput(record, registry == null ? 0 : HEADER_BYTES);
        Object row = readerFor(record).read(in);
        unless(in.wasPlain());
        return row;
    }

    private ValueReader<AvroInput> readerFor(byte[] record) throws IOException {
        unless(registry == null || record[0] == 0);
        int id = registry == null ? 0 : ByteBuffer.wrap(record).getInt(1);
        ValueReader<AvroInput> reader = readers.get(id);
        if (reader == null) {
            unless(readers.size() < CACHED_READERS);
            Schema written = registry == null ? schema : registry.readSchema(new ByteArrayInputStream(record));
            reader = FlinkAvroReaders.of(written, schema, columns);
            readers.put(id, reader);
        }
        return reader;
    }

    /** Like Flink, this registers the schema with the first row. */
    private byte[] header() throws IOException {
        if (header == null) {
            var bytes = new ByteArrayOutputStream();
            if (registry != null) {
                registry.writeSchema(schema, bytes);
            }
            header = bytes.toByteArray();
        }
        return header;
    }
}
