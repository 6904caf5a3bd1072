package dev.millrace.engine.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.codec.Damage;
import dev.millrace.engine.codec.FlinkJson;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.TestSubject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the quick codec for JSON takes, Flink's format takes too and with the same result. */
class FlinkJsonTest {

    @Test
    void generatedRowsAreWrittenAndReadAlike() throws Exception {
        int rows = 0;
        int written = 0;
        int read = 0;
        for (CodecTrial trial : CodecTrial.all(type -> type.is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE))) {
            TimestampFormat times = trial.random.nextBoolean() ? TimestampFormat.SQL : TimestampFormat.ISO_8601;
            var writer = writer(trial.columns, times, trial.random.nextBoolean(), trial.random.nextBoolean());
            var reader = reader(trial.columns, times, false, false);
            ValueReader<RowData> quickWriter = FlinkJson.writerLike(writer);
            ValueReader<byte[]> quickReader = FlinkJson.readerLike(reader);
            for (int i = 0; i < 10; i++, rows++) {
                RowData row = trial.row(trial.columns);
                written += trial.checkWriting(quickWriter, writer, row) ? 1 : 0;
                read += trial.checkReading(quickReader, reader, writer.serialize(row)) ? 1 : 0;
            }
        }
        assertThat(List.of(written, read)).containsOnly(rows);
    }

    @Test
    void damagedRecordsAreReadAlike() throws Exception {
        int taken = 0;
        for (CodecTrial trial : CodecTrial.all(type -> false)) {
            TimestampFormat times = trial.random.nextBoolean() ? TimestampFormat.SQL : TimestampFormat.ISO_8601;
            int strictness = trial.random.nextInt(4);
            var writer = writer(trial.columns, times, true, false);
            var reader = reader(trial.columns, times, strictness == 0, strictness == 1);
            ValueReader<byte[]> quick = FlinkJson.readerLike(reader);
            for (int i = 0; i < 100; i++) {
                byte[] whole = writer.serialize(trial.row(trial.columns));
                byte[] record = Damage.toJson(whole, trial.random);
                taken += trial.checkReading(quick, reader, record) ? 1 : 0;
            }
        }
        assertThat(taken).isGreaterThan(CodecTrial.TABLES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BOOLEAN",
                "TINYINT",
                "SMALLINT",
                "INT",
                "BIGINT",
                "FLOAT",
                "DOUBLE",
                "DECIMAL(7, 2)",
                "DECIMAL(38, 18)",
                "DECIMAL(18, 0)",
                "STRING",
                "BYTES",
                "DATE",
                "TIMESTAMP(3)",
                "TIMESTAMP_LTZ(9)",
                "ARRAY<INT>",
                "MAP<STRING, INT>"
            })
    void eachOddValueIsReadAlike(String type) throws Exception {
        CodecTrial trial = CodecTrial.of(TestSubject.row("id " + type));
        for (TimestampFormat times : TimestampFormat.values()) {
            var reader = reader(trial.columns, times, false, false);
            for (String token : Damage.ODD_TOKENS) {
                for (String shape : List.of("{\"id\":%s}", "{\"skipped\": %s }", "%s")) {
                    trial.checkReading(
                            FlinkJson.readerLike(reader),
                            reader,
                            shape.formatted(token).getBytes(UTF_8));
                }
            }
        }
    }

    @Test
    void textOfAnyBytesAndDecimalsOfAnySizeAreWrittenAlike() throws Exception {
        CodecTrial trial =
                CodecTrial.of(TestSubject.row("a STRING, b STRING, c DECIMAL(18, 4), d DECIMAL(9, 8), e TIMESTAMP(3)"));
        Random random = trial.random;
        var writer = writer(trial.columns, TimestampFormat.SQL, false, false);
        for (int i = 0; i < 5000; i++) {
            byte[] bytes = new byte[random.nextInt(3)];
            random.nextBytes(bytes);
            long digits = random.nextInt(-200, 200) * (long) Math.pow(10, random.nextInt(7));
            RowData row = GenericRowData.of(
                    StringData.fromBytes(bytes),
                    StringData.fromString("" + (char) random.nextInt(0x100) + (char) random.nextInt(0x10000)),
                    DecimalData.fromUnscaledLong(digits, 18, 4),
                    DecimalData.fromUnscaledLong(digits, 9, 8),
                    TimestampData.fromEpochMillis(random.nextLong() >> random.nextInt(10, 40)));

            assertThat(trial.checkWriting(FlinkJson.writerLike(writer), writer, row))
                    .isTrue();
        }
    }

    @Test
    void numbersAreRoundedAlike() throws Exception {
        CodecTrial trial = CodecTrial.of(TestSubject.row("d DOUBLE, f FLOAT"));
        var reader = reader(trial.columns, TimestampFormat.SQL, false, false);
        ValueReader<byte[]> quick = FlinkJson.readerLike(reader);
        for (int i = 0; i < 5000; i++) {
            String number = BigDecimal.valueOf(
                            trial.random.nextLong() >> trial.random.nextInt(60), trial.random.nextInt(20))
                    .toPlainString();

            assertThat(trial.checkReading(
                            quick,
                            reader,
                            "{\"d\":%1$s,\"f\":%1$s}".formatted(number).getBytes(UTF_8)))
                    .isTrue();
        }
    }

    @Test
    void flinkGetsWhatIsUnusualAndTheRecordsAfterItAreRead() throws Exception {
        CodecTrial trial = CodecTrial.of(TestSubject.row("id INT"));
        var flinks = reader(trial.columns, TimestampFormat.SQL, false, false);
        DeserializationSchema<RowData> both = QuickFormats.reader(flinks);
        both.open(null);

        assertThat(Stream.of("{\"id\":1}", "[{\"id\":2},{\"id\":3}]", "{\"id\":4.5}", "{\"id\":", "", "{\"id\":5}")
                        .flatMap(record -> trial.outcome(both, record.getBytes(UTF_8)).stream()))
                .containsExactly(
                        "+I[1]", "+I[2]", "+I[3]", "+I[4]", "refused: Failed to deserialize JSON '{\"id\":'.", "+I[5]");
    }

    private static SerializationSchema<RowData> writer(
            RowType columns, TimestampFormat times, boolean plainDecimals, boolean omitsNulls) throws Exception {
        var format = new JsonRowDataSerializationSchema(
                columns, times, MapNullKeyMode.FAIL, "null", plainDecimals, omitsNulls);
        format.open(null);
        return format;
    }

    private static DeserializationSchema<RowData> reader(
            RowType columns, TimestampFormat times, boolean needsEveryKey, boolean lenient) throws Exception {
        var format = new JsonParserRowDataDeserializationSchema(
                columns, InternalTypeInfo.of(columns), needsEveryKey, lenient, times);
        format.open(null);
        return format;
    }
}
