package dev.millrace.engine.kafka;

import dev.millrace.engine.codec.FlinkJson;
import dev.millrace.engine.codec.Shortcut;
import dev.millrace.engine.registry.avro.FlinkAvro;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;

/** Writes usual rows itself, and has Flink's format for JSON or Avro write the others. */
@SuppressWarnings("NullAway.Init") // Flink calls open before all else.
final class QuickWriter implements SerializationSchema<RowData> {
    private static final long serialVersionUID = 1L;

    private final SerializationSchema<RowData> format;
    private final boolean avro;
    private transient Shortcut<RowData> shortcut;

    QuickWriter(SerializationSchema<RowData> format, boolean avro) {
        this.format = format;
        this.avro = avro;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        format.open(context);
        shortcut = new Shortcut<>(avro ? FlinkAvro.writerLike(format) : FlinkJson.writerLike(format));
    }

    @Override
    public byte[] serialize(RowData row) {
        Object record = shortcut.take(row);
        return record != null ? (byte[]) record : format.serialize(row);
    }
}
