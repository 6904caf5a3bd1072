package dev.millrace.bench.jobs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.bench.rig.RegistryProcess;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** How records lie in a topic. The input is written with Jackson and Avro, so it owes nothing to a contender. */
enum WireFormat {
    JSON {
        @Override
        Map<String, String> options(String side, Supplier<RegistryProcess> registry) {
            return Map.of(side + ".format", "json", side + ".json.timestamp-format.standard", "ISO-8601");
        }

        @Override
        Encoder encoder(String topic, Schema schema, Supplier<RegistryProcess> registry) {
            return new ObjectMapper()
                            .registerModule(new SimpleModule().addSerializer(GenericRecord.class, new AsObject()))
                    ::writeValueAsBytes;
        }
    },
    AVRO {
        @Override
        Map<String, String> options(String side, Supplier<RegistryProcess> registry) {
            return Map.of(
                    side + ".format",
                    "avro-confluent",
                    side + ".avro-confluent.url",
                    registry.get().url());
        }

        @Override
        Encoder encoder(String topic, Schema schema, Supplier<RegistryProcess> registry) {
            int id = registry.get().registerAvro(topic + "-value", schema.toString());
            var model = new GenericData();
            model.addLogicalTypeConversion(new Conversions.DecimalConversion());
            model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
            var writer = new GenericDatumWriter<GenericRecord>(schema, model);
            return record -> {
                var bytes = new ByteArrayOutputStream(512);
                var frame = new DataOutputStream(bytes);
                frame.writeByte(0);
                frame.writeInt(id);
                writer.write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
                return bytes.toByteArray();
            };
        }
    };

    @FunctionalInterface
    interface Encoder {
        byte[] encode(GenericRecord record) throws IOException;
    }

    /** A table's options for its side "key" or "value". */
    abstract Map<String, String> options(String side, Supplier<RegistryProcess> registry);

    abstract Encoder encoder(String topic, Schema schema, Supplier<RegistryProcess> registry);

    private static final class AsObject extends JsonSerializer<GenericRecord> {
        private static final DateTimeFormatter ISO = DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC);

        @Override
        public void serialize(GenericRecord record, JsonGenerator json, SerializerProvider others) throws IOException {
            json.writeStartObject();
            for (Schema.Field field : record.getSchema().getFields()) {
                Object value = record.get(field.pos());
                others.defaultSerializeField(
                        field.name(), value instanceof Instant time ? ISO.format(time) : value, json);
            }
            json.writeEndObject();
        }
    }
}
