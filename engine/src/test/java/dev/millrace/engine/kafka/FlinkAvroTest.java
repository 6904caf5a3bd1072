package dev.millrace.engine.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.codec.Damage;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.TestSubject;
import dev.millrace.engine.registry.avro.FlinkAvro;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericRecord;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;
import org.apache.flink.formats.avro.AvroRowDataSerializationSchema;
import org.apache.flink.formats.avro.AvroToRowDataConverters;
import org.apache.flink.formats.avro.RegistryAvroDeserializationSchema;
import org.apache.flink.formats.avro.RegistryAvroSerializationSchema;
import org.apache.flink.formats.avro.RowDataToAvroConverters;
import org.apache.flink.formats.avro.SchemaCoder;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.junit.jupiter.api.Test;

/** Whatever the quick codec for Avro takes, Flink's formats take too and with the same result. */
class FlinkAvroTest {
    private static final byte[] HEADER = {0, 0, 0, 0, 7};

    /** Frames records as a registry with one schema has them framed. */
    private record OneSchema(Schema schema) implements SchemaCoder {
        @Override
        public Schema readSchema(InputStream in) throws IOException {
            if (!Arrays.equals(in.readNBytes(HEADER.length), HEADER)) {
                throw new IOException("The registry has no such schema.");
            }
            return schema;
        }

        @Override
        public void writeSchema(Schema written, OutputStream out) throws IOException {
            out.write(HEADER);
        }
    }

    @Test
    void generatedRowsAreWrittenAndReadAlike() throws Exception {
        for (CodecTrial trial : CodecTrial.all(FlinkAvroTest::isUnsupported)) {
            boolean framed = trial.random.nextBoolean();
            Schema schema = AvroSchemaConverter.convertToSchema(trial.columns);
            var writer = framed ? writer(trial.columns, schema) : new AvroRowDataSerializationSchema(trial.columns);
            var reader = framed ? reader(trial.columns, schema) : plainReader(trial.columns);
            writer.open(null);
            ValueReader<RowData> quickWriter = FlinkAvro.writerLike(writer);
            ValueReader<byte[]> quickReader = FlinkAvro.readerLike(reader);
            for (int i = 0; i < 10; i++) {
                RowData row = trial.row(trial.columns);

                assertThat(trial.checkWriting(quickWriter, writer, row))
                        .as("seed %d", trial.seed)
                        .isTrue();
                assertThat(trial.checkReading(quickReader, reader, writer.serialize(row)))
                        .as("seed %d", trial.seed)
                        .isTrue();
            }
        }
    }

    @Test
    void recordsOfOtherSchemasAndDamagedOnesAreReadAlike() throws Exception {
        int taken = 0;
        for (CodecTrial trial : CodecTrial.all(FlinkAvroTest::isUnsupported)) {
            var other = (RowType) evolved(trial.columns, trial.random).copy(false);
            Schema written = AvroSchemaConverter.convertToSchema(other, "com.example.Other");
            var writer = writer(other, written);
            writer.open(null);
            var reader = reader(trial.columns, written);
            ValueReader<byte[]> quick = FlinkAvro.readerLike(reader);
            for (int i = 0; i < 50; i++) {
                byte[] whole = writer.serialize(trial.row(other));
                FlinkAvro.dropLeftovers(reader);
                taken += trial.checkReading(quick, reader, i % 5 == 0 ? whole : Damage.toBytes(whole, trial.random))
                        ? 1
                        : 0;
            }
        }
        assertThat(taken).isGreaterThan(CodecTrial.TABLES);
    }

    @Test
    void theRestOfABadRecordDoesNotGetIntoTheNext() throws Exception {
        CodecTrial trial = CodecTrial.of(TestSubject.row("n INT"));
        DeserializationSchema<RowData> reader = QuickFormats.reader(plainReader(trial.columns));
        reader.open(null);
        byte[] noSuchBranch = {8, 2, 6};
        byte[] paddedOne = {2, (byte) 0x82, 0};

        assertThat(trial.outcome(reader, noSuchBranch)).containsExactly("refused: Failed to deserialize Avro record.");
        assertThat(trial.outcome(reader, paddedOne)).containsExactly("+I[1]");

        DeserializationSchema<RowData> flinksAlone = plainReader(trial.columns);
        trial.outcome(flinksAlone, noSuchBranch);
        assertThat(trial.outcome(flinksAlone, paddedOne)).containsExactly("+I[3]");
    }

    /** With fields dropped, added and moved, and with types that gain or lose their NULL or become another. */
    private static LogicalType evolved(LogicalType type, Random random) {
        LogicalType changed = random.nextInt(20) == 0 && !(type instanceof RowType) ? new IntType() : type;
        if (changed instanceof RowType row) {
            List<RowField> fields = new ArrayList<>();
            row.getFields().stream()
                    .filter(field -> random.nextInt(6) > 0)
                    .forEach(field -> fields.add(new RowField(field.getName(), evolved(field.getType(), random))));
            fields.add(
                    new RowField("added", TestSubject.row("a ARRAY<INT>, b MAP<STRING, BOOLEAN>, c DOUBLE, d STRING")));
            Collections.shuffle(fields, random);
            changed = new RowType(type.isNullable(), fields);
        } else if (changed instanceof ArrayType array) {
            changed = new ArrayType(type.isNullable(), evolved(array.getElementType(), random));
        }
        return random.nextInt(4) == 0 ? changed.copy(!changed.isNullable()) : changed;
    }

    private static boolean isUnsupported(LogicalType type) {
        return type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                || (type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.getPrecision(type) > 3);
    }

    private static SerializationSchema<RowData> writer(RowType columns, Schema schema) {
        return new AvroRowDataSerializationSchema(
                columns,
                RegistryAvroSerializationSchema.forGeneric(schema, () -> new OneSchema(schema)),
                RowDataToAvroConverters.createConverter(columns));
    }

    private static DeserializationSchema<RowData> reader(RowType columns, Schema written) {
        return new AvroRowDataDeserializationSchema(
                new RegistryAvroDeserializationSchema<>(
                        GenericRecord.class,
                        AvroSchemaConverter.convertToSchema(columns),
                        () -> new OneSchema(written)),
                AvroToRowDataConverters.createRowConverter(columns),
                InternalTypeInfo.of(columns));
    }

    private static DeserializationSchema<RowData> plainReader(RowType columns) {
        return new AvroRowDataDeserializationSchema(columns, InternalTypeInfo.of(columns));
    }
}
