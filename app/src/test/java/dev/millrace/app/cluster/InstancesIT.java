package dev.millrace.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.Jars;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Wait;
import dev.millrace.app.life.TotalsJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two instances on one log of one partition. The first to start owns it, and clients call the second. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstancesIT {
    private static final int KAFKA_PORT = Ports.free();

    @TempDir
    private static Path folder;

    private static EmbeddedBroker broker;
    private static ServerProcess owner;
    private static ServerProcess other;

    @BeforeAll
    static void start() throws Exception {
        broker = EmbeddedBroker.start(folder.resolve("kafka"), KAFKA_PORT, Map.of());
        String[] shared = {
            "--kafka.bootstrap-servers=" + broker.bootstrapServers(),
            "--kafka.partitions=1",
            "--blob-store=" + folder.resolve("blobs"),
            "--job-state-dir=" + folder.resolve("state"),
            "--secret-key-file=" + folder.resolve("key")
        };
        owner = new ServerProcess(shared);
        other = new ServerProcess(shared);
    }

    @AfterAll
    static void stop() throws Exception {
        owner.close();
        other.close();
        broker.close();
    }

    @Test
    @Order(1)
    void eachReadsWhatTheOtherWroteAndServesItsRows() {
        Env env = other.newEnvironment();
        Http throughOwner = owner.http().under("/cmf/api/v1/environments/" + env.name());
        for (int version = 1; version <= 20; version++) {
            env.upload("udfs.jar", Jars.tag(version % 2 == 0 ? "one" : "two"));
            assertThat(throughOwner
                            .get("/artifacts/udfs.jar")
                            .at("/status/version")
                            .asInt())
                    .isEqualTo(version);
        }
        env.register("tag", Jars.TAG, "cmf://" + env.name() + "/udfs.jar");
        env.table("users", "name STRING", "ada");

        Submitted query = env.submit("SELECT tag(name) FROM users");

        assertThat(query.rows()).containsExactly("ada-one");
        assertThat(throughOwner.get("/statements/" + query.name() + "/results").toString())
                .contains("ada-one");
    }

    @Test
    @Order(2)
    void whenTheOwnerStallsTheOtherTakesOverAndItsWakingDoesNoHarm() throws Exception {
        var job = new TotalsJob(other.newEnvironment(), "pool").letOpen();
        job.assertExact();
        Submitted query = job.env.submit("SELECT k FROM numbers");
        query.nextRows(20);
        List<ProcessHandle> pool = owner.children("PoolMain");

        owner.signal("STOP");
        job.feed("one");

        assertThat(query.failure()).contains("instance that held its rows");
        job.awaitRun(2, "RECOVERED");
        assertThat(pool)
                .isNotEmpty()
                .allMatch(process -> process.info().command().isEmpty());
        owner.signal("CONT");
        Wait.until(
                "the owner's return",
                () -> owner.http()
                        .call("GET", "/cmf/api/v1/environments/" + job.env.name() + "/statements/" + query.name(), null)
                        .text()
                        .contains("FAILED"));
        job.feedAndAssertExact("one");
        job.statement.http().call("DELETE", "", null).ok();
    }

    @Test
    @Order(3)
    void whileKafkaIsDownReadsAreMarkedStaleWritesAreRefusedAndJobsRunOn() throws Exception {
        owner.kill();
        Env env = Wait.until(
                        "the takeover",
                        () -> {
                            try {
                                return List.of(other.newEnvironment());
                            } catch (AssertionError notYet) {
                                return List.<Env>of();
                            }
                        },
                        made -> !made.isEmpty())
                .get(0);
        env.rows("CREATE TABLE ticks (n INT) WITH ('connector'='datagen', 'rows-per-second'='50')");
        Submitted query = env.submit("SELECT n FROM ticks");
        query.nextRows(1);

        broker.close();

        Http.Reply read = env.http().call("GET", "/tables", null);
        assertThat(read.ok().path("items")).hasSize(1);
        assertThat(read.response().headers().firstValue("Warning").orElseThrow())
                .startsWith("110")
                .contains("Kafka");
        assertThat(env.http().call("DELETE", "/compute-pools/none", null).error(503))
                .contains("Kafka");
        assertThat(query.nextRows(100)).isNotEmpty();

        broker = EmbeddedBroker.start(folder.resolve("kafka"), KAFKA_PORT, Map.of());
        Wait.until(
                "recovery",
                () -> env.http().call("DELETE", "/compute-pools/none", null).status() == 404);
        assertThat(env.rows("SELECT 1")).containsExactly("1");
        assertThat(query.status().path("phase").asText()).isEqualTo("RUNNING");
    }
}
