package dev.millrace.engine.state;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.FullSnapshotResources;
import org.apache.flink.runtime.state.KeyValueStateIterator;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointSnapshotStrategy;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStreamFactory;
import org.apache.flink.util.FileUtils;

/** State in the one format that every backend reads, in temporary files of a TaskManager. */
final class CanonicalCopies implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final File folder;
    private final CloseableRegistry streams;
    private final List<KeyedStateHandle> handles = new ArrayList<>();

    /** Closing the streams ends a copy that is under way. */
    CanonicalCopies(Environment task, CloseableRegistry streams) {
        this.folder = task.getIOManager().createChannel().getPathFile();
        this.streams = streams;
    }

    /** Whether a copy would be larger than this. It reads no more than that much. */
    static boolean wouldExceed(CheckpointableKeyedStateBackend<?> backend, long bytes) throws Exception {
        FullSnapshotResources<?> snapshot = backend.savepoint().getSnapshotResources();
        try (KeyValueStateIterator entries = snapshot.createKVStateIterator()) {
            long left = bytes;
            for (; left >= 0 && entries.isValid(); entries.next()) {
                left -= 2 * Integer.BYTES + entries.key().length + entries.value().length;
            }
            return left < 0;
        } finally {
            snapshot.release();
        }
    }

    <K> void add(CheckpointableKeyedStateBackend<K> backend) throws Exception {
        Path path = Path.fromLocalFile(folder);
        var files = new FsCheckpointStreamFactory(FileSystem.getLocalFileSystem(), path, path, 0, BUFFER_BYTES);
        FullSnapshotResources<K> snapshot = backend.savepoint().getSnapshotResources();
        try {
            Optional.ofNullable(new SavepointSnapshotStrategy<>(snapshot)
                            .asyncSnapshot(snapshot, 0, 0, files, CheckpointOptions.forCheckpointWithDefaultLocation())
                            .get(streams)
                            .getJobManagerOwnedSnapshot())
                    .ifPresent(handles::add);
        } finally {
            snapshot.release();
        }
    }

    List<KeyedStateHandle> handles() {
        return handles;
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(folder);
    }
}
