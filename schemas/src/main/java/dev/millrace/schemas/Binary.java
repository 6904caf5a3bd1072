package dev.millrace.schemas;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.ClassSecurityValidator;

/** Avro's binary encoding of the generated records, with no framing. */
public final class Binary {
    private static final String PACKAGE_PREFIX = Binary.class.getPackageName() + ".";

    static {
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith(PACKAGE_PREFIX)));
        // Decoded lists compare their items through the generic model, which cannot tell an Instant's union branch.
        GenericData.get().addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    }

    private record Codec(SpecificDatumReader<Object> reader, SpecificDatumWriter<Object> writer) {}

    private static final ClassValue<Codec> CODECS = new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
            SpecificData model = SpecificData.getForClass(type);
            var schema = model.getSchema(type);
            return new Codec(
                    new SpecificDatumReader<>(schema, schema, model), new SpecificDatumWriter<>(schema, model));
        }
    };

    private Binary() {}

    /** Avro refuses to build a generated record, even from a builder's defaults, until this class has loaded. */
    public static void trustGeneratedRecords() {}

    public static byte[] encode(SpecificRecord value) {
        var bytes = new ByteArrayOutputStream(256);
        encode(value, bytes);
        return bytes.toByteArray();
    }

    static void encode(SpecificRecord value, ByteArrayOutputStream bytes) {
        try {
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            CODECS.get(value.getClass()).writer().write(value, encoder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes) {
        return decode(type, bytes, 0);
    }

    /** Throws {@link MalformedRecordException} unless the bytes from {@code offset} on are exactly one record. */
    static <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes, int offset) {
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, offset, bytes.length - offset, null);
        Codec codec = CODECS.get(type);
        Object value;
        try {
            value = codec.reader().read(null, decoder);
        } catch (IOException | RuntimeException e) {
            throw new MalformedRecordException(
                    "its bytes are not an Avro %s: they are cut short or hold an impossible length or choice"
                            .formatted(type.getSimpleName()),
                    e);
        }
        if (decoder.remainingBytes() > 0) {
            throw new MalformedRecordException(
                    "%d bytes follow the Avro %s".formatted(decoder.remainingBytes(), type.getSimpleName()), null);
        }
        return type.cast(value);
    }
}
