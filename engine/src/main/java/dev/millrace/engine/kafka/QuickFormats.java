package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.PrivateField;
import dev.millrace.engine.registry.avro.FlinkAvro;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;
import org.apache.flink.formats.avro.AvroRowDataSerializationSchema;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.data.RowData;

/** Puts a {@link Shortcut} before each of Flink's formats that has one. Any other format, and a user's own, stays as it is. */
public final class QuickFormats {
    private QuickFormats() {}

    /** It must come before anything else wraps a source's format or replaces a sink. */
    public static void install(StreamGraph plan) {
        KafkaSources.forEachIn(plan, (node, source) -> {
            Object records = PrivateField.SOURCE_FORMAT.of(source);
            replace(PrivateField.KEY_READER, records, QuickFormats::reader);
            replace(PrivateField.VALUE_READER, records, QuickFormats::reader);
        });
        for (KafkaSink<?> sink : KafkaSinks.stockIn(plan)) {
            Object records = PrivateField.SINK_SERIALIZER.of(sink);
            replace(PrivateField.KEY_WRITER, records, QuickFormats::writer);
            replace(PrivateField.VALUE_WRITER, records, QuickFormats::writer);
        }
    }

    static DeserializationSchema<RowData> reader(DeserializationSchema<RowData> format) {
        Class<?> kind = format.getClass();
        boolean avro = kind == AvroRowDataDeserializationSchema.class && FlinkAvro.isBinary(format);
        return avro || kind == JsonParserRowDataDeserializationSchema.class ? new QuickReader(format, avro) : format;
    }

    static SerializationSchema<RowData> writer(SerializationSchema<RowData> format) {
        Class<?> kind = format.getClass();
        boolean avro = kind == AvroRowDataSerializationSchema.class && FlinkAvro.isBinary(format);
        return avro || kind == JsonRowDataSerializationSchema.class ? new QuickWriter(format, avro) : format;
    }

    private static <T> void replace(PrivateField field, Object records, UnaryOperator<T> quicker) {
        if (field.isIn(records)) {
            Optional.ofNullable(field.<T>of(records)).map(quicker).ifPresent(format -> field.set(records, format));
        }
    }
}
