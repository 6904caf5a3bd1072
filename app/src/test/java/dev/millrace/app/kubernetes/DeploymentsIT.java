package dev.millrace.app.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.millrace.app.doctor.Doctor;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.Submitted;
import dev.millrace.app.harness.Wait;
import dev.millrace.client.json.Json;
import dev.millrace.client.model.V1Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What Millrace makes, shows and deletes on Kubernetes. No image here can be pulled, so no Flink starts. */
class DeploymentsIT extends OnKubernetes {

    @Test
    void aSharedPoolIsAFlinkDeploymentUnderTheDefaultsAndShowsTheOperatorsErrorWithoutItsSecrets() {
        var defaults = Map.of("clusterSpec", Map.of("image", "x", "flinkConfiguration", Map.of("a", "default")));
        server.client()
                .putEnvironment(new V1Environment().name(env.name()).computePoolDefaults(Json.of(defaults)))
                .send();
        env.changePool(
                "pool",
                pool -> pool.clusterSpec(
                        Json.of(Map.of("flinkConfiguration", Map.of("a", "own", "s3.secret-key", "hunter2")))));

        JsonNode spec = Wait.until(
                        "the deployment of the changed pool",
                        () -> kubernetes.deploymentsOf(env).values().stream()
                                .filter(made -> made.toString().contains("s3."))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow()
                .path("spec");

        assertThat(spec.path("flinkVersion").asText()).isEqualTo("v2_2");
        assertThat(spec.path("serviceAccount").asText()).isEqualTo("flink");
        assertThat(spec.path("flinkConfiguration").path("a").asText()).isEqualTo("default");
        assertThat(spec.path("flinkConfiguration").path("s3.secret-key").asText())
                .isEqualTo("hunter2");
        env.awaitPool("pool", "FAILED", "Back-off pulling image");
        assertThat(env.poolStatus("pool").message().orElseThrow())
                .contains("s3.secret-key")
                .doesNotContain("hunter2");
        assertThat(env.http().get("/compute-pools?filter=phase=FAILED").path("items"))
                .hasSize(1);
    }

    @Test
    void aSpecThatGivesNoClusterSaysWhyOnThePoolAndOnItsStatements() {
        env.createPool("old", "DEDICATED", Map.of("image", "x", "flinkVersion", "v1_19"));
        env.createPool("typo", "SHARED", Map.of("image", "x", "taskManger", Map.of()));

        env.awaitPool("old", "FAILED", "Set it to v2_2");
        env.awaitPool("typo", "FAILED", "spec.taskManger");
        Submitted waiting = insertOn("typo");
        waiting.awaitStatus("the refusal", status -> status.detail().contains("spec.taskManger"));
        waiting.delete();
        waiting.awaitGone();
        assertThat(kubernetes.deploymentsOf(env)).isEmpty();
    }

    @Test
    void afterACrashAllThatIsNoLongerWantedGoesAndNothingOfAnybodyElses() {
        Env doomed = server.newEnvironment();
        doomed.createPool("gone", "SHARED", Map.of("image", "x"));
        env.createPool("deleted", "SHARED", Map.of("image", "x"));
        JsonNode ours = kubernetes.onlyDeploymentOf(env);
        kubernetes.onlyDeploymentOf(doomed);
        env.createPool("suspended", "SHARED", Map.of("image", "x"));
        env.createPool("each", "DEDICATED", Map.of("image", "x"));
        List<Submitted> inserts = List.of(insertOn("each"), insertOn("each"));
        Wait.until(
                "one for each shared pool and statement",
                () -> kubernetes.deploymentsOf(env).size() == 4);
        env.awaitPool("each", "FAILING", "Back-off pulling image");
        kubernetes.create("a-copy", ours.at("/metadata/labels"));
        kubernetes.create("theirs", Http.JSON.createObjectNode());

        kubernetes.cable.cut();
        env.client().deletePool("deleted").send();
        env.http()
                .call(
                        "PUT",
                        "/compute-pools/suspended",
                        Env.resource(
                                "ComputePool",
                                "suspended",
                                Map.of("type", "SHARED", "state", "SUSPENDED", "clusterSpec", Map.of("image", "x"))))
                .ok();
        doomed.client().deleteEnvironment().send();
        inserts.forEach(Submitted::delete);
        inserts.forEach(Submitted::awaitGone);
        env.client().deletePool("each").send();
        server.kill();
        kubernetes.cable.mend();
        server.start();

        kubernetes.awaitNoneOf(env);
        kubernetes.awaitNoneOf(doomed);
        assertThat(Maps.filterValues(
                        kubernetes.deployments(), left -> !left.path("metadata").has("deletionTimestamp")))
                .containsKeys("a-copy", "theirs");
    }

    @Test
    void doctorChecksTheLoginTheCrdAndEachNamespace() {
        String elsewhere = Env.uniqueName("e");
        server.client()
                .putEnvironment(new V1Environment().name(elsewhere).kubernetesNamespace("closed"))
                .send();
        server.environment(elsewhere).createPool("pool", "SHARED", Map.of("image", "x"));
        server.environment(elsewhere).awaitPool("pool", "FAILED", "forbidden");

        Doctor doctor = Doctor.run("--data-dir=" + server.dataFolder(), "--kubeconfig=" + kubernetes.kubeconfig());

        assertThat(doctor.exitCode()).isEqualTo(1);
        assertThat(doctor.lines())
                .filteredOn(line -> line.contains(" Kubernetes "))
                .satisfiesExactly(
                        login -> assertThat(login).startsWith("ok").contains("this login as millrace"),
                        crd -> assertThat(crd).startsWith("ok").contains("CRD"),
                        rights -> assertThat(rights)
                                .startsWith("FAIL")
                                .contains("may not get, list, create, delete", "closed"),
                        rights -> assertThat(rights).startsWith("ok").contains("may get, list, create, delete"),
                        namespace -> assertThat(namespace).startsWith("ok").contains("Namespace flink exists"));
    }

    @Test
    void doctorSaysThatALoginIsRefused() throws IOException {
        String right = Files.readString(kubernetes.kubeconfig());
        Path wrong = Files.writeString(folder.resolve("wrong"), right.replaceFirst("token: *[\\w.-]+", "token: wrong"));

        assertThat(Doctor.run("--data-dir=" + folder.resolve("none"), "--kubeconfig=" + wrong)
                        .lines())
                .contains("FAIL Kubernetes Kubernetes refuses: Unauthorized.");
    }

    private Submitted insertOn(String pool) {
        return env.submit(
                "CREATE TEMPORARY TABLE t (i INT) WITH ('connector'='blackhole'); INSERT INTO t VALUES (1)",
                Map.of("computePoolName", pool));
    }
}
