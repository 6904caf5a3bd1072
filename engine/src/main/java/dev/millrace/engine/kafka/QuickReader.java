package dev.millrace.engine.kafka;

import dev.millrace.engine.codec.FlinkJson;
import dev.millrace.engine.codec.Shortcut;
import dev.millrace.engine.registry.avro.FlinkAvro;
import java.io.IOException;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Reads usual records itself, and has Flink's format for JSON or Avro read the others. */
@SuppressWarnings("NullAway.Init") // Flink calls open before all else.
final class QuickReader implements DeserializationSchema<RowData> {
    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<RowData> format;
    private final boolean avro;
    private transient Shortcut<byte[]> shortcut;

    QuickReader(DeserializationSchema<RowData> format, boolean avro) {
        this.format = format;
        this.avro = avro;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        format.open(context);
        shortcut = new Shortcut<>(avro ? FlinkAvro.readerLike(format) : FlinkJson.readerLike(format));
    }

    @Override
    public void deserialize(byte @Nullable [] record, Collector<RowData> out) throws IOException {
        Object row = record == null ? null : shortcut.take(record);
        if (row != null) {
            out.collect((RowData) row);
            return;
        }
        if (avro) {
            FlinkAvro.dropLeftovers(format);
        }
        format.deserialize(record, out);
    }

    @Override
    public RowData deserialize(byte[] record) {
        throw new UnsupportedOperationException("A record may hold no row or several, so a collector is needed.");
    }

    @Override
    public boolean isEndOfStream(RowData row) {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return format.getProducedType();
    }
}
