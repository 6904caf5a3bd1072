package dev.millrace.engine.sink;

import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.BYTES;
import static org.apache.flink.table.api.DataTypes.DATE;
import static org.apache.flink.table.api.DataTypes.DECIMAL;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.MAP;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RowJsonTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");
    private static final TimestampData MOMENT = TimestampData.fromInstant(Instant.parse("2026-01-31T09:00:00.12Z"));
    private static final StringData A = StringData.fromString("a");

    static Stream<Arguments> values() {
        return Stream.of(
                arguments(DataTypes.CHAR(1), A, "`a`"),
                arguments(STRING(), StringData.fromString("é\"\\\n"), "`é\\`\\\\\\u000a`"),
                arguments(BOOLEAN(), true, "`TRUE`"),
                arguments(BOOLEAN(), false, "`FALSE`"),
                arguments(BYTES(), new byte[] {10, -1}, "`x'0aff'`"),
                arguments(DataTypes.BINARY(1), new byte[] {0}, "`x'00'`"),
                arguments(
                        DECIMAL(30, 10), DecimalData.fromBigDecimal(new BigDecimal("1E-9"), 30, 10), "`0.0000000010`"),
                arguments(DataTypes.TINYINT(), (byte) -1, "`-1`"),
                arguments(DataTypes.SMALLINT(), (short) 2, "`2`"),
                arguments(INT(), 3, "`3`"),
                arguments(BIGINT(), Long.MIN_VALUE, "`-9223372036854775808`"),
                arguments(DataTypes.FLOAT(), 0.1f, "`0.1`"),
                arguments(DOUBLE(), Double.NaN, "`NaN`"),
                arguments(DATE(), -1, "`1969-12-31`"),
                arguments(DataTypes.TIME(0), 3_723_000, "`01:02:03`"),
                arguments(DataTypes.TIME(3), 3_723_456, "`01:02:03.456`"),
                arguments(DataTypes.TIMESTAMP(6), MOMENT, "`2026-01-31 09:00:00.120000`"),
                arguments(DataTypes.TIMESTAMP_LTZ(3), MOMENT, "`2026-01-31 14:30:00.120`"),
                arguments(DataTypes.INTERVAL(DataTypes.MONTH()), 14, "`+1-02`"),
                arguments(DataTypes.INTERVAL(DataTypes.SECOND(3)), -90_000_001L, "`-1 01:00:00.001`"),
                arguments(DataTypes.RAW(Long.class, LongSerializer.INSTANCE), RawValueData.fromObject(7L), "`7`"),
                arguments(DataTypes.VARIANT(), Variant.newBuilder().of("v"), "`\\`v\\``"),
                arguments(ARRAY(INT()), new GenericArrayData(new Integer[] {1, null}), "[`1`,null]"),
                arguments(ARRAY(INT().notNull()), new GenericArrayData(new int[0]), "[]"),
                arguments(MAP(STRING(), INT()), new GenericMapData(Collections.singletonMap(A, null)), "[[`a`,null]]"),
                arguments(DataTypes.MULTISET(STRING()), new GenericMapData(Map.of(A, 2)), "[[`a`,`2`]]"),
                arguments(ROW(INT(), ROW(STRING())), GenericRowData.of(null, GenericRowData.of(A)), "[null,[`a`]]"),
                arguments(DataTypes.STRUCTURED("P", FIELD("x", INT())), GenericRowData.of(1), "[`1`]"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void everyTypeIsWrittenAsFlinkPrintsItInBothOfFlinksLayouts(DataType type, Object value, String json) {
        var rowJson = new RowJson(ROW(type, type), ZONE);
        RowData row = GenericRowData.of(value, null);
        RowData binary = new RowDataSerializer(type.getLogicalType(), type.getLogicalType()).toBinaryRow(row);

        assertThat(List.of(rowJson.encode(row), rowJson.encode(binary)))
                .containsOnly("{\"op\":0,\"row\":[" + json.replace('`', '"') + ",null]}");
    }

    @Test
    void theNullTypeIsNull() {
        var row = GenericRowData.of(null, new GenericArrayData(new Object[1]));

        assertThat(new RowJson(ROW(DataTypes.NULL(), ARRAY(DataTypes.NULL())), ZONE).encode(row))
                .isEqualTo("{\"op\":0,\"row\":[null,[null]]}");
    }

    @ParameterizedTest
    @CsvSource({"INSERT,0", "UPDATE_BEFORE,1", "UPDATE_AFTER,2", "DELETE,3"})
    void theKindOfChangeIsTheOp(RowKind kind, int op) {
        assertThat(new RowJson(ROW(INT()), ZONE).encode(GenericRowData.ofKind(kind, 1)))
                .startsWith("{\"op\":" + op + ",");
    }

    @Test
    void anyTextComesBackFromAJsonParserUnchanged() throws IOException {
        var random = new Random(1);
        var rowJson = new RowJson(ROW(ARRAY(STRING())), ZONE);
        var parser = new ObjectMapper();
        for (int round = 0; round < 2000; round++) {
            List<String> texts = new ArrayList<>();
            while (random.nextInt(4) > 0) {
                int[] characters = random.ints(random.nextInt(12), 0, random.nextBoolean() ? 128 : 0x20000)
                        .filter(c -> Character.getType(c) != Character.SURROGATE)
                        .toArray();
                texts.add(random.nextInt(8) == 0 ? null : new String(characters, 0, characters.length));
            }
            var array = new GenericArrayData(
                    texts.stream().map(StringData::fromString).toArray());

            Map<?, ?> parsed = parser.readValue(rowJson.encode(GenericRowData.of(array)), Map.class);

            assertThat(parsed.get("row")).isEqualTo(List.of(texts));
        }
    }
}
