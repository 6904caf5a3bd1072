package dev.millrace.app.once;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Topic;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class BatchedRecordsIT {
    private final Env env = ServerProcess.shared().newEnvironment();
    private final Tables tables = new Tables(env, env.server().bootstrapServers());

    @Test
    void aTopicThatRefusesLargeBatchesGetsEachRowOnceAndInOrder() throws Exception {
        List<String> rows = Tables.numbered("a row that is long enough to fill several batches: ", 10_000);
        tables.create("arrivals", "'scan.bounded.mode'='latest-offset'").write(rows);
        Topic narrow = tables.create("narrow");
        try (Admin admin = tables.admin()) {
            var topic = new NewTopic(narrow.name(), 1, (short) 1).configs(Map.of("max.message.bytes", "20000"));
            admin.createTopics(List.of(topic)).all().get();
        }

        env.submit("INSERT INTO narrow SELECT s FROM arrivals", Map.of());

        assertThat(narrow.read(read -> read.size() >= rows.size())).isEqualTo(rows);
    }
}
