package dev.millrace.engine.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class LatestRowsTest {
    private static final RowType TYPE = (RowType) LogicalTypeParser.parse(
            "ROW<turn BIGINT, n INT, s STRING, b BYTES, ns ARRAY<INT>, filler STRING>",
            LatestRowsTest.class.getClassLoader());

    private final RowDataSerializer serializer = new RowDataSerializer(TYPE);
    private final GenericRowData reused = new GenericRowData(TYPE.getFieldCount());
    private final List<Change> sent = new ArrayList<>();
    private long written;

    private record Change(long turn, int key, RowKind kind) {
        static Change of(RowData row) {
            return new Change(row.getLong(0), row.getInt(1), row.getRowKind());
        }
    }

    @Test
    void eachCommitShowsTheSameTableAndWhatIsSentKeepsItsOrder() throws IOException {
        int[][] keyColumns = {{1}, {2}, {3}, {4}, {2, 1, 3}};
        for (int seed = 0; seed < 30; seed++) {
            var random = new Random(seed);
            LatestRows latest = latest(1 + random.nextInt(900_000), keyColumns[seed % keyColumns.length]);
            for (int transaction = 0; transaction < 5; transaction++) {
                int keys = 1 + random.nextInt(1 << random.nextInt(14));
                List<Change> all = new ArrayList<>();
                for (int left = random.nextInt(4000); left > 0; left--) {
                    RowData row = row(random.nextInt(keys), random.nextInt(99));
                    row.setRowKind(RowKind.fromByteValue((byte) random.nextInt(4)));
                    all.add(Change.of(row));
                    latest.add(random.nextBoolean() ? row : serializer.toBinaryRow(row));
                }
                latest.endTransaction();

                assertThat(lastOfEachKey(sent)).as("seed %d", seed).isEqualTo(lastOfEachKey(all));
                assertThat(sent).map(Change::turn).as("seed %d", seed).isSorted();
                sent.clear();
            }
        }
    }

    @Test
    void theFirstRowsOfEachTransactionAreSentAtOnceAndOfTheRestOneForEachKey() throws IOException {
        LatestRows latest = latest(1 << 20, 1, 2, 3);
        for (int transaction = 0; transaction < 2; transaction++) {
            for (int i = 0; i < 5000; i++) {
                latest.add(row(i % 7, 1));
                assertThat(sent.size()).isEqualTo(Math.min(i + 1, LatestRows.SENT_AT_ONCE));
            }
            latest.endTransaction();

            assertThat(sent).hasSize(LatestRows.SENT_AT_ONCE + 7);
            sent.clear();
        }
    }

    @Test
    void noMoreIsHeldThanThereIsRoomForAndLittleWhereKeysDoNotRepeat() throws IOException {
        LatestRows latest = latest(100_000, 1);
        int sentAtOnce = 0;
        for (int key = 0; key < 20_000; key++) {
            latest.add(row(key, 1000));

            assertThat(written - sent.size()).isLessThan(100);
            sentAtOnce += written == sent.size() ? 1 : 0;
        }
        assertThat(sentAtOnce).isBetween(17_000, 19_000);
    }

    private LatestRows latest(long room, int... keyColumns) {
        return new LatestRows(
                Arrays.stream(keyColumns)
                        .mapToObj(column -> RowData.createFieldGetter(TYPE.getTypeAt(column), column))
                        .toArray(RowData.FieldGetter[]::new),
                new RowDataSerializer(TYPE),
                row -> sent.add(Change.of(row)),
                room);
    }

    /** The same object each time, as in a job that reuses rows. Each column but the first and the last gives its key. */
    private RowData row(int key, int fillerLength) {
        reused.setField(0, written++);
        reused.setField(1, key);
        reused.setField(2, StringData.fromString("key number " + key));
        reused.setField(3, Integer.toString(key).getBytes(StandardCharsets.UTF_8));
        reused.setField(4, new GenericArrayData(new int[] {key}));
        reused.setField(5, StringData.fromString("x".repeat(fillerLength)));
        return reused;
    }

    private static Map<Integer, Change> lastOfEachKey(List<Change> changes) {
        Map<Integer, Change> table = new HashMap<>();
        changes.forEach(change -> table.put(change.key(), change));
        return table;
    }
}
