package dev.millrace.engine.state;

import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The state of one attempt of one statement. Each kind has its own place, so that none is taken for another. */
public final class StateFolder {
    private static final String METADATA = "_metadata";
    private static final String STOP = "stop";
    private static final int MOST_LOOKS = 5;

    private final Path folder;

    public StateFolder(String root, String statementUid, int attempt) {
        this(new Path(root, statementUid + "/" + attempt));
    }

    StateFolder(Path folder) {
        this.folder = folder;
    }

    public static boolean isStopSavepoint(String path) {
        return new Path(path).getParent().getName().equals(STOP);
    }

    public Path checkpoints() {
        return new Path(folder, "checkpoints");
    }

    public Path stopSavepoints() {
        return new Path(folder, STOP);
    }

    /** Savepoints on request commit nothing to sinks, so a job that recovered from one could write rows twice. */
    public Path userSavepoints() {
        return new Path(folder, "savepoints");
    }

    /** The newest checkpoint or stop savepoint that is complete, which Flink shows by writing its metadata. */
    public Optional<String> newest() throws IOException {
        for (int looks = 1; ; looks++) {
            try {
                return newestAtOneLook();
            } catch (FileNotFoundException subsumed) {
                // Flink deletes a checkpoint that a newer one replaces, even just after its job has ended.
                if (looks == MOST_LOOKS) {
                    throw subsumed;
                }
            }
        }
    }

    private Optional<String> newestAtOneLook() throws IOException {
        List<Path> candidates = children(stopSavepoints());
        for (Path job : children(checkpoints())) {
            candidates.addAll(children(job));
        }
        Optional<String> newest = Optional.empty();
        long newestId = -1;
        for (Path candidate : candidates) {
            long id = checkpointId(new Path(candidate, METADATA));
            if (id > newestId) {
                newest = Optional.of(candidate.toString());
                newestId = id;
            }
        }
        return newest;
    }

    /** Shared by all attempts of the statement. */
    public StatementNotes notes() {
        return new StatementNotes(new Path(folder.getParent(), "notes"));
    }

    public Lease lease() {
        return new Lease(folder);
    }

    /** For an attempt whose end is on record, so its markers go too. */
    public void discardCheckpoints() throws IOException {
        files().delete(checkpoints(), true);
        files().delete(finishMarks(), true);
        lease().end();
        deleteIfEmpty();
    }

    /** Notes that one of a job's sinks has committed all of its rows. The job has finished when each of them has. */
    void markFinished(int sink, int sinks) throws IOException {
        touch(new Path(finishMarks(), "sink-" + sink));
        if (children(finishMarks()).size() == sinks) {
            touch(finishedMarker());
        }
    }

    public boolean isMarkedFinished() throws IOException {
        return files().exists(finishedMarker());
    }

    Path path() {
        return folder;
    }

    private Path finishMarks() {
        return new Path(folder, "finished");
    }

    private Path finishedMarker() {
        return new Path(finishMarks(), "job");
    }

    private void touch(Path file) throws IOException {
        try (FSDataOutputStream empty = files().create(file, FileSystem.WriteMode.OVERWRITE)) {
            empty.sync();
        }
    }

    private void deleteIfEmpty() throws IOException {
        for (Path path : List.of(folder, folder.getParent())) {
            if (files().exists(path) && children(path).isEmpty()) {
                files().delete(path, false);
            }
        }
    }

    /** The id follows a magic number and a version. Negative if there is no such file. */
    private long checkpointId(Path metadata) throws IOException {
        if (!files().exists(metadata)) {
            return -1;
        }
        try (var in = new DataInputStream(files().open(metadata))) {
            in.readLong();
            return in.readLong();
        }
    }

    static List<Path> children(Path parent) throws IOException {
        FileSystem files = parent.getFileSystem();
        List<Path> children = new ArrayList<>();
        if (files.exists(parent)) {
            for (FileStatus child : files.listStatus(parent)) {
                children.add(child.getPath());
            }
        }
        return children;
    }

    private FileSystem files() throws IOException {
        return folder.getFileSystem();
    }
}
