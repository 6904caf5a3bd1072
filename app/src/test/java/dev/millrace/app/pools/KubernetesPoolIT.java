package dev.millrace.app.pools;

import static dev.millrace.app.pools.PoolRig.answer;

import dev.millrace.app.harness.Http;
import dev.millrace.app.harness.Wait;
import dev.millrace.app.kubernetes.TestKubernetes;
import dev.millrace.commands.sealing.KeyFile;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.Site;
import dev.millrace.pools.kubernetes.ClusterNeeds;
import dev.millrace.pools.kubernetes.FlinkDeployments;
import dev.millrace.pools.kubernetes.Kubernetes;
import dev.millrace.pools.kubernetes.KubernetesApi;
import dev.millrace.pools.kubernetes.KubernetesLogin;
import dev.millrace.pools.kubernetes.RestAddresses;
import dev.millrace.schemas.catalog.ComputePoolSpec;
import dev.millrace.schemas.catalog.PoolType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The contract, on a cluster that the stand-in operator makes for a SHARED pool. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class KubernetesPoolIT implements PoolContract, ClusterNeeds {
    private PoolRig rig;
    private TestKubernetes kubernetes;
    private KubernetesApi api;
    private volatile List<Blueprint> alsoNeeded = List.of();

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        rig = new PoolRig(folder, PoolFunctions.jar());
        kubernetes = new TestKubernetes(folder.resolve("kubernetes"));
        api = new KubernetesApi(KubernetesLogin.fromKubeconfig(kubernetes.kubeconfig()));
        var secrets = new SecretSealer(KeyFile.open(folder.resolve("key")));
        rig.pools.useKubernetes(
                new Kubernetes(new FlinkDeployments(api), new RestAddresses(kubernetes.restAddresses()), secrets),
                this);
        // It waits for the cluster.
        answer(rig.clusterFor(pool()).state().newestState(new JobRef("test", "nobody", 1)));
    }

    @AfterAll
    void stop() {
        rig.close();
        kubernetes.close();
        api.close();
    }

    @Test
    void aClusterIsNoPlaceToMoveToUnlessItCanReadItsCheckpointDirectory() {
        Blueprint sound = PoolRig.blueprintOf(pool()).orElseThrow();
        String spec = pool().getClusterSpec().replace("file:", "lacking-its-plugin:");
        Blueprint flawed = PoolRig.blueprintOf(new ComputePoolSpec(PoolType.SHARED, false, spec))
                .orElseThrow();

        Wait.until("no obstacle", () -> answer(rig.pools.obstacleAt(sound)), Optional::isEmpty);
        alsoNeeded = List.of(flawed);
        Wait.until(
                "the obstacle",
                () -> answer(rig.pools.obstacleAt(flawed)).orElseThrow(),
                obstacle -> obstacle.contains("its checkpoint directory cannot be read"));
        alsoNeeded = List.of();
    }

    @Override
    public PoolRig rig() {
        return rig;
    }

    @Override
    public ComputePoolSpec pool() {
        return new ComputePoolSpec(
                PoolType.SHARED,
                false,
                Http.JSON
                        .valueToTree(kubernetes.clusterSpec(TestKubernetes.IMAGE, 2))
                        .toString());
    }

    @Override
    public List<Site> sites() {
        return List.of(PoolRig.SITE);
    }

    @Override
    public Optional<SiteNeeds> at(Site site) {
        List<Blueprint> shared = PoolRig.blueprintOf(pool()).stream().toList();
        return Optional.of(new SiteNeeds(
                Stream.concat(shared.stream(), alsoNeeded.stream()).toList(), List.of(), shared));
    }
}
