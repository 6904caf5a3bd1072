package dev.millrace.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.harness.Cli;
import dev.millrace.app.harness.Crowd;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.Jars;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Wait;
import dev.millrace.client.model.V1Phase;
import dev.millrace.client.model.V1StatementMetrics;
import dev.millrace.testkit.TestJar;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One instance that only compiles and one that only answers clients, on one log. They talk over TLS. Takeovers are the chaos run's. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class InstancesIT {
    private static final int KAFKA_PORT = Ports.free();

    /** After this long with word from nowhere, an instance would have ended its inserts. */
    private static final long LEASE_MILLIS = 8000;

    @TempDir
    private static Path folder;

    private static EmbeddedBroker broker;
    private static ServerProcess compiler;
    private static ServerProcess api;

    private final Env env = api.newEnvironment();

    @BeforeAll
    static void start() throws Exception {
        broker = EmbeddedBroker.start(folder.resolve("kafka"), KAFKA_PORT, Map.of());
        compiler = instance("compiler");
        api = instance("api");
    }

    @AfterAll
    static void stop() throws Exception {
        compiler.close();
        api.close();
        broker.close();
    }

    @Test
    @Order(1)
    void theApiServesTheRowsLogLinesAndFiguresOfTheCompilersJobs() {
        byte[] jar = new TestJar().example("""
                        public class Greets extends ScalarFunction {
                            public String eval(String name) { System.out.println("met " + name); return "hi " + name; }
                        }""").bytes();
        env.register("greets", "com.example.Greets", env.upload("udfs.jar", jar));
        env.table("users", "name STRING", "ada");

        Submitted query = env.submit("SELECT greets(name) FROM users");

        assertThat(query.rows()).containsExactly("hi ada");
        Wait.until("its log line", () -> query.logged().toString().contains("met ada"));
        query.reach("COMPLETED");
        assertThat(env.client().getStatementMetrics(query.name()).send()).returns(1L, V1StatementMetrics::recordsOut);
        assertThat(env.client().getFunctionMetrics("greets").send().calls()).isEqualTo(1);
        assertThat(api.children("PoolMain")).isEmpty();
        assertThat(compiler.http().call("GET", "/cmf/api/v1/environments", null).status())
                .isGreaterThanOrEqualTo(400);
    }

    @Test
    @Order(1)
    void theApiServesTheFindingsOfAComparisonThatTheCompilerRan() throws Exception {
        env.register("tag", Jars.TAG, env.upload("tag.jar", Jars.tag("a")));
        Path candidate = Files.write(folder.resolve("other-name.jar"), Jars.tag("b"));

        Cli run = Cli.inProcess(
                "compare",
                candidate,
                "--on",
                "SELECT tag('x')",
                "--url",
                api.http().base(),
                "--env",
                env.name());

        assertThat(run.exitCode()).as(run.err()).isEqualTo(3);
        assertThat(run.out()).contains("old: 'x-a'", "new: 'x-b'");
    }

    @Test
    @Order(1)
    void pollsThatWaitAtTheCompilerHoldUpNobody() throws Exception {
        env.rows("CREATE TABLE ticks (n INT) WITH ('connector'='datagen', 'rows-per-second'='1', 'fields.n.min'='1')");
        Submitted query = env.submit("SELECT n FROM ticks WHERE n = 0");
        query.reach("RUNNING");
        try (var crowd = new Crowd()) {
            crowd.get(300, query.http(), "/results?wait=30000");

            assertThat(env.rows("SELECT 1")).containsExactly("1");
            crowd.assertUnanswered();

            query.stop();
            assertThat(crowd.statuses()).containsOnly(200);
        }
    }

    @Test
    @Order(1)
    void figuresSayWhenTheirHostDoesNotAnswer() throws Exception {
        env.register("tag", Jars.TAG, env.upload("tag.jar", Jars.tag("a")));
        env.rows("CREATE TABLE words (word STRING) WITH ('connector'='datagen', 'rows-per-second'='5')");
        Submitted query = env.submit("SELECT tag(word) FROM words");
        Wait.until(
                "a rate",
                () -> env.client().getEnvironmentMetrics().send().functions(),
                functions -> !functions.isEmpty() && functions.get(0).callsPerSecond() > 0);

        compiler.signal("STOP");
        try {
            var sums = CompletableFuture.supplyAsync(
                    () -> env.client().getFunctionMetrics("tag").send());

            assertThat(query.http().call("GET", "/metrics", null).error(503)).contains("does not answer");
            assertThat(sums.get().complete()).isFalse();
        } finally {
            compiler.signal("CONT");
        }
        query.delete();
        Submitted next = env.submit("SELECT tag(word) FROM words LIMIT 1");
        next.reach("COMPLETED");
        assertThat(env.client().getStatementMetrics(next.name()).send()).returns(1L, V1StatementMetrics::recordsOut);
    }

    @Test
    @Order(2)
    void whileKafkaIsDownReadsAreMarkedStaleWritesAreRefusedAndJobsRunOn() throws Exception {
        env.rows("CREATE TABLE ticks (n INT) WITH ('connector'='datagen', 'rows-per-second'='50')");
        env.rows("CREATE TABLE nowhere (n INT) WITH ('connector'='blackhole')");
        Submitted insert = env.submit("INSERT INTO nowhere SELECT n FROM ticks");
        Submitted query = env.submit("SELECT n FROM ticks");
        insert.reach("RUNNING");
        query.nextRows(1);
        String uid = insert.uid();
        File lease = folder.resolve("state/" + uid + "/1/lease-renewed").toFile();

        broker.close();
        long down = System.currentTimeMillis();

        Http.Reply read = env.http().call("GET", "/tables", null);
        assertThat(read.ok().path("items")).hasSize(2);
        assertThat(read.response().headers().firstValue("Warning").orElseThrow())
                .startsWith("110")
                .contains("Kafka");
        assertThat(env.http().call("DELETE", "/compute-pools/none", null).error(503))
                .contains("Kafka");
        assertThat(env.http().call("GET", "/tables/unseen", null).error(503)).contains("may be behind");
        assertThat(query.nextRows(100)).isNotEmpty();
        Wait.until("the insert to outlast its first lease", () -> lease.lastModified() > down + LEASE_MILLIS);

        broker = EmbeddedBroker.start(folder.resolve("kafka"), KAFKA_PORT, Map.of());
        Wait.until(
                "recovery",
                () -> env.http().call("DELETE", "/compute-pools/none", null).status() == 404);
        assertThat(env.rows("SELECT 1")).containsExactly("1");
        assertThat(query.status().phase()).isEqualTo(V1Phase.RUNNING);
        assertThat(insert.runs()).hasSize(1);
    }

    @Test
    @Order(3)
    void readsOfAnEnvironmentWithABadEventAreMarkedStale() {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            Futures.getUnchecked(
                    producer.send(new ProducerRecord<>("millrace.catalog-events", env.name() + "/9", "junk")));
        }

        assertThat(env.http()
                        .call("GET", "/tables", null)
                        .response()
                        .headers()
                        .firstValue("Warning")
                        .orElseThrow())
                .contains("cannot be applied");
        assertThat(env.http().call("GET", "/tables/later", null).error(503)).contains("may be behind");
        assertThat(env.http().call("DELETE", "/compute-pools/pool", null).error(503))
                .contains("read-only");
        assertThat(env.client().listRefusals().all()).isEmpty();
    }

    private static ServerProcess instance(String role) {
        return new ServerProcess(
                "--roles=" + role,
                "--results-host=localhost",
                "--kafka.bootstrap-servers=" + broker.bootstrapServers(),
                "--kafka.partitions=1",
                "--blob-store=" + folder.resolve("blobs"),
                "--job-state-dir=" + folder.resolve("state"),
                "--secret-key-file=" + folder.resolve("key"));
    }
}
