package dev.millrace.engine.pool;

import static dev.millrace.engine.pool.RestApi.await;
import static dev.millrace.engine.pool.Submission.idOf;

import dev.millrace.calls.pool.JobKey;
import dev.millrace.calls.pool.OpenRemote;
import dev.millrace.engine.internals.KafkaJars;
import dev.millrace.engine.internals.Libraries;
import dev.millrace.engine.kafka.Settlement;
import dev.millrace.engine.state.SpillingBackend;
import dev.millrace.engine.state.StateFolder;
import dev.millrace.engine.state.StateFolderTask;
import dev.millrace.engine.state.StateProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.ClusterOverviewHeaders;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.util.FlinkException;

/** A session cluster that has a stock Flink, nothing of ours, and no disk in common with us. */
final class RemoteFlink implements FlinkCluster {
    private final RestApi rest;
    private final RemoteJobs jobs;

    RemoteFlink(OpenRemote open) throws Exception {
        this.rest = new RestApi(open);
        this.jobs = new RemoteJobs(rest);
    }

    @Override
    public boolean pushesChanges() {
        return false;
    }

    @Override
    public boolean trySubmit(Submission job, KeptSlots kept) throws IOException, FlinkException {
        var overview = rest.get(ClusterOverviewHeaders.getInstance());
        requireSameRelease(overview.getVersion());
        if (overview.getNumSlotsAvailable() - kept.keptFrom(job.key(), this) < job.slots() && !growsOnDemand()) {
            return false;
        }
        SpillingBackend.install(job.graph(), configuration());
        job.markSent();
        submit(job.graph(), job.jars());
        return true;
    }

    @Override
    public Optional<JobFacts> inspect(JobKey job) throws IOException, FlinkException {
        Optional<JobStatus> status = jobs.status(idOf(job));
        return status.isEmpty() ? Optional.empty() : Optional.of(jobs.facts(idOf(job), status.get()));
    }

    @Override
    public <T> T ask(Request<T> request) throws IOException, FlinkException {
        return await(request.sendWith(rest.client()));
    }

    @Override
    public StateFolder stateFolder(JobKey job) throws IOException, FlinkException {
        return findStateFolder(job)
                .orElseThrow(() -> new FlinkException(
                        "An insert needs a place for its checkpoints, and to note that it has finished. Set "
                                + CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()
                                + " in the compute pool's clusterSpec.flinkConfiguration, or in the Flink cluster."));
    }

    @Override
    public String run(JobKey job, StateFolderTask errand, List<Path> jars) throws IOException, FlinkException {
        Optional<StateFolder> folder = findStateFolder(job);
        if (folder.isEmpty()) {
            return "";
        }
        JobGraph probe = StateProbe.job(folder.get(), errand);
        if (errand instanceof Settlement) {
            KafkaJars.ALL.forEach(probe::addJar);
        }
        submit(probe, jars);
        JobFailure answer = jobs.finalFailure(probe.getJobID());
        return StateProbe.answerIn(answer == null ? "" : answer.trace());
    }

    /** The libraries that the graph lists go before the user's JARs, so that Flink's classes win as they did in planning. */
    private void submit(JobGraph graph, List<Path> jars) throws IOException, FlinkException {
        graph.addJar(Libraries.holding(StateProbe.class));
        jars.forEach(jar -> graph.addJar(new org.apache.flink.core.fs.Path(jar.toUri())));
        graph.getUserJars().sort(Comparator.comparing(Libraries::yieldsToUsers));
        ask(client -> client.submitJob(graph));
    }

    private Optional<StateFolder> findStateFolder(JobKey job) throws IOException, FlinkException {
        Optional<String> root = job.getStateRoot() != null
                ? Optional.of(job.getStateRoot())
                : configuration().getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
        return root.map(path -> new StateFolder(path, job.getStatementUid(), job.getAttempt()));
    }

    /** Such a cluster has no free slots until a job asks for some. */
    private boolean growsOnDemand() throws IOException, FlinkException {
        return configuration().get(DeploymentOptions.TARGET, "").matches("(kubernetes|yarn)-session");
    }

    private Configuration configuration() throws IOException, FlinkException {
        var configuration = new Configuration();
        rest.get(ClusterConfigurationInfoHeaders.getInstance())
                .forEach(entry -> configuration.setString(entry.getKey(), entry.getValue()));
        return configuration;
    }

    /** A plan is made of serialised Flink classes, which differ between releases. */
    private static void requireSameRelease(String version) throws FlinkException {
        String release = StringUtils.substringBeforeLast(EnvironmentInformation.getVersion(), ".");
        if (!version.startsWith(release + ".")) {
            throw new FlinkException(
                    "The cluster runs Flink %s, and Millrace plans for Flink %s. Point the compute pool at a %s cluster."
                            .formatted(version, release, release));
        }
    }
}
