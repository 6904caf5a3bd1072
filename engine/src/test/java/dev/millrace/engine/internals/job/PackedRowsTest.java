package dev.millrace.engine.internals.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is done to the rows of a key, they are those that a HashMap would have. */
class PackedRowsTest {
    private static final RowDataSerializer ROWS = new RowDataSerializer(new IntType(), VarCharType.STRING_TYPE);
    private static final MapSerializer<RowData, Integer> MAPS = new MapSerializer<>(ROWS, IntSerializer.INSTANCE);

    @ParameterizedTest
    @CsvSource({"3, 40", "30, 40", "200, 40", "20, 1100"})
    void anyChangesLeaveTheSameRows(int differentRows, int longestText) {
        var random = new Random(differentRows);
        List<RowData> choices = IntStream.range(0, differentRows)
                .mapToObj(id -> row(id, "x".repeat(random.nextInt(longestText))))
                .toList();
        Map<RowData, Integer> expected = new HashMap<>();
        Map<RowData, Integer> rows = PackedRows.with(null, choices.get(0), 0);
        expected.put(choices.get(0), 0);

        for (int step = 1; step < 2000; step++) {
            RowData row = choices.get(random.nextInt(differentRows));
            // Stretches of growth and of shrinking take turns.
            if (random.nextInt(10) < (step / 500 % 2 == 0 ? 2 : 9)) {
                assertThat(rows.remove(row)).isEqualTo(expected.remove(row));
            } else {
                rows = PackedRows.with(rows, row, step);
                expected.put(row, step);
            }
            if (random.nextInt(50) == 0) {
                rows = MAPS.copy(rows);
            }

            assertThat(rows.get(row)).isEqualTo(expected.get(row));
            assertThat(new HashMap<>(rows)).isEqualTo(expected);
        }
    }

    @Test
    void aRowThatWasHandedOutOutlastsItsRemoval() {
        Map<RowData, Integer> rows = PackedRows.with(null, row(0, "first"), 1);
        RowData handedOut = rows.keySet().iterator().next();

        rows.remove(handedOut);
        IntStream.range(1, 20).forEach(id -> PackedRows.with(rows, row(id, "later"), 1));

        assertThat(handedOut).isEqualTo(row(0, "first"));
    }

    @Test
    void aCopyIsPackedAgainByANewRowOnly() {
        Map<RowData, Integer> copy = MAPS.copy(PackedRows.with(null, row(0, "first"), 1));

        assertThat(PackedRows.with(copy, row(0, "first"), 2)).isSameAs(copy);
        assertThat(PackedRows.with(copy, row(1, "second"), 1))
                .isInstanceOf(PackedRows.class)
                .isEqualTo(Map.of(row(0, "first"), 2, row(1, "second"), 1));
    }

    private static RowData row(int id, String text) {
        return ROWS.toBinaryRow(GenericRowData.of(id, StringData.fromString(text)))
                .copy();
    }
}
