package dev.millrace.engine.internals.job;

import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.heap.AbstractHeapState;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.runtime.state.internal.InternalMapState;
import org.apache.flink.runtime.state.internal.InternalValueState;
import org.apache.flink.table.data.RowData;

/** Stand-ins for the two kinds of state that operators use for each row. A proxy would double the time of each use. */
final class DirectStates {
    private DirectStates() {}

    private abstract static class AnyState<K, N, V> implements InternalKvState<K, N, V> {
        final Redirected<K> redirected;

        AnyState(Redirected<K> redirected) {
            this.redirected = redirected;
        }

        @SuppressWarnings("unchecked")
        private InternalKvState<K, N, V> state() {
            return (InternalKvState<K, N, V>) redirected.target();
        }

        @Override
        public void setCurrentNamespace(N namespace) {
            redirected.useNamespace(namespace);
        }

        @Override
        public void clear() {
            state().clear();
        }

        @Override
        public TypeSerializer<K> getKeySerializer() {
            return state().getKeySerializer();
        }

        @Override
        public TypeSerializer<N> getNamespaceSerializer() {
            return state().getNamespaceSerializer();
        }

        @Override
        public TypeSerializer<V> getValueSerializer() {
            return state().getValueSerializer();
        }

        @Override
        public byte[] getSerializedValue(
                byte[] key, TypeSerializer<K> keys, TypeSerializer<N> namespaces, TypeSerializer<V> values)
                throws Exception {
            return state().getSerializedValue(key, keys, namespaces, values);
        }

        @Override
        public StateIncrementalVisitor<K, N, V> getStateIncrementalVisitor(int records) {
            return state().getStateIncrementalVisitor(records);
        }
    }

    static final class OfValue<K, N, V> extends AnyState<K, N, V> implements InternalValueState<K, N, V> {
        OfValue(Redirected<K> redirected) {
            super(redirected);
        }

        @SuppressWarnings("unchecked")
        private ValueState<V> state() {
            return (ValueState<V>) redirected.target();
        }

        @Override
        public V value() throws IOException {
            return state().value();
        }

        @Override
        public void update(V value) throws IOException {
            state().update(value);
        }
    }

    /** On the heap, its rows are {@link PackedRows}. */
    static final class OfJoin<K, N, V> extends OfMap<K, N, RowData, V> {
        OfJoin(Redirected<K> redirected) {
            super(redirected);
        }

        @Override
        @SuppressWarnings({"unchecked", "ReferenceEquality", "PatternMatchingInstanceof"}) // Java 11 has no patterns.
        public void put(RowData row, V value) throws Exception {
            if (!(redirected.target() instanceof AbstractHeapState)) {
                super.put(row, value);
                return;
            }
            var table = ((AbstractHeapState<K, N, Map<RowData, V>>) redirected.target()).getStateTable();
            var namespace = (N) redirected.namespace();
            Map<RowData, V> before = table.get(namespace);
            Map<RowData, V> after = PackedRows.with(before, row, value);
            if (after != before) {
                table.put(namespace, after);
            }
        }
    }

    static class OfMap<K, N, U, V> extends AnyState<K, N, Map<U, V>> implements InternalMapState<K, N, U, V> {
        OfMap(Redirected<K> redirected) {
            super(redirected);
        }

        @SuppressWarnings("unchecked")
        private MapState<U, V> state() {
            return (MapState<U, V>) redirected.target();
        }

        @Override
        public V get(U key) throws Exception {
            return state().get(key);
        }

        @Override
        public void put(U key, V value) throws Exception {
            state().put(key, value);
        }

        @Override
        public void putAll(Map<U, V> entries) throws Exception {
            state().putAll(entries);
        }

        @Override
        public void remove(U key) throws Exception {
            state().remove(key);
        }

        @Override
        public boolean contains(U key) throws Exception {
            return state().contains(key);
        }

        @Override
        public Iterable<Map.Entry<U, V>> entries() throws Exception {
            return state().entries();
        }

        @Override
        public Iterable<U> keys() throws Exception {
            return state().keys();
        }

        @Override
        public Iterable<V> values() throws Exception {
            return state().values();
        }

        @Override
        public Iterator<Map.Entry<U, V>> iterator() throws Exception {
            return state().iterator();
        }

        @Override
        public boolean isEmpty() throws Exception {
            return state().isEmpty();
        }
    }
}
