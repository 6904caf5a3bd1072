package dev.millrace.app.once;

import static dev.millrace.app.once.Tables.FROM_THE_START;
import static dev.millrace.app.once.Tables.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Topic;
import dev.millrace.app.harness.Wait;
import dev.millrace.client.model.V1UpgradeState;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Kafka tables do with no option set, while nothing crashes. */
class ExactlyOnceIT {
    private final Env env = ServerProcess.shared().newEnvironment();
    private final Tables tables = new Tables(env, env.server().bootstrapServers());
    private final List<Submitted> endless = new ArrayList<>();

    @AfterEach
    void freeTheSlots() {
        endless.forEach(Submitted::delete);
    }

    @Test
    void equalStatementsAndTheSinksOfASetShareATableAndItsPrefix() throws Exception {
        String prefix = Env.uniqueName("mine");
        Topic input = tables.create("arrivals", FROM_THE_START).write(List.of("1"));
        Topic output = tables.create("copies", "'sink.transactional-id-prefix'='%s'".formatted(prefix));
        String set = """
                EXECUTE STATEMENT SET BEGIN
                  INSERT INTO copies SELECT 'a' || s FROM arrivals;
                  INSERT INTO copies /*+ OPTIONS('properties.linger.ms'='1') */ SELECT 'b' || s FROM arrivals;
                END""";

        List<Submitted> inserts = List.of(start(set, Map.of()), start(set, Map.of()));
        output.read(rows -> rows.size() >= 4);
        input.write(List.of("2"));

        assertThat(output.read(rows -> rows.size() >= 8))
                .containsExactlyInAnyOrder("a1", "a1", "b1", "b1", "a2", "a2", "b2", "b2");
        assertThat(tables.transactions(prefix)).hasSize(8);
        inserts.forEach(insert -> assertThat(insert.exceptions().toString()).doesNotContain("Exception:"));
    }

    @Test
    void rowsShowWithinThreeSecondsAndTheBrokerRemembersThreeIdsAtMost() throws Exception {
        Topic input = tables.create("arrivals", FROM_THE_START).write(List.of("first"));
        Topic output = tables.create("copies");
        Submitted insert = start("INSERT INTO copies SELECT s FROM arrivals", Map.of());
        output.read(rows -> rows.contains("first"));

        List<Duration> delays = new ArrayList<>();
        for (String row : numbered("r", 5)) {
            input.write(List.of(row));
            long sent = System.nanoTime();
            output.read(rows -> rows.contains(row));
            delays.add(Duration.ofNanos(System.nanoTime() - sent));
        }

        Collections.sort(delays);
        assertThat(delays.get(2)).as("the median of %s", delays).isLessThan(Duration.ofSeconds(3));
        assertThat(tables.transactions(Tables.uidOf(insert))).hasSizeBetween(2, 3);
    }

    @Test
    @Tag("slow")
    void muchStateIsSavedLessOften() {
        var output = new Topic(tables.broker(), Env.uniqueName("t"));
        tables.create("arrivals", FROM_THE_START).write(numbered("k", 20));
        env.rows("""
                CREATE TABLE counts (k INT, n BIGINT, PRIMARY KEY (k) NOT ENFORCED) WITH (
                  'connector'='upsert-kafka', %s, 'key.format'='json', 'value.format'='json',
                  'properties.transaction.timeout.ms'='15000')""".formatted(output.options()));
        Submitted insert = start(
                "INSERT INTO counts SELECT 0, COUNT(DISTINCT s || REPEAT('x', 1000000)) FROM arrivals",
                Map.of("execution.checkpointing.timeout", "1 min"));
        output.read(rows -> rows.contains("{\"k\":0,\"n\":20}"));

        // The checkpoint after the first big one was already scheduled.
        long next = checkpointAfter(insert, checkpointAfter(insert, 0));
        long seen = System.nanoTime();
        checkpointAfter(insert, next);

        assertThat(Duration.ofNanos(System.nanoTime() - seen)).isGreaterThan(Duration.ofSeconds(3));
    }

    @Test
    void aRestartLoopShowsNoRowTwice() throws Exception {
        // No checkpoint can fall within a record, so every attempt writes b again.
        tables.withGate().create("arrivals", FROM_THE_START).write(List.of("a", "b,poison", "c"));
        // A batch that lingers would be dropped with its attempt, and never show among the aborted rows.
        Topic output = tables.create("copies", "'properties.linger.ms'='0'");
        start(
                "INSERT INTO copies SELECT gate(part, '%s') FROM arrivals, UNNEST(SPLIT(s, ',')) AS parts (part)"
                        .formatted(env.file("gate")),
                Map.of("restart-strategy.exponential-delay.initial-backoff", "100 ms"));
        output.readUncommitted(rows -> rows.size() >= 5);

        Files.createFile(env.file("gate.cured"));

        assertThat(output.read(rows -> rows.contains("c"))).containsExactly("a", "b", "poison", "c");
    }

    @Test
    void aBufferingUpsertIntoACompactedTopicLosesNoRowAcrossRescalesAndWithoutChaining() throws Exception {
        Topic input = tables.create("arrivals", FROM_THE_START).write(numbered("a", 20));
        var output = new Topic(tables.broker(), Env.uniqueName("t"));
        try (Admin admin = tables.admin()) {
            var compacted = new NewTopic(output.name(), 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
            admin.createTopics(List.of(compacted)).all().get();
        }
        env.rows("""
                CREATE TABLE seen (s STRING, n BIGINT, PRIMARY KEY (s) NOT ENFORCED) WITH (
                  'connector'='upsert-kafka', %s, 'key.format'='raw', 'value.format'='csv',
                  'sink.buffer-flush.max-rows'='1000', 'sink.buffer-flush.interval'='1 h')""".formatted(output.options()));
        Submitted insert = start(
                "INSERT INTO seen SELECT s, COUNT(*) FROM arrivals GROUP BY s",
                Map.of("pipeline.operator-chaining.enabled", "false"));
        output.read(rows -> rows.size() >= 20);

        insert.rescale(3);
        awaitRun(insert, 2);
        input.write(numbered("b", 20));
        output.read(rows -> rows.size() >= 40);
        insert.rescale(2);
        input.write(numbered("c", 20));

        assertThat(output.read(rows -> rows.size() >= 60))
                .containsExactlyInAnyOrderElementsOf(Stream.of("a", "b", "c")
                        .flatMap(prefix -> numbered(prefix, 20).stream())
                        .map(key -> key + ",1")
                        .toList());
    }

    @Test
    void sourcesSkipAbortedRowsUnlessTheTableAsksForThem() throws Exception {
        Topic input = tables.create("arrivals", FROM_THE_START, "'scan.bounded.mode'='latest-offset'");
        try (var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", tables.broker(), "transactional.id", input.name()),
                new StringSerializer(),
                new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(input.name(), "aborted")).get();
            producer.abortTransaction();
        }
        input.write(List.of("kept"));

        assertThat(env.rows("SELECT s FROM arrivals")).containsExactly("kept");
        assertThat(env.rows("SELECT s FROM arrivals /*+ OPTIONS('properties.isolation.level'='read_uncommitted') */"))
                .containsExactly("aborted", "kept");
    }

    @Test
    void anUpgradeThatIsRolledBackLeavesNoneOfItsRows() {
        tables.withGate();
        Topic input = tables.create("arrivals", FROM_THE_START).write(List.of("a"));
        Topic output = tables.create("copies");
        env.rows("CREATE VIEW tagged AS SELECT s FROM arrivals");
        Submitted insert = start("INSERT INTO copies SELECT s FROM tagged", Tables.NO_CHECKPOINT);
        output.readUncommitted(rows -> rows.contains("a"));
        env.rows("ALTER VIEW tagged AS SELECT 'new ' || gate(s, '%s') AS s FROM arrivals".formatted(env.file("gate")));
        insert.upgrade();
        awaitRun(insert, 2);
        input.write(List.of("b"));
        output.readUncommitted(rows -> rows.contains("new b"));

        input.write(List.of("poison"));

        output.readUncommitted(rows -> rows.contains("poison"));
        assertThat(insert.status().upgrade().orElseThrow().state()).isEqualTo(V1UpgradeState.REFUSED);
        awaitRun(insert, 3);
        insert.stop();
        assertThat(output.read(rows -> rows.contains("poison"))).containsExactly("a", "b", "poison");
    }

    @Test
    void anInsertThatStartsOverIgnoresWhatAnotherHasCommittedForItsGroup() throws Exception {
        Topic input = tables.withGate()
                .create("arrivals", "'properties.group.id'='shared'", "'properties.auto.offset.reset'='earliest'")
                .write(List.of("a", "poison"));
        Topic output = tables.create("copies");
        Submitted insert = start(
                "INSERT INTO copies SELECT gate(s, '%s') FROM arrivals".formatted(env.file("gate")),
                Tables.NO_CHECKPOINT);
        insert.reach("FAILING");
        insert.stop();
        insert.reach("STOPPED");
        tables.commitOffset("shared", input, 2);
        Files.createFile(env.file("gate.cured"));
        input.write(List.of("b"));

        insert.update(spec -> spec.stopped(false).flinkConfiguration(Map.of()));

        assertThat(output.read(rows -> rows.contains("b"))).containsExactly("a", "poison", "b");
    }

    @Test
    void aPartitionThatIsAddedWhileAnInsertIsStoppedIsReadFromItsStart() throws Exception {
        Topic input =
                tables.create("arrivals", "'scan.startup.mode'='latest-offset'").write(List.of("old"));
        Topic output = tables.create("copies");
        Submitted insert = start("INSERT INTO copies SELECT s FROM arrivals", Map.of());
        tables.awaitStartingPosition(insert);
        insert.reach("RUNNING");
        insert.stop();
        insert.reach("STOPPED");
        tables.writeToSecondPartition(input.write(List.of("first partition")), "second partition");

        insert.resume();

        assertThat(output.read(rows -> rows.size() >= 2))
                .containsExactlyInAnyOrder("first partition", "second partition");
    }

    @Test
    void theFirstTopicThatComesToMatchAPatternIsReadFromItsStart() {
        var input = new Topic(tables.broker(), Env.uniqueName("late"));
        Topic output = tables.create("copies");
        env.rows("""
                CREATE TABLE arrivals (s STRING) WITH (
                  'connector'='kafka', 'format'='raw', 'topic-pattern'='%s.*', 'properties.bootstrap.servers'='%s',
                  'scan.startup.mode'='latest-offset', 'scan.topic-partition-discovery.interval'='1 s')""".formatted(input.name(), tables.broker()));
        Submitted insert = start("INSERT INTO copies SELECT s FROM arrivals", Map.of());
        tables.awaitStartingPosition(insert);

        input.write(List.of("first"));

        assertThat(output.read(rows -> !rows.isEmpty())).containsExactly("first");
    }

    @Test
    void aBoundedSourceEndsAfterARestore() throws Exception {
        List<String> rows = numbered("r", 3000);
        tables.withGate()
                .create("arrivals", FROM_THE_START, "'scan.bounded.mode'='latest-offset'")
                .write(rows);
        Topic output = tables.create("copies");
        Submitted insert =
                start("INSERT INTO copies SELECT gate(s, '%s') FROM arrivals".formatted(env.file("gate")), Map.of());
        output.read(read -> !read.isEmpty());
        insert.rescale(2);
        awaitRun(insert, 2);

        Files.createFile(env.file("gate.hurry"));

        insert.reach("COMPLETED");
        assertThat(output.read(read -> read.size() >= rows.size())).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'fields.n.kind'='random'",
                "'fields.n.kind'='sequence', 'fields.n.start'='0', 'fields.n.end'='1000'"
            })
    @Tag("slow")
    void datagenKeepsToItsNumberOfRowsAcrossARescale(String field) {
        env.rows(
                "CREATE TABLE made (n BIGINT) WITH ('connector'='datagen', 'number-of-rows'='1000', 'rows-per-second'='50', %s)"
                        .formatted(field));
        Topic output = tables.create("copies");
        Submitted insert = start("INSERT INTO copies SELECT CAST(n AS STRING) FROM made", Map.of());
        output.read(rows -> !rows.isEmpty());

        insert.rescale(3);

        awaitRun(insert, 2);
        insert.reach("COMPLETED");
        assertThat(output.write(List.of("end")).read(rows -> rows.contains("end")))
                .hasSize(1001)
                .doesNotHaveDuplicates();
    }

    @Test
    void aSavepointIsCompleteOnlyWhenItsRowsAreCommitted() {
        tables.create("arrivals", FROM_THE_START).write(List.of("a"));
        Topic output = tables.create("copies");
        Submitted insert = start("INSERT INTO copies SELECT s FROM arrivals", Tables.NO_CHECKPOINT);
        output.readUncommitted(rows -> rows.contains("a"));

        savepointOf(insert);

        assertThat(output.read(rows -> !rows.isEmpty())).containsExactly("a");
    }

    @Test
    @Tag("slow")
    void aCheckpointThatWouldOutliveItsTransactionFailsFirst() throws Exception {
        tables.withGate().create("arrivals", FROM_THE_START).write(List.of("a"));
        Topic output = tables.create("copies", "'properties.transaction.timeout.ms'='10000'");
        Files.createFile(env.file("gate.shut"));

        Submitted insert =
                start("INSERT INTO copies SELECT gate(s, '%s') FROM arrivals".formatted(env.file("gate")), Map.of());

        assertThat(insert.reach("FAILING").detail()).containsIgnoringCase("checkpoint");
        Files.delete(env.file("gate.shut"));
        assertThat(output.read(rows -> !rows.isEmpty())).containsExactly("a");
    }

    @Test
    void aSetThatHasGainedAnInsertLeavesNoTransactionOpenWhenItIsDeleted() throws Exception {
        Topic input = tables.create("arrivals", FROM_THE_START).write(List.of("a"));
        tables.create("later", FROM_THE_START).write(List.of("x"));
        Topic output = tables.create("copies");
        Topic others = tables.create("others");
        String copying = "INSERT INTO copies SELECT s FROM arrivals";
        Submitted first = env.submit(copying);
        output.read(rows -> rows.contains("a"));
        String savepoint = savepointOf(first);
        first.delete();
        Submitted set = env.submit(
                "EXECUTE STATEMENT SET BEGIN INSERT INTO others SELECT s FROM later; %s; END".formatted(copying),
                Map.of("startFromSavepoint", Map.of("initialSavepointPath", savepoint)));
        others.read(rows -> rows.contains("x"));
        input.write(List.of("b"));
        assertThat(output.read(rows -> rows.contains("b"))).containsExactly("a", "b");
        String uid = Tables.uidOf(set);

        set.delete();

        set.awaitGone();
        assertThat(env.server().dataFolder().resolve("logs/millrace.log"))
                .content()
                .doesNotContain(uid + " has ended");
    }

    @Test
    void aTableThatAsksForLessHasNoTransactions() throws Exception {
        Topic output = tables.create("copies", "'properties.acks'='1'");

        Submitted insert = env.submit("INSERT INTO copies VALUES ('a')");

        insert.reach("COMPLETED");
        assertThat(output.read(rows -> !rows.isEmpty())).containsExactly("a");
        assertThat(tables.transactions(Tables.uidOf(insert))).isEmpty();
    }

    @Test
    void settingsUnderWhichNothingCouldCommitAreNamed() {
        tables.create("copies");

        assertThat(env.failure("SET 'execution.checkpointing.interval'='15 min'; INSERT INTO copies VALUES ('a')"))
                .contains("900000 ms apart", "'properties.transaction.timeout.ms'");
        assertThat(env.failure("SET 'execution.checkpointing.checkpoints-after-tasks-finish'='false';"
                        + " INSERT INTO copies VALUES ('a')"))
                .contains("no checkpoint would commit the last rows", "'at-least-once'");
        assertThat(
                        env.failure(
                                "SET 'restart-strategy.type'='none';"
                                        + " INSERT INTO copies /*+ OPTIONS('properties.transaction.timeout.ms'='3600000') */ VALUES ('a')"))
                .contains("refuses the transaction timeout of table 'copies'", "transaction.max.timeout.ms");
    }

    private Submitted start(String sql, Map<String, String> configuration) {
        Submitted insert = env.submit(sql, Map.of("flinkConfiguration", configuration));
        endless.add(insert);
        return insert;
    }

    private static String savepointOf(Submitted insert) {
        insert.reach("RUNNING");
        insert.startSavepoint("kept", null);
        return insert.awaitSavepoint("kept").path().orElseThrow();
    }

    private static void awaitRun(Submitted insert, int attempt) {
        insert.awaitRun(attempt);
    }

    /** Waits for a checkpoint with a higher number to begin, and returns that. */
    private long checkpointAfter(Submitted insert, long known) {
        File jobs = tables.folderOf(insert).resolve("1/checkpoints").toFile();
        return Wait.until(
                "a checkpoint",
                () -> Stream.of(jobs.listFiles()[0].list())
                        .filter(name -> name.startsWith("chk-"))
                        .mapToLong(name -> Long.parseLong(name.substring(4)))
                        .max()
                        .orElse(0),
                newest -> newest > known);
    }
}
