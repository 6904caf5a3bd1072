package dev.millrace.compiler;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.calls.Loops;
import dev.millrace.calls.Threads;
import dev.millrace.compiler.compile.RunPlans;
import dev.millrace.compiler.drive.DriverPorts;
import dev.millrace.compiler.drive.Drivers;
import dev.millrace.compiler.reconcile.Reconciler;
import dev.millrace.compiler.reconcile.StageActions.Ack;
import dev.millrace.compiler.schedule.ScheduleTimer;
import dev.millrace.compiler.topic.TopicLookups;
import dev.millrace.compiler.topic.TopicWatch;
import dev.millrace.pools.cluster.Cluster;
import dev.millrace.pools.cluster.JobRef;
import dev.millrace.pools.figures.SampledRun;
import dev.millrace.projections.LogState;
import dev.millrace.projections.log.Log;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.MalformedRecordException;
import dev.millrace.schemas.Wire;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.request.SubmitStatement;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns statement events into jobs. Kafka's group assignment says which environments are this instance's. It keeps no
 * offsets: on taking over a partition it reconciles every statement there that needs work, and from then on each event
 * wakes its statement. So old events never start a job.
 */
public final class CompilerConsumer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CompilerConsumer.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration LONGEST_PURGE_INTERVAL = Duration.ofHours(1);

    private final CompilerParts parts;
    private final Log log;
    private final LogState state;
    private final ProjectedLog statements;
    private final Placement placement;
    private final RunPlans plans;
    private final ExecutorService steps =
            Threads.atMost(Integer.getInteger("millrace.reconcile-workers", 16), "reconcile");
    private final Drivers drivers;
    private final PlanningAhead ahead;
    private final TopicWatch topicWatch;
    private final Consumer<String, byte[]> consumer;
    private final Thread thread = new Thread(this::consume, "compiler");
    private final ScheduledExecutorService housekeeping =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("housekeeping"));
    private final ScheduledExecutorService schedules =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("schedules"));
    private final Heartbeats heartbeats;
    private final Ownership ownership;
    private final CompletableFuture<Void> running = new CompletableFuture<>();

    public CompilerConsumer(CompilerParts parts) {
        this.parts = parts;
        this.log = parts.log();
        this.state = parts.projections().state();
        this.consumer = log.consumer("compiler", Map.of());
        this.heartbeats = new Heartbeats(Heartbeats.countOf(consumer), Ticker.systemTicker());
        this.ownership = new Ownership(log::partitionOf, heartbeats, Ticker.systemTicker(), this::retire);
        this.statements = new ProjectedLog(
                parts.projections(), parts.commands(), parts.admission().secrets());
        this.placement = new Placement(
                state, parts.admission().secrets(), parts.kubernetes().isPresent());
        var topics = new TopicLookups(parts.topics());
        this.topicWatch = new TopicWatch(parts.topics(), parts.commands(), ownership::owns);
        this.plans = new RunPlans(topics, parts.compiler(), parts.commands(), parts.admission());
        this.ahead = new PlanningAhead(topics, parts.compiler());
        this.drivers = new Drivers(new DriverPorts(
                Reconciler::next,
                steps,
                statements,
                placement.placing(plans),
                this::clusterOf,
                this::obstacleToMoving,
                parts.results(),
                ownership::termOf,
                CompilerConsumer::completeAfter,
                InstantSource.system(),
                parts.self(),
                parts.unreadQueryLimit()));
    }

    public void start() {
        parts.pools().onChange(job -> drivers.wakeIfKnown(job.statementUid()));
        parts.commands().onAdmitted(this::planAhead);
        if (parts.self().hasPeers()) {
            parts.pools().localInserts().yieldToSuccessors(heartbeats::silence);
        }
        parts.kubernetes()
                .ifPresent(kubernetes ->
                        parts.pools().useKubernetes(kubernetes, new LoggedNeeds(state, placement, this::mayActOn)));
        thread.start();
        topicWatch.start();
        startSchedules();
        long interval =
                Comparators.min(parts.retention(), LONGEST_PURGE_INTERVAL).toMillis();
        var unused = housekeeping.scheduleWithFixedDelay(
                Loops.surviving("Purging old statements", this::purge), interval / 10, interval, TimeUnit.MILLISECONDS);
    }

    /** Completes when it has first been given its partitions, and the projections have caught up with them. */
    public CompletableFuture<Void> running() {
        return running;
    }

    @Override
    public void close() {
        housekeeping.shutdownNow();
        schedules.shutdownNow();
        topicWatch.close();
        parts.pools().leaveKubernetes();
        ahead.close();
        drivers.close();
        steps.shutdownNow();
        plans.close();
        statements.close();
        consumer.wakeup();
        Uninterruptibles.joinUninterruptibly(thread);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void startSchedules() {
        var timer = new ScheduleTimer(
                state,
                environment -> ownership.owns(environment)
                        && parts.projections().knownStaleness().isEmpty(),
                (environment, command) -> parts.commands().report(environment, command, List.of()));
        long interval = ScheduleTimer.INTERVAL.toMillis();
        var unused = schedules.scheduleWithFixedDelay(
                Loops.surviving("Keeping savepoint schedules", () -> timer.tick(Instant.now())),
                interval,
                interval,
                TimeUnit.MILLISECONDS);
    }

    private void consume() {
        consumer.subscribe(List.of(log.topics().statementEvents()), ownership);
        while (true) {
            try {
                // A rebalance does not end a poll, so polls stay short while one is awaited.
                consumer.poll(ownership.isSettled() ? POLL : Duration.ofMillis(20))
                        .forEach(this::wake);
                ownership.polled();
                takeOver();
                if (ownership.isSettled()) {
                    running.complete(null);
                }
            } catch (WakeupException closing) {
                return;
            } catch (RuntimeException | Error e) {
                LOG.warn("Reading statement events failed and will be tried again", e);
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
        }
    }

    private void wake(ConsumerRecord<String, byte[]> record) {
        StatementEvent event;
        try {
            event = Wire.STATEMENT_EVENT.decode(record.value());
        } catch (MalformedRecordException tombstoneOrBad) {
            return; // The projections deal with both.
        }
        drivers.wake(event.getEnvironment(), event.getUid(), event.getPosition());
    }

    private void takeOver() {
        List<Integer> partitions = ownership.awaitingTakeover();
        if (partitions.isEmpty()) {
            return;
        }
        // Fixes where reading starts before the state is read, so that no event falls between the two.
        consumer.assignment().forEach(consumer::position);
        if (parts.projections().awaitCaughtUp(partitions, POLL)) {
            state.environmentNames().stream()
                    .filter(environment -> partitions.contains(log.partitionOf(environment)))
                    .flatMap(environment -> state.statements(environment).unsettled().stream())
                    .filter(Lifecycle::needsWork)
                    .forEach(statement -> drivers.wake(statement.getEnvironment(), Lifecycle.uid(statement), 0));
            ownership.tookOver(partitions);
            drivers.wakeAll();
            housekeeping.execute(() -> MissedDeletions.wake(
                    state, drivers, environment -> partitions.contains(log.partitionOf(environment))));
        }
    }

    private CompletableFuture<Void> retire(Predicate<String> environments, Duration limit) {
        return drivers.retire(environments)
                .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
                .thenRunAsync(
                        () -> {
                            // At shutdown the pools end in their turn, and one killed before would be started again.
                            if (!housekeeping.isShutdown()) {
                                parts.sampler().leave(environments);
                                parts.pools().localInserts().killThoseOf(environments);
                            }
                        },
                        work -> new Thread(work, "hand-over").start());
    }

    private boolean mayActOn(String environment) {
        return ownership.owns(environment)
                && state.halt(environment).isEmpty()
                && parts.projections().knownStaleness().isEmpty();
    }

    private Cluster clusterOf(Statement statement, Run run) {
        return parts.sampler()
                .following(
                        new SampledRun(JobRef.of(statement, run), run.getOrder().getCatalogRevision()),
                        new CalledVersions(state.history(statement.getEnvironment()), run),
                        parts.pools().clusterFor(placement.poolOf(statement, run)));
    }

    private CompletableFuture<Optional<String>> obstacleToMoving(Statement statement) {
        return placement
                .destinationOf(statement)
                .map(parts.pools()::obstacleAt)
                .orElse(CompletableFuture.completedFuture(Optional.empty()));
    }

    private static void completeAfter(CompletableFuture<Ack> future, Duration delay) {
        var unused = future.completeOnTimeout(Ack.DONE, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void planAhead(AdmittedCommand command) {
        if (command.getAction() instanceof SubmitStatement && ownership.owns(command.getEnvironment())) {
            ahead.consider(command);
        }
    }

    private void purge() {
        var purger = new StatementPurger(state, parts.commands());
        state.environmentNames().stream()
                .filter(ownership::owns)
                .forEach(environment -> purger.purge(environment, Instant.now().minus(parts.retention())));
    }
}
