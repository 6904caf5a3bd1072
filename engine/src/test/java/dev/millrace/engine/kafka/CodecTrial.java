package dev.millrace.engine.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.codec.Shortcut;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.GeneratedRows;
import dev.millrace.engine.registry.TestSubject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;
import org.apache.flink.util.InstantiationUtil;

/** One generated table, on which a quick codec is compared with Flink's. {@code -Dformats.seed} and {@code -Dformats.tables} choose others. */
final class CodecTrial {
    private static final long SEED = Long.getLong("formats.seed", 1);
    static final int TABLES = Integer.getInteger("formats.tables", 200);

    final long seed;
    final Random random;
    final RowType columns;
    private final GeneratedRows generated;

    private CodecTrial(long seed, Function<GeneratedRows, RowType> table) {
        this.seed = seed;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        generated = new GeneratedRows(random);
        columns = table.apply(generated);
    }

    static CodecTrial of(RowType columns) {
        return new CodecTrial(SEED, generated -> columns);
    }

    static Iterable<CodecTrial> all(Predicate<LogicalType> unsupported) {
        Function<GeneratedRows, RowType> table = generated -> Stream.generate(generated::columns)
                .filter(type -> !LogicalTypeChecks.hasNested(type, unsupported.or(CodecTrial::hasKeysOtherThanText)))
                .findFirst()
                .orElseThrow();
        return () -> LongStream.range(SEED, SEED + TABLES)
                .mapToObj(seed -> new CodecTrial(seed, table))
                .iterator();
    }

    /** As an operator makes it, or as it comes from the network. */
    RowData row(RowType type) {
        var row = (RowData) TestSubject.converter(type).toInternal(Row.of(generated.values(type)));
        return random.nextBoolean()
                ? row
                : new RowDataSerializer(type).toBinaryRow(row).copy();
    }

    /** Returns whether the quick codec took the record. */
    boolean checkReading(ValueReader<byte[]> quick, DeserializationSchema<RowData> flinks, byte[] record) {
        Object row = new Shortcut<>(quick).take(record);
        if (row != null) {
            assertThat(List.of(describe((RowData) row)))
                    .as("seed %d, %s, %s", seed, columns, new String(record, StandardCharsets.UTF_8))
                    .isEqualTo(outcome(flinks, record));
        }
        return row != null;
    }

    /** Returns whether the quick codec took the row. */
    boolean checkWriting(ValueReader<RowData> quick, SerializationSchema<RowData> flinks, RowData row) {
        byte[] record = (byte[]) new Shortcut<>(quick).take(row);
        if (record != null) {
            assertThat(new String(record, StandardCharsets.ISO_8859_1))
                    .as("seed %d, %s", seed, columns)
                    .isEqualTo(new String(flinks.serialize(row), StandardCharsets.ISO_8859_1));
        }
        return record != null;
    }

    List<String> outcome(DeserializationSchema<RowData> format, byte[] record) {
        List<RowData> rows = new ArrayList<>();
        try {
            format.deserialize(record, new ListCollector<>(rows));
        } catch (IOException e) {
            return List.of("refused: " + e.getMessage());
        }
        return rows.stream().map(this::describe).toList();
    }

    /** Its text shows the order of a map's entries too, and the sign of a zero. */
    private String describe(RowData row) {
        try {
            return String.valueOf(TestSubject.converter(columns).toExternalOrNull(row));
        } catch (DateTimeException beyondTheCalendar) {
            return Arrays.toString(
                    Failable.call(() -> InstantiationUtil.serializeToByteArray(new RowDataSerializer(columns), row)));
        }
    }

    private static boolean hasKeysOtherThanText(LogicalType type) {
        return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
                && !type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING);
    }
}
