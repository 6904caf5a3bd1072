package dev.millrace.compiler.simulation;

import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.pool.JobReport;
import dev.millrace.calls.pool.JobState;
import dev.millrace.calls.pool.SavedState;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.Fence;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.cluster.JobRunner;
import dev.millrace.pools.cluster.StateKeeper;
import dev.millrace.pools.cluster.UnreachableException;
import dev.millrace.schemas.peer.JobFigures;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.SavepointSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ports through which one instance reaches {@link FakeFlink}. */
final class FakeCluster implements JobRunner, StateKeeper, Fence {

    final Set<JobRef> watched = new HashSet<>();

    private final World world;
    private final FakeFlink flink;
    private final SimulatedInstance node;

    FakeCluster(World world, FakeFlink flink, SimulatedInstance node) {
        this.world = world;
        this.flink = flink;
        this.node = node;
    }

    Cluster ports() {
        return new Cluster(this, this, flink.local ? this : Fence.BY_JOB_ID);
    }

    CompletableFuture<Optional<String>> obstacle() {
        return call(() -> Optional.of("The cluster is not ready.").filter(why -> flink.full && flink.deployed));
    }

    @Override
    public CompletableFuture<Offer> submit(JobRef ref, PlannedJob plan, RunOrder order) {
        boolean query = plan.getCompilation().getTraits().getExecution() == Execution.QUERY;
        return watching(ref, () -> {
            Optional<FakeFlink.Job> known = flink.find(ref, node);
            if (known.isEmpty() && flink.full && flink.local) {
                return new Offer.NoRoom("All processes are in use.");
            }
            if (flink.full && flink.deployed) {
                return new Offer.NoRoom("The cluster is not ready.");
            }
            FakeFlink.Job job = known.orElseGet(() -> flink.launch(ref, order, query, node));
            JobReport report = job.report();
            if (query && job.launcher != node) {
                report.setState(JobState.LAUNCHED_ELSEWHERE);
            }
            return new Offer.Taken(report);
        });
    }

    @Override
    public CompletableFuture<JobReport> observe(JobRef ref) {
        return watching(ref, () -> flink.report(ref, node));
    }

    @Override
    public CompletableFuture<Optional<JobFigures>> measure(JobRef ref) {
        return CompletableFuture.completedFuture(Optional.empty());
    }

    @Override
    public CompletableFuture<JobReport> cancel(JobRef ref, int slotsToKeep) {
        return watching(ref, () -> {
            flink.find(ref, node).ifPresent(FakeFlink.Job::cancel);
            return flink.report(ref, node);
        });
    }

    @Override
    public CompletableFuture<SavepointResult> stopWithSavepoint(JobRef ref, int slotsToKeep) {
        return savepoint(ref, FakeFlink.Job::stop);
    }

    @Override
    public CompletableFuture<SavepointResult> takeSavepoint(JobRef ref, SavepointSpec spec) {
        return savepoint(ref, job -> flink.folder.savepoint(ref));
    }

    @Override
    public CompletableFuture<?> release(JobRef ref) {
        return call(() -> watched.remove(ref));
    }

    @Override
    public CompletableFuture<Optional<SavedState>> newestState(JobRef ref) {
        return call(() -> flink.folder.newest(ref));
    }

    @Override
    public CompletableFuture<?> discardCheckpoints(JobRef ref, boolean withNotes) {
        return call(() -> {
            flink.folder.discardCheckpoints(ref);
            return ref;
        });
    }

    @Override
    public CompletableFuture<Optional<String>> discardSavepoint(String path) {
        return call(() -> {
            flink.folder.discard(path);
            return Optional.empty();
        });
    }

    @Override
    public CompletableFuture<Optional<String>> settleTransactions(
            JobRef ref, PlannedJob plan, List<String> earlierStates) {
        return call(() -> {
            world.require(
                    flink.live().stream().allMatch(job -> job.state == JobState.WAITING_FOR_SLOTS),
                    () -> "Transactions aborted under a live job.");
            return Optional.empty();
        });
    }

    /** The holder of a lease learns of a claim when it next renews it. */
    @Override
    public CompletableFuture<Claim> claim(JobRef ref) {
        return call(() -> {
            List<FakeFlink.Job> held = flink.live().stream()
                    .filter(job -> job.ref.equals(ref) && job.launcher != node)
                    .toList();
            held.forEach(job -> world.after(world.between(500, 3000), job::cancel));
            return held.isEmpty() ? Claim.GRANTED : Claim.REFUSED;
        });
    }

    @Override
    public CompletableFuture<Surrender> surrender(JobRef ref) {
        return cancel(ref, 0).thenApply(last -> Surrender.ENDED);
    }

    private CompletableFuture<SavepointResult> savepoint(JobRef ref, Function<FakeFlink.Job, String> write) {
        return node.call(
                world.fault(25) ? world.between(1000, 12_000) : 0,
                flink.unreachable,
                FakeCluster::silence,
                () -> flink.find(ref, node)
                        .filter(job -> job.state == JobState.RUNNING && !world.fault(15))
                        .<SavepointResult>map(job -> new SavepointResult.Written(write.apply(job)))
                        .orElse(new SavepointResult.Failed("The job declined.")));
    }

    private <T> CompletableFuture<T> watching(JobRef ref, Supplier<T> work) {
        watched.add(ref);
        return call(work);
    }

    private <T> CompletableFuture<T> call(Supplier<T> work) {
        return node.call(0, flink.unreachable, FakeCluster::silence, work);
    }

    private static RuntimeException silence() {
        return new UnreachableException("The cluster does not answer.", null);
    }
}
