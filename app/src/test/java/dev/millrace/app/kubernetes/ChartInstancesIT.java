package dev.millrace.app.kubernetes;

import static dev.millrace.app.kubernetes.HelmChart.only;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.harness.Certificates;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Wait;
import dev.millrace.app.life.TotalsJob;
import dev.millrace.app.serve.OpenResources;
import dev.millrace.cli.Pem;
import dev.millrace.client.model.V1SavepointSchedule;
import dev.millrace.commands.sealing.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two servers with the variables and files that the chart gives its pods. Only folders, addresses and ports are this
 * machine's. Runs with {@code -Dhelm=PROGRAM}.
 */
@EnabledIfSystemProperty(named = "helm", matches = ".+")
class ChartInstancesIT {
    private static final String ADMIN_TOKEN = "0123456789abcdef".repeat(4);

    private final OpenResources resources = new OpenResources();

    @TempDir
    Path root;

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void theyStartTogetherShareRowsAndFireAScheduleOnceAcrossATakeover() throws Exception {
        List<ServerProcess> pods = startPods();
        Env env = Stream.generate(pods.get(0)::newEnvironment)
                .limit(30)
                .filter(candidate -> isOwnedBy(pods.get(1), candidate))
                .findFirst()
                .orElseThrow();
        var job = new TotalsJob(env, "pool").letOpen();
        job.assertExact();
        String name = job.statement.name();

        LocalTime soon = LocalTime.now(ZoneOffset.UTC).plusSeconds(3);
        String cron = "%d %d %d * * *".formatted(soon.getSecond(), soon.getMinute(), soon.getHour());
        job.statement.update(spec -> spec.savepointSchedule(
                new V1SavepointSchedule().cronExpression(cron).jitterSeconds(1).catchUpOnRestart(true)));
        Wait.until(
                "the schedule's time",
                () -> !env.client().listSavepoints(name).all().isEmpty());
        pods.get(1).kill();

        job.awaitRun(2, "RECOVERED");
        job.statement.awaitSavepoint(
                env.client().listSavepoints(name).all().get(0).metadata().name());
        pods.get(1).start();
        job.feedAndAssertExact("one");
        assertThat(env.client().listSavepoints(name).all()).hasSize(1);
    }

    /** Its rows come through the first server either way. */
    private static boolean isOwnedBy(ServerProcess pod, Env env) {
        env.rows("CREATE TABLE ticks (n INT) WITH ('connector'='datagen', 'rows-per-second'='5')");
        Submitted query = env.submit("SELECT n FROM ticks");
        query.nextRows(1);
        Predicate<ServerProcess> hosts =
                server -> server.metrics().keySet().stream().anyMatch(series -> series.contains(query.name()));
        Wait.until("its figures", () -> hosts.test(pod) || hosts.test(env.server()));
        boolean owned = hosts.test(pod);
        query.delete();
        return owned;
    }

    private List<ServerProcess> startPods() throws Exception {
        EmbeddedBroker broker = resources.add(EmbeddedBroker.start(root.resolve("kafka"), Ports.free(), Map.of()));
        List<JsonNode> chart = HelmChart.render(
                root,
                "millrace",
                "kafka.bootstrapServers={%s}".formatted(broker.bootstrapServers()),
                "flinkNamespaces=null",
                "secrets.tls=tls",
                "settings.slots=4");
        Pem.Credentials tls = Certificates.make(root, "server");
        var unused = KeyFile.open(root.resolve("secret.key"));
        mount(
                "settings/millrace.yaml",
                only("ConfigMap", chart).at("/data/millrace.yaml").asText());
        mount("keys/secret.key", Files.readString(root.resolve("secret.key")));
        mount("keys/admin.token", ADMIN_TOKEN + "\n");
        mount("tls/tls.crt", Files.readString(tls.certificate()));
        mount("tls/tls.key", Files.readString(tls.key()));

        JsonNode container = only("StatefulSet", chart).at("/spec/template/spec/containers/0");
        UnaryOperator<Http> client = http -> http.as(ADMIN_TOKEN).over(Pem.context(null, tls.certificate()));
        List<CompletableFuture<ServerProcess>> starting = Stream.generate(() -> variablesOf(container))
                .limit(2)
                .map(variables -> CompletableFuture.supplyAsync(
                        () -> resources.add(new ServerProcess(client, variables)), work -> new Thread(work).start()))
                .toList();
        CompletableFuture.allOf(starting.toArray(CompletableFuture[]::new)).join();
        List<ServerProcess> pods = Lists.transform(starting, CompletableFuture::join);
        for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
            String path = container.path(probe).at("/httpGet/path").asText();
            assertThat(pods)
                    .map(pod -> pod.http().as(null).call("GET", path, null).status())
                    .containsOnly(200);
        }
        return pods;
    }

    private Map<String, String> variablesOf(JsonNode container) {
        Map<String, String> variables = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            String name = variable.path("name").asText();
            String value = variable.path("value").asText();
            if (name.endsWith("_PORT")) {
                value = String.valueOf(Ports.free());
            } else if (value.startsWith("/")) {
                value = root + value;
            }
            variables.put(name, value.replace("0.0.0.0", "127.0.0.1").replaceFirst("\\$\\(POD_NAME\\).*", "localhost"));
        }
        return variables;
    }

    private void mount(String file, String content) throws IOException {
        Path place = root.resolve("etc/millrace").resolve(file);
        Files.createDirectories(place.getParent());
        Files.setPosixFilePermissions(Files.writeString(place, content), PosixFilePermissions.fromString("r--r-----"));
    }
}
