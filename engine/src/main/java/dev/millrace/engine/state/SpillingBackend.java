package dev.millrace.engine.state;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.state.AbstractStateBackend;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackend.KeyedStateBackendParameters;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.config.ExecutionConfigOptions;

/** Keeps keyed state on the heap while it fits, and in RocksDB from then on. Its checkpoints are those of the two. */
public final class SpillingBackend implements StateBackend {
    private static final long serialVersionUID = 1L;

    private static final ConfigOption<Boolean> LEFT_OUT =
            ConfigOptions.key("millrace.state-stays").booleanType().defaultValue(false);

    private final HashMapStateBackend heap;
    private final Configuration configuration;

    /** Each TaskManager makes its own backend, so none is ever serialized. */
    private final transient HeapRoom room;

    /** Flink finds it by its name. */
    public static final class Factory implements StateBackendFactory<SpillingBackend> {
        @Override
        public SpillingBackend createFromConfig(ReadableConfig configuration, ClassLoader jars) {
            return new SpillingBackend(configuration, jars, HeapRoom.ofThisProcess());
        }
    }

    public SpillingBackend(ReadableConfig configuration, ClassLoader jars, HeapRoom room) {
        this.heap = new HashMapStateBackend().configure(configuration, jars);
        this.configuration = Configuration.fromMap(configuration.toMap());
        this.room = room;
    }

    /** For a job that might give other results on disk. */
    public static void leaveOut(StreamGraph plan) {
        plan.getJobConfiguration().set(LEFT_OUT, true);
    }

    /** Unless the job or its cluster has chosen a backend, or a way to use state that needs one of Flink's own. */
    public static void install(JobGraph job, Configuration cluster) {
        var chosen = new Configuration(cluster);
        chosen.addAll(job.getJobConfiguration());
        if (job.getJobType() == JobType.STREAMING
                && !chosen.get(LEFT_OUT)
                && !chosen.contains(StateBackendOptions.STATE_BACKEND)
                && !chosen.get(StateChangelogOptions.ENABLE_STATE_CHANGE_LOG)
                && !chosen.get(ExecutionConfigOptions.TABLE_EXEC_ASYNC_STATE_ENABLED)) {
            job.getJobConfiguration().set(StateBackendOptions.STATE_BACKEND, Factory.class.getName());
        }
    }

    @Override
    public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(KeyedStateBackendParameters<K> subtask)
            throws Exception {
        if (subtask.getEnv().getMemoryManager().getMemorySize() == 0) {
            return heap.createKeyedStateBackend(subtask); // RocksDB would not start without managed memory.
        }
        ClassLoader jars = subtask.getEnv().getUserCodeClassLoader().asClassLoader();
        return new StateHomes<>(heap, () -> rocksDb(jars), room, subtask).restore(subtask.getStateHandles());
    }

    @Override
    public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters subtask) throws Exception {
        return heap.createOperatorStateBackend(subtask);
    }

    /** Only RocksDB takes it, once it has state. */
    @Override
    public boolean useManagedMemory() {
        return true;
    }

    @Override
    public boolean supportsNoClaimRestoreMode() {
        return true;
    }

    @Override
    public boolean supportsSavepointFormat(SavepointFormatType format) {
        return true;
    }

    private AbstractStateBackend rocksDb(ClassLoader jars) {
        var options = new Configuration()
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                // State that grows is asked for many keys that it does not have.
                .set(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true);
        options.addAll(configuration);
        // Flink saves timers that RocksDB leaves on the heap only if it sees that backend itself.
        options.set(RocksDBOptions.TIMER_SERVICE_FACTORY, EmbeddedRocksDBStateBackend.PriorityQueueStateType.ROCKSDB);
        return new EmbeddedRocksDBStateBackend().configure(options, jars);
    }
}
