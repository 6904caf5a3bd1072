package dev.millrace.engine.pool;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.runtime.rpc.RpcUtils.INF_TIMEOUT;

import dev.millrace.calls.pool.JobKey;
import dev.millrace.calls.pool.OpenLocal;
import dev.millrace.engine.internals.HeadlessCluster;
import dev.millrace.engine.state.SpillingBackend;
import dev.millrace.engine.state.StateFolder;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.MiniClusterClient;
import org.apache.flink.core.security.FlinkSecurityManager;
import org.apache.flink.runtime.accumulators.StringifiedAccumulatorResult;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.FlinkException;

/** The Flink cluster in this process. */
final class EmbeddedFlink implements FlinkCluster {
    private final WatchedJobs jobs;
    private final JobLeftovers wear;
    private final Semaphore freeSlots;
    private final HeadlessCluster cluster;
    private final DispatcherGateway dispatcher;
    private final ClusterHealth health;

    private final Set<String> submitted = ConcurrentHashMap.newKeySet();
    private final Set<JobID> live = ConcurrentHashMap.newKeySet();

    EmbeddedFlink(OpenLocal open, WatchedJobs jobs, JobLeftovers wear, Executor executor) throws Exception {
        this.jobs = jobs;
        this.wear = wear;
        this.freeSlots = new Semaphore(open.getSlots());
        MiniClusterConfiguration configuration = LocalConfiguration.of(open);
        FileSystemPlugins.load(configuration.getConfiguration());
        this.cluster = new HeadlessCluster(configuration, jobs::nudge);
        cluster.start();
        this.dispatcher = await(cluster.dispatcher());
        this.health = new ClusterHealth(cluster, live::contains, wear, executor);
        if (LocalConfiguration.CAN_INTERCEPT_EXIT) {
            ExitGuard.install();
        }
        FlinkSecurityManager.setFromConfiguration(configuration.getConfiguration());
    }

    ClusterHealth health() {
        return health;
    }

    void warmUp() throws FlinkException {
        JobGraph job = WarmUpJob.create();
        await(dispatcher.submitJob(job, INF_TIMEOUT));
        await(resultOf(job));
    }

    @Override
    public boolean pushesChanges() {
        return true;
    }

    /** JARs go on the class path where they lie; Flink's own way copies them twice for every job. */
    @Override
    public boolean trySubmit(Submission job, KeptSlots kept) throws IOException, FlinkException {
        job.graph().setClasspaths(List.of(Submission.urlsOf(job.jars())));
        job.graph().getUserJars().clear(); // This process has the libraries that the plan lists.
        int slots = job.slots();
        if (!takeSlots(job, kept)) {
            return false;
        }
        SpillingBackend.install(job.graph(), cluster.getConfiguration());
        String jobId = job.key().getJobId();
        submitted.add(jobId);
        try {
            await(dispatcher.submitJob(job.graph(), INF_TIMEOUT));
        } catch (FlinkException e) {
            submitted.remove(jobId);
            freeSlots.release(slots);
            throw e;
        }
        var unused = resultOf(job.graph()).whenComplete((result, failure) -> {
            freeSlots.release(slots);
            jobs.nudge(jobId);
            jobs.offerSlots();
            wear.addResult(result == null ? 0 : exceptionBytes(result));
        });
        return true;
    }

    @Override
    public Optional<JobFacts> inspect(JobKey job) throws IOException, FlinkException {
        if (submitted.contains(job.getJobId())) {
            return Optional.of(factsOf(await(cluster.getArchivedExecutionGraph(Submission.idOf(job)))));
        }
        return stateFolder(job).isMarkedFinished()
                ? Optional.of(JobFacts.of(JobStatus.FINISHED, null))
                : Optional.empty();
    }

    @Override
    public <T> T ask(Request<T> request) throws FlinkException {
        return await(request.sendWith(new MiniClusterClient(cluster.getConfiguration(), cluster)));
    }

    @Override
    public StateFolder stateFolder(JobKey job) {
        return new StateFolder(requireNonNull(job.getStateRoot()), job.getStatementUid(), job.getAttempt());
    }

    @Override
    public void forget(JobKey job) {
        submitted.remove(job.getJobId());
    }

    private boolean takeSlots(Submission job, KeptSlots kept) throws IOException, FlinkException {
        synchronized (freeSlots) {
            int free = freeSlots.availablePermits();
            boolean taken = free - kept.keptFrom(job.key(), this) >= job.slots() && freeSlots.tryAcquire(job.slots());
            if (taken) {
                kept.givenTo(job.key());
            }
            return taken;
        }
    }

    private CompletableFuture<JobResult> resultOf(JobGraph job) {
        JobID id = job.getJobID();
        live.add(id);
        return cluster.requestJobResult(id).whenComplete((result, failure) -> live.remove(id));
    }

    private static JobFacts factsOf(AccessExecutionGraph graph) {
        Map<ExecutionState, Integer> tasks = new EnumMap<>(ExecutionState.class);
        int restarts = 0;
        for (AccessExecutionVertex task : graph.getAllExecutionVertices()) {
            tasks.merge(task.getExecutionState(), 1, Integer::sum);
            restarts = Math.max(restarts, task.getCurrentExecutionAttempt().getAttemptNumber());
        }
        ErrorInfo error = graph.getFailureInfo();
        CheckpointStatsSnapshot checkpoints = graph.getCheckpointStatsSnapshot();
        var checkpoint = checkpoints == null ? null : checkpoints.getHistory().getLatestCompletedCheckpoint();
        return new JobFacts(
                graph.getState(),
                JobFacts.Tasks.of(state -> tasks.getOrDefault(state, 0)),
                graph.getState() == JobStatus.RESTARTING ? restarts + 1 : restarts,
                checkpoint == null ? 0 : checkpoint.getCheckpointId(),
                JobFacts.progressIn(
                        List.of(graph.getAccumulatorResultsStringified()),
                        StringifiedAccumulatorResult::getName,
                        StringifiedAccumulatorResult::getValue),
                error == null
                        ? null
                        : new JobFailure(error.getExceptionAsString(), Instant.ofEpochMilli(error.getTimestamp())));
    }

    /** Each cause is held as text and as bytes, along with all of its own causes. */
    private static long exceptionBytes(JobResult result) {
        return result.getSerializedThrowable()
                .map(thrown -> 4L * thrown.getFullStringifiedStackTrace().length())
                .orElse(0L);
    }

    private static <T> T await(CompletableFuture<T> answer) throws FlinkException {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw new FlinkException(e.getCause());
        }
    }
}
