package dev.millrace.app.kubernetes;

import static dev.millrace.app.kubernetes.TestKubernetes.IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.harness.Wait;
import dev.millrace.app.life.TotalsJob;
import dev.millrace.client.json.Json;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Exactly-once inserts on clusters that come and go. Starting those takes minutes. */
@EnabledIfSystemProperty(named = "kubernetes.jobs", matches = "true")
class KubernetesJobsIT extends OnKubernetes {

    @Test
    void anInsertStaysExactThroughAChangeOfItsPoolTheLossOfItsClusterAndAKill() throws IOException {
        TotalsJob job = runningOn("SHARED");
        env.awaitPool("cmf", "RUNNING", "");

        job.feed("one");
        runOnThroughAWrongImage(job);
        changeTo(IMAGE, 2);
        job.awaitRun(2, "RECONFIGURED");
        assertThat(job.statement.runs().get(1).toString()).contains("/stop/");
        job.feedAndAssertExact("one");

        String cluster = kubernetes.onlyDeploymentOf(env).at("/metadata/name").asText();
        job.feed("one");
        kubernetes.delete(cluster);
        job.awaitRun(3, "RECOVERED");
        job.feedAndAssertExact("one");

        server.kill();
        server.start();
        job.statement.startSavepoint("adopted", null);
        assertThat(job.statement.awaitSavepoint("adopted").path()).isPresent();
        job.feedAndAssertExact("one");
        assertThat(job.statement.runs()).hasSize(3);
        deleteAll(job);
    }

    @Test
    void aJobThatRunsUnseenWhileTheApiServerIsAwayIsNotStartedAgain() throws IOException {
        TotalsJob job = runningOn("SHARED");

        kubernetes.cable.cut();
        kubernetes.ingress.down = true;
        server.kill();
        server.start();
        changeTo(IMAGE, 2);
        awaitDetail(job, "API server");
        job.feedAndAssertExact("one");
        kubernetes.cable.mend();
        env.awaitPool("cmf", "FAILING", "The Flink cluster at");
        job.feedAndAssertExact("one");
        assertThat(job.statement.runs()).hasSize(1);

        kubernetes.ingress.down = false;
        job.awaitRun(2, "RECONFIGURED");
        job.feedAndAssertExact("one");
        deleteAll(job);
    }

    @Test
    void anInsertLeavesAClusterThatNeverStartedOnceItsPoolIsMendedEvenAfterAKill() throws IOException {
        env.createPool("cmf", "SHARED", kubernetes.clusterSpec("flink:typo", 2));
        var job = new TotalsJob(env, "cmf").letOpen();
        awaitDetail(job, "Back-off pulling image flink:typo");

        server.kill();
        server.start();
        changeTo(IMAGE, 2);

        job.awaitRun(2, "RECONFIGURED");
        job.assertExact();
        assertThat(env.submit("SELECT k FROM numbers LIMIT 1", Map.of("computePoolName", "cmf"))
                        .rows())
                .hasSize(1);
        deleteAll(job);
    }

    @Test
    void aDedicatedInsertHasAClusterOnlyWhileItRuns() throws IOException {
        TotalsJob job = runningOn("DEDICATED");
        assertThat(kubernetes
                        .onlyDeploymentOf(env)
                        .at("/metadata/annotations")
                        .path("millrace.dev/statement-uid")
                        .asText())
                .isEqualTo(job.statement.uid());

        job.statement.stop();
        job.statement.reach("STOPPED");
        awaitNothingLeft();
        job.feed("one");
        job.statement.resume();
        job.awaitRun(2, "RESUMED");
        job.feedAndAssertExact("one");

        runOnThroughAWrongImage(job);
        changeTo(IMAGE, 2);
        job.awaitRun(3, "RECONFIGURED");
        job.feedAndAssertExact("one");
        kubernetes.onlyDeploymentOf(env);

        job.statement.delete();
        job.statement.awaitGone();
        awaitNothingLeft();
        env.client().deletePool("cmf").send();
    }

    private TotalsJob runningOn(String type) throws IOException {
        env.createPool("cmf", type, kubernetes.clusterSpec(IMAGE, 1));
        var job = new TotalsJob(env, "cmf").letOpen();
        job.awaitRun(1, "SUBMITTED");
        job.assertExact();
        return job;
    }

    private void runOnThroughAWrongImage(TotalsJob job) {
        int runs = job.statement.runs().size();
        changeTo("flink:typo", 2);
        awaitDetail(job, "Back-off pulling image flink:typo");
        job.statement.startSavepoint("meanwhile", null);

        assertThat(job.statement.awaitSavepoint("meanwhile").path()).isPresent();
        job.feedAndAssertExact("one");
        job.statement.reach("RUNNING");
        assertThat(job.statement.runs()).hasSize(runs);
    }

    private void deleteAll(TotalsJob job) {
        job.statement.delete();
        job.statement.awaitGone();
        env.client().deletePool("cmf").send();
        awaitNothingLeft();
    }

    private void changeTo(String image, int slots) {
        env.changePool("cmf", pool -> pool.clusterSpec(Json.of(kubernetes.clusterSpec(image, slots))));
    }

    private static void awaitDetail(TotalsJob job, String text) {
        job.statement.awaitStatus(text, status -> status.detail().contains(text));
    }

    private void awaitNothingLeft() {
        kubernetes.awaitNoneOf(env);
        assertThat(kubernetes.operator.clusters()).isEmpty();
        Wait.until("the end of its bridges", () -> server.children("PoolMain").size() == 1);
    }
}
