package dev.millrace.app.once;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which updates of a busy insert reach an upsert topic. */
class FoldedTotalsIT {
    /** One record, within which no checkpoint can fall. */
    private static final List<String> BURST = List.of("a b c ".repeat(1000) + "z");

    private static final int ROWS = 3001;

    private final Env env = ServerProcess.shared().newEnvironment();
    private final Tables tables = new Tables(env, env.server().bootstrapServers());

    @Test
    void onlyTotalsAreFoldedAndTheirStateFitsARunThatAsksForEveryUpdate() {
        Topic input = tables.create("arrivals", Tables.FROM_THE_START).write(BURST);
        env.rows("CREATE VIEW words AS SELECT k FROM arrivals, UNNEST(SPLIT(s, ' ')) AS parts (k)");
        Topic totals = upserts("totals");
        Topic events = upserts("events");

        Submitted insert = env.submit("""
                EXECUTE STATEMENT SET BEGIN
                  INSERT INTO totals SELECT k, COUNT(*) FROM words GROUP BY k;
                  INSERT INTO events SELECT k, 1 FROM words;
                END""", Map.of());

        List<String> folded = totals.read(rows -> rows.contains("z,1"));
        assertThat(folded).hasSize(1004).endsWith("a,1000", "b,1000", "c,1000", "z,1");
        assertThat(events.read(rows -> rows.contains("z,1"))).hasSize(ROWS);

        insert.stop();
        input.write(BURST);
        insert.change(Map.of(
                        "flinkConfiguration",
                        Map.of("table.exec.mini-batch.enabled", "false", "pipeline.object-reuse", "false")))
                .ok();
        insert.resume();

        assertThat(totals.read(rows -> rows.contains("z,2")))
                .hasSize(folded.size() + ROWS)
                .endsWith("a,2000", "b,2000", "c,2000", "z,2");
        insert.delete();
    }

    private Topic upserts(String table) {
        Topic topic = Topic.on(env.server());
        env.rows("""
                CREATE TABLE %s (k STRING, n BIGINT, PRIMARY KEY (k) NOT ENFORCED) WITH (
                  'connector'='upsert-kafka', %s, 'key.format'='raw', 'value.format'='csv')""".formatted(table, topic.options()));
        return topic;
    }
}
