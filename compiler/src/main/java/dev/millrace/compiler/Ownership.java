package dev.millrace.compiler;

import dev.millrace.projections.log.Log;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;

/** Which environments' jobs this instance may act on, as Kafka's group assignment has it. */
final class Ownership implements ConsumerRebalanceListener {
    private static final Duration HANDOVER_LIMIT = Duration.ofMinutes(1);

    /** For environments that have their next owner already, who waits only until a lease has run out. */
    private static final Duration LATE_HANDOVER_LIMIT = Duration.ofSeconds(3);

    /** Shorter than the group's session timeout: after a longer pause or silence, the assignment may be out of date. */
    private static final long STALL_NANOS = Duration.ofSeconds(6).toNanos();

    /** Long enough for a few heartbeats, which bring the news if it is. */
    private static final long DOUBT_NANOS = Duration.ofSeconds(3).toNanos();

    private final Log log;
    private final Heartbeats heartbeats;
    private final BiFunction<Predicate<String>, Duration, CompletableFuture<Void>> handOver;
    private final Set<Integer> assigned = ConcurrentHashMap.newKeySet();
    private final Set<Integer> awaitingTakeover = ConcurrentHashMap.newKeySet();
    private volatile long lastPoll = System.nanoTime();
    private volatile long trustedFrom = lastPoll;
    private boolean joined;

    /** {@code handOver} gives up the work of the environments that pass its test, by force after its time limit, and completes when it has. */
    Ownership(
            Log log, Heartbeats heartbeats, BiFunction<Predicate<String>, Duration, CompletableFuture<Void>> handOver) {
        this.log = log;
        this.heartbeats = heartbeats;
        this.handOver = handOver;
    }

    boolean owns(String environment) {
        long now = System.nanoTime();
        int partition = log.partitionOf(environment);
        return now - lastPoll < STALL_NANOS
                && now - heartbeats.confirmedAt() < STALL_NANOS
                && now - trustedFrom >= 0
                && assigned.contains(partition)
                && !awaitingTakeover.contains(partition);
    }

    void polled() {
        long now = System.nanoTime();
        if (joined && now - lastPoll >= STALL_NANOS) {
            trustedFrom = now + DOUBT_NANOS;
        }
        lastPoll = now;
        heartbeats.look();
    }

    /** Assigned partitions whose state this instance has yet to catch up with. */
    List<Integer> awaitingTakeover() {
        return List.copyOf(awaitingTakeover);
    }

    void tookOver(List<Integer> partitions) {
        partitions.forEach(awaitingTakeover::remove);
    }

    boolean isSettled() {
        return joined && awaitingTakeover.isEmpty();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> {
            awaitingTakeover.add(partition.partition());
            assigned.add(partition.partition());
        });
        joined = true;
        heartbeats.joined();
        lastPoll = System.nanoTime();
        var unused = handOver.apply(this::isAnothers, LATE_HANDOVER_LIMIT);
    }

    /** The next owner gets them only once this returns. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        giveUp(partitions);
        handOver.apply(this::isAnothers, HANDOVER_LIMIT).join();
    }

    /** They may come straight back, as after Kafka was down, so their jobs run on until the next assignment. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        heartbeats.expelled();
        giveUp(partitions);
    }

    private void giveUp(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> {
            assigned.remove(partition.partition());
            awaitingTakeover.remove(partition.partition());
        });
    }

    private boolean isAnothers(String environment) {
        return !assigned.contains(log.partitionOf(environment));
    }
}
