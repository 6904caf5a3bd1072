package dev.millrace.engine.state;

import dev.millrace.engine.internals.job.MovableState;
import dev.millrace.engine.meter.Figure;
import dev.millrace.engine.meter.TaskMeter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.AbstractStateBackend;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateBackendParametersImpl;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.StateBackend.KeyedStateBackendParameters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two places where the keyed state of one subtask of one operator can be, and the ways into them. */
final class StateHomes<K> {
    private static final Logger LOG = LoggerFactory.getLogger(StateHomes.class);

    /** How Flink's name for an operator's subtask ends. */
    private static final Pattern OPERATOR_ID = Pattern.compile(".*_(\\p{XDigit}{32})_.*");

    /** About what Snappy saves on rows. */
    private static final int COMPRESSION = 4;

    private final AbstractStateBackend heap;
    private final Supplier<AbstractStateBackend> disk;
    private final HeapRoom room;

    /** Without the saved state, which may itself be on the heap. */
    private final KeyedStateBackendParameters<K> subtask;

    StateHomes(
            AbstractStateBackend heap,
            Supplier<AbstractStateBackend> disk,
            HeapRoom room,
            KeyedStateBackendParameters<K> subtask) {
        this.heap = heap;
        this.disk = disk;
        this.room = room;
        this.subtask = new KeyedStateBackendParametersImpl<>(subtask).setStateHandles(List.of());
    }

    CheckpointableKeyedStateBackend<K> restore(Collection<KeyedStateHandle> saved) throws Exception {
        CloseableRegistry streams = subtask.getCancelStreamRegistry();
        if (saved.stream().allMatch(KeyGroupsStateHandle.class::isInstance)) {
            long bytes = saved.stream().mapToLong(this::sizeOf).sum();
            // Large states take turns, also with other jobs', so that each sees what the others have taken.
            synchronized (bytes > room.sliceBytes() ? ManagementFactory.getMemoryMXBean() : this) {
                if (room.admits(bytes)) {
                    var state = new MovableState<>(open(heap, subtask.getKeyGroupRange(), saved, streams));
                    state.watchWith(new GrowthWatch(
                            room, subtask.getEnv().getMainMailboxExecutor(), () -> moveIfOutgrown(state)));
                    return state;
                }
            }
        }
        if (saved.stream().allMatch(SavepointKeyedStateHandle.class::isInstance)
                || saved.stream().noneMatch(KeyGroupsStateHandle.class::isInstance)) {
            return openOnDisk(saved, streams);
        }
        // RocksDB cannot read the heap's checkpoints, which a rescale can also mix with its own.
        try (var copies = new CanonicalCopies(subtask.getEnv(), streams)) {
            for (KeyedStateHandle part : saved) {
                copy(part, copies, streams);
            }
            return openOnDisk(copies.handles(), streams);
        }
    }

    private void moveIfOutgrown(MovableState<K> state) throws Exception {
        if (room.isOutgrownBy(bytes -> Failable.call(() -> CanonicalCopies.wouldExceed(state, bytes)))) {
            try (var copies = new CanonicalCopies(subtask.getEnv(), state.streams())) {
                copies.add(state);
                state.moveTo(() -> openOnDisk(copies.handles(), state.streams()));
            }
        }
    }

    /** A checkpoint of the heap passes through the heap, a few key groups at a time. */
    private void copy(KeyedStateHandle part, CanonicalCopies copies, CloseableRegistry streams) throws Exception {
        boolean ofHeap = part instanceof KeyGroupsStateHandle;
        KeyGroupRange all = part.getKeyGroupRange().getIntersection(subtask.getKeyGroupRange());
        long slices = ofHeap ? 1 + sizeOf(part) / room.sliceBytes() : 1;
        int step = (int) Math.max(1, all.getNumberOfKeyGroups() / slices);
        for (int first = all.getStartKeyGroup(); first <= all.getEndKeyGroup(); first += step) {
            var groups = new KeyGroupRange(first, Math.min(first + step - 1, all.getEndKeyGroup()));
            AbstractKeyedStateBackend<K> slice = open(ofHeap ? heap : disk.get(), groups, List.of(part), streams);
            try {
                copies.add(slice);
            } finally {
                slice.dispose();
            }
        }
    }

    private long sizeOf(KeyedStateHandle saved) {
        return saved.getStateSize()
                * (subtask.getEnv().getExecutionConfig().isUseSnapshotCompression() ? COMPRESSION : 1);
    }

    private AbstractKeyedStateBackend<K> openOnDisk(Collection<KeyedStateHandle> saved, CloseableRegistry streams)
            throws IOException {
        LOG.warn(
                "{} of job '{}' keeps its state on disk, in RocksDB, because it has outgrown the heap",
                subtask.getEnv().getTaskInfo().getTaskNameWithSubtasks(),
                subtask.getEnv().getJobInfo().getJobName());
        long now = System.currentTimeMillis();
        String operator = OPERATOR_ID.matcher(subtask.getOperatorIdentifier()).replaceFirst("$1");
        TaskMeter.current().add(readings -> readings.add(Figure.STATE_ON_DISK_SINCE_MILLIS, now, operator));
        return open(disk.get(), subtask.getKeyGroupRange(), saved, streams);
    }

    private AbstractKeyedStateBackend<K> open(
            AbstractStateBackend home,
            KeyGroupRange groups,
            Collection<KeyedStateHandle> saved,
            CloseableRegistry streams)
            throws IOException {
        return home.createKeyedStateBackend(new KeyedStateBackendParametersImpl<>(
                subtask.getEnv(),
                subtask.getJobID(),
                subtask.getOperatorIdentifier(),
                // A savepoint of the heap may still be using its own, on another thread.
                subtask.getKeySerializer().duplicate(),
                subtask.getNumberOfKeyGroups(),
                groups,
                subtask.getKvStateRegistry(),
                subtask.getTtlTimeProvider(),
                subtask.getMetricGroup(),
                subtask.getCustomInitializationMetrics(),
                saved,
                streams,
                subtask.getManagedMemoryFraction()));
    }
}
