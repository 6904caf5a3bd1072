package dev.millrace.engine.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class LatestRecordsTest {
    private final List<ProducerRecord<byte[], byte[]>> sent = new ArrayList<>();
    private long written;

    @Test
    void eachCommitShowsTheSameTableAndWhatIsSentKeepsItsOrder() throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            var latest = new LatestRecords(sent::add, 1 + random.nextInt(300_000));
            for (int transaction = 0; transaction < 6; transaction++) {
                int keys = 1 + random.nextInt(1 << random.nextInt(14));
                List<ProducerRecord<byte[], byte[]>> all = new ArrayList<>();
                for (int left = random.nextInt(4000); left > 0; left--) {
                    all.add(record(
                            "t" + random.nextInt(2),
                            random.nextInt(keys),
                            random.nextInt(5) == 0 ? null : new byte[random.nextInt(99)]));
                    latest.add(all.get(all.size() - 1));
                }
                latest.endTransaction();

                assertThat(lastOfEachKey(sent)).as("seed %d", seed).isEqualTo(lastOfEachKey(all));
                assertThat(sent)
                        .map(ProducerRecord::timestamp)
                        .as("seed %d", seed)
                        .isSorted();
                sent.clear();
            }
        }
    }

    @Test
    void theFirstRecordsOfEachTransactionAreSentAtOnceAndOfTheRestOneForEachKey() throws IOException {
        var latest = new LatestRecords(sent::add, 1 << 20);
        for (int transaction = 0; transaction < 2; transaction++) {
            for (int i = 0; i < 5000; i++) {
                latest.add(record("t", i % 7, new byte[1]));
                assertThat(sent.size()).isEqualTo(Math.min(i + 1, LatestRecords.SENT_AT_ONCE));
            }
            latest.endTransaction();

            assertThat(sent).hasSize(LatestRecords.SENT_AT_ONCE + 7);
            sent.clear();
        }
    }

    @Test
    void noMoreIsHeldThanThereIsRoomForAndLittleWhereKeysDoNotRepeat() throws IOException {
        var latest = new LatestRecords(sent::add, 100_000);
        int sentAtOnce = 0;
        for (int key = 0; key < 20_000; key++) {
            latest.add(record("t", key, new byte[10_000]));

            assertThat(written - sent.size()).isLessThan(10);
            sentAtOnce += written == sent.size() ? 1 : 0;
        }
        assertThat(sentAtOnce).isGreaterThan(17_000);
    }

    /** Its timestamp is its number. */
    private ProducerRecord<byte[], byte[]> record(String topic, int key, byte[] value) {
        return new ProducerRecord<>(topic, null, written++, ("k" + key).getBytes(UTF_8), value);
    }

    private static Map<String, Long> lastOfEachKey(List<ProducerRecord<byte[], byte[]>> records) {
        Map<String, Long> table = new HashMap<>();
        records.forEach(record -> table.put(record.topic() + new String(record.key(), UTF_8), record.timestamp()));
        return table;
    }
}
