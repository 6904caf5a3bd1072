package dev.millrace.compiler.simulation;

import dev.millrace.compiler.drive.DriverPorts;
import dev.millrace.compiler.drive.Drivers;
import dev.millrace.compiler.drive.StatementLog;
import dev.millrace.compiler.reconcile.Reconciler;
import dev.millrace.compiler.reconcile.StageActions.Ack;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.peer.InstanceAddress;
import dev.millrace.projections.log.FencingTimes;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.command.Problem;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/** One life of one instance: the real drivers, behind ports that lose, delay and stall what passes through them. */
final class SimulatedInstance implements StatementLog {
    private static final long STALL = FencingTimes.SHORTEST.stall().toMillis();

    final int number;
    final Drivers drivers;
    final FakeCluster cluster;
    final NoRows rows = new NoRows();
    boolean crashed;
    /** Not while it hands over. */
    boolean polls = true;

    long stalledUntil;
    long cutOffUntil;
    /** When it last heard from its group, if it does not now. */
    long silentSince = Long.MAX_VALUE;

    OptionalLong term = OptionalLong.empty();

    private final World world;
    private final DecidedLog log;
    private final FakeFlink flink;
    private int folded;

    SimulatedInstance(
            int number,
            World world,
            DecidedLog log,
            FakeFlink flink,
            FakePlanner planner,
            Reconciler.StepFunction step) {
        this.number = number;
        this.world = world;
        this.log = log;
        this.flink = flink;
        this.cluster = new FakeCluster(world, flink, this);
        this.drivers = new Drivers(new DriverPorts(
                new CheckedStep(world, this, step),
                work -> later(0, work),
                this,
                planner.at(this),
                (statement, run) -> cluster.ports(),
                statement -> cluster.obstacle(),
                rows,
                environment -> world.now - STALL < silentSince ? term : OptionalLong.empty(),
                (alarm, delay) -> later(delay.toMillis(), () -> alarm.complete(Ack.DONE)),
                world,
                new InstanceAddress("instance-" + number),
                Duration.ofMinutes(10)));
    }

    /** Never after a crash, and not before a stall has ended. */
    void later(long millis, Runnable action) {
        world.after(millis, () -> {
            if (world.now < stalledUntil) {
                later(stalledUntil - world.now, action);
            } else if (!crashed) {
                action.run();
            }
        });
    }

    /**
     * A request arrives within a second or never, which the fencing times allow for. Its answer may take any time.
     *
     * @param slowness how long the work takes before it has its effect
     */
    <T> CompletableFuture<T> call(int slowness, boolean down, Supplier<RuntimeException> failure, Supplier<T> work) {
        var answer = new CompletableFuture<T>();
        if (down || world.fault(3)) {
            later(world.between(1, 4000), () -> answer.completeExceptionally(failure.get()));
            return answer;
        }
        world.after(slowness + (world.fault(15) ? world.between(20, 1000) : world.between(1, 20)), () -> {
            if (crashed && flink.local) {
                return;
            }
            T result = work.get();
            if (world.fault(3)) {
                later(world.between(1, 4000), () -> answer.completeExceptionally(failure.get()));
            } else {
                later(
                        world.fault(6) ? world.between(500, 12_000) : world.between(1, 20),
                        () -> answer.complete(result));
            }
        });
        return answer;
    }

    boolean isCutOff() {
        return world.now < cutOffUntil;
    }

    void foldUpTo(int position) {
        folded = Math.max(folded, position);
    }

    @Override
    public Sight look(String environment, String uid, long position) {
        return folded < Math.max(position, 1)
                ? new Sight.Behind(Duration.ofMillis(250))
                : new Sight.Seen(log.versions.get(folded - 1), flink.suspended, text -> text);
    }

    @Override
    public CompletableFuture<Boolean> report(String environment, SpecificRecord outcome) {
        return call(0, isCutOff(), SimulatedInstance::logAway, () -> {
            Problem problem = log.decide(outcome);
            world.require(
                    problem == null || problem.getCode() == ErrorCode.STALE,
                    () -> "The decider refused an outcome: " + problem);
            foldUpTo(log.versions.size());
            return problem == null;
        });
    }

    @Override
    public CompletableFuture<Boolean> hasEnded(JobRef job) {
        return call(
                0, isCutOff(), SimulatedInstance::logAway, () -> Lifecycle.hasEnded(log.statement(), job.attempt()));
    }

    @Override
    public Run run(Statement statement, int attempt) {
        return log.statements().runs(statement).get(attempt - 1);
    }

    @Override
    public String toString() {
        return "instance " + number;
    }

    private static RuntimeException logAway() {
        return new Refusal(ErrorCode.UNAVAILABLE, "Kafka does not answer.");
    }
}
