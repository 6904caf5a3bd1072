package dev.millrace.app.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Topic;
import dev.millrace.app.harness.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With default settings, 160 MB of state in a process whose heap has 153 MB. */
@Tag("slow")
class LargeStateIT {
    private static final int KEYS = 8_000;

    private final Env env = ServerProcess.shared().newEnvironment();
    private final Topic input = Topic.on(env.server());
    private final Topic output = Topic.on(env.server());
    private final List<String> expected = new ArrayList<>();

    @Test
    void stateThatOutgrowsTheHeapMovesToDiskAndIsRestoredThere() {
        env.createPool("small", "DEDICATED", Map.of("taskManager", Map.of("resource", Map.of("memory", "256m"))));
        env.rows(
                "CREATE TABLE ids (id STRING, t AS PROCTIME()) WITH ('connector'='kafka', %s, 'format'='raw', 'scan.startup.mode'='earliest-offset')"
                        .formatted(input.options()));
        env.rows("CREATE TABLE visits (line STRING) WITH ('connector'='kafka', %s, 'format'='raw')"
                .formatted(output.options()));
        feed(1, 1);
        Submitted insert = env.submit("""
                INSERT INTO visits
                SELECT id || ' ' || CAST(COUNT(*) OVER w AS STRING) || ' ' || CAST(MAX(kept) OVER w = kept AS STRING)
                FROM (SELECT *, REPEAT(id, 4000) kept FROM ids) WINDOW w AS (PARTITION BY id ORDER BY t)""", Map.of("computePoolName", "small"));
        assertExactAndOnDisk(insert);
        assertThat(insert.exceptions()).isEmpty();

        insert.rescale(2);
        insert.awaitRun(2);
        feed(2, 100);
        assertExactAndOnDisk(insert);
        assertThat(insert.exceptions()).isEmpty();

        // Incremental checkpoints must not lean on those of the first run, which are deleted by then.
        Path firstRun = env.server()
                .dataFolder()
                .resolve("job-state")
                .resolve(insert.uid())
                .resolve("1/checkpoints");
        Wait.until("the clean-up", () -> Files.notExists(firstRun));
        env.server().children("-Xmx153m").forEach(ProcessHandle::destroyForcibly);
        insert.awaitRun(3);
        feed(3, 100);
        assertExactAndOnDisk(insert);
        insert.delete();
        insert.awaitGone();
    }

    private void feed(int visit, int step) {
        List<String> ids = IntStream.iterate(0, id -> id < KEYS, id -> id + step)
                .mapToObj("%05d"::formatted)
                .toList();
        ids.forEach(id -> expected.add("%s %d TRUE".formatted(id, visit)));
        input.write(ids);
    }

    private void assertExactAndOnDisk(Submitted insert) {
        assertThat(output.read(lines -> lines.size() >= expected.size()).stream()
                        .sorted())
                .isEqualTo(expected.stream().sorted().toList());
        Wait.until(
                "word of the move",
                () -> env.client().getStatementMetrics(insert.name()).send().operators().stream()
                        .anyMatch(operator -> operator.stateOnDiskSince().isPresent()));
    }
}
