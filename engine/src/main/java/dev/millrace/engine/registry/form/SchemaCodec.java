package dev.millrace.engine.registry.form;

import dev.millrace.engine.codec.ValueReader;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.flink.table.types.logical.LogicalType;

/** A parsed schema. It is safe to share, but its readers and writers are each for one thread. */
public interface SchemaCodec {
    /** The SQL type of the whole schema. A {@link FieldException} says that there is none. */
    LogicalType shape();

    /** Reads whole records that were written with another schema of this format, or with this one. Each is the rest of its array. */
    ValueReader<ByteBuffer> readerOf(SchemaCodec written, LogicalType columns);

    ValueWriter<OutputStream> writerOf(LogicalType columns);
}
