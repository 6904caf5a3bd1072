package dev.millrace.engine.internals.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RunnableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.common.state.InternalCheckpointListener;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupedInternalPriorityQueue;
import org.apache.flink.runtime.state.Keyed;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateFunction;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.PriorityComparable;
import org.apache.flink.runtime.state.SavepointResources;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StateSnapshotTransformer.StateSnapshotTransformFactory;
import org.apache.flink.runtime.state.heap.HeapPriorityQueueElement;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/** The keyed state of one subtask of one operator, in a backend that can be exchanged between two rows. */
public final class MovableState<K> implements CheckpointableKeyedStateBackend<K>, InternalCheckpointListener {
    /** Hears of what may have made the state grow, in the middle of the operator's work. */
    public interface Watcher {
        void keySelected();

        void checkpointBegins();
    }

    private final Map<String, Redirected<K>> states = new HashMap<>();
    private final List<Redirected<K>> handedOut = new ArrayList<>();
    private final List<KeySelectionListener<K>> listeners = new ArrayList<>();
    private final CloseableRegistry streams = new CloseableRegistry();
    private volatile @Nullable AbstractKeyedStateBackend<K> backend;
    private @Nullable Watcher watcher;

    public MovableState(AbstractKeyedStateBackend<K> backend) {
        this.backend = backend;
    }

    /** Until the state has moved. */
    public void watchWith(Watcher watcher) {
        this.watcher = watcher;
    }

    /** Closed when the task is cancelled. */
    public CloseableRegistry streams() {
        return streams;
    }

    /**
     * Lets go of the present backend before it asks for the next. The present one is not closed, since a checkpoint may still
     * be reading it, so it must hold nothing but heap.
     */
    public void moveTo(SupplierWithException<AbstractKeyedStateBackend<K>, Exception> successor) throws Exception {
        K key = getCurrentKey();
        watcher = null;
        backend = null;
        handedOut.forEach(Redirected::detach);
        AbstractKeyedStateBackend<K> next = successor.get();
        backend = next;
        for (Redirected<K> part : handedOut) {
            part.attachTo(next);
        }
        if (key != null) {
            next.setCurrentKey(key);
        }
        listeners.forEach(next::registerKeySelectionListener);
    }

    @Override
    public void setCurrentKey(K key) {
        backend().setCurrentKey(key);
        if (watcher != null) {
            watcher.keySelected();
        }
    }

    @Override
    public void setCurrentKeyAndKeyGroup(K key, int group) {
        backend().setCurrentKeyAndKeyGroup(key, group);
    }

    @Override
    public K getCurrentKey() {
        return backend().getCurrentKey();
    }

    @Override
    public TypeSerializer<K> getKeySerializer() {
        return backend().getKeySerializer();
    }

    @Override
    public KeyGroupRange getKeyGroupRange() {
        return backend().getKeyGroupRange();
    }

    @Override
    public String getBackendTypeIdentifier() {
        return backend().getBackendTypeIdentifier();
    }

    @Override
    public <N, S extends State, T> S getOrCreateKeyedState(
            TypeSerializer<N> namespaces, StateDescriptor<S, T> descriptor) throws Exception {
        return state(namespaces, descriptor).standIn();
    }

    @Override
    public <N, S extends State> S getPartitionedState(
            N namespace, TypeSerializer<N> namespaces, StateDescriptor<S, ?> descriptor) throws Exception {
        Redirected<K> state = state(namespaces, descriptor);
        state.useNamespace(namespace);
        return state.standIn();
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <N, V, E, S extends State, I extends S> I createOrUpdateInternalState(
            TypeSerializer<N> namespaces, StateDescriptor<S, V> descriptor, StateSnapshotTransformFactory<E> transforms)
            throws Exception {
        return handOut(
                        descriptor.getName(),
                        owner -> owner.<N, V, E, S, I>createOrUpdateInternalState(namespaces, descriptor, transforms))
                .standIn();
    }

    @Override
    public <T extends HeapPriorityQueueElement & PriorityComparable<? super T> & Keyed<?>>
            KeyGroupedInternalPriorityQueue<T> create(String name, TypeSerializer<T> elements) {
        return Failable.call(() -> handOut(name, owner -> owner.create(name, elements)))
                .standIn();
    }

    @Override
    public <N, S extends State, T> void applyToAllKeys(
            N namespace,
            TypeSerializer<N> namespaces,
            StateDescriptor<S, T> descriptor,
            KeyedStateFunction<K, S> function)
            throws Exception {
        backend().applyToAllKeys(namespace, namespaces, descriptor, function);
    }

    @Override
    public <N> Stream<K> getKeys(String state, N namespace) {
        return backend().getKeys(state, namespace);
    }

    @Override
    public <N> Stream<K> getKeys(List<String> names, N namespace) {
        return backend().getKeys(names, namespace);
    }

    @Override
    public <N> Stream<Tuple2<K, N>> getKeysAndNamespaces(String state) {
        return backend().getKeysAndNamespaces(state);
    }

    @Override
    public void registerKeySelectionListener(KeySelectionListener<K> listener) {
        listeners.add(listener);
        backend().registerKeySelectionListener(listener);
    }

    @Override
    public boolean deregisterKeySelectionListener(KeySelectionListener<K> listener) {
        listeners.remove(listener);
        return backend().deregisterKeySelectionListener(listener);
    }

    @Override
    public RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot(
            long checkpoint, long timestamp, CheckpointStreamFactory target, CheckpointOptions options)
            throws Exception {
        if (watcher != null) {
            watcher.checkpointBegins();
        }
        return backend().snapshot(checkpoint, timestamp, target, options);
    }

    @Override
    public SavepointResources<K> savepoint() throws Exception {
        return backend().savepoint();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        backend().notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) throws Exception {
        backend().notifyCheckpointAborted(checkpoint);
    }

    @Override
    public void notifyCheckpointSubsumed(long checkpoint) throws Exception {
        backend().notifyCheckpointSubsumed(checkpoint);
    }

    /** May come from another thread, during a move. */
    @Override
    public void close() throws IOException {
        IOUtils.close(streams, backend);
    }

    @Override
    public void dispose() {
        watcher = null;
        Optional.ofNullable(backend).ifPresent(AbstractKeyedStateBackend::dispose);
    }

    private <N, S extends State, T> Redirected<K> state(TypeSerializer<N> namespaces, StateDescriptor<S, T> descriptor)
            throws Exception {
        Redirected<K> state = states.get(descriptor.getName());
        if (state == null) {
            state = handOut(descriptor.getName(), owner -> owner.getOrCreateKeyedState(namespaces, descriptor));
            states.put(descriptor.getName(), state);
        }
        return state;
    }

    private Redirected<K> handOut(String name, FunctionWithException<KeyedStateBackend<K>, Object, Exception> opener)
            throws Exception {
        var part = new Redirected<>(backend(), name, opener);
        handedOut.add(part);
        return part;
    }

    private AbstractKeyedStateBackend<K> backend() {
        return requireNonNull(backend, "The state was lost while it moved");
    }
}
