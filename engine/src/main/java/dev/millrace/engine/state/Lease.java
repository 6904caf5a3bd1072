package dev.millrace.engine.state;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * Two empty files in an attempt's state folder, through which instances that cannot reach each other agree on who runs
 * its job. Only the store's own clock is read.
 */
public final class Lease {
    private final Path renewed;
    private final Path claimed;

    Lease(Path folder) {
        this.renewed = new Path(folder, "lease-renewed");
        this.claimed = new Path(folder, "lease-claimed");
    }

    /** Returns whether the job may run on. If not, its holder ends it and then calls {@link #end}. */
    public boolean renew() throws IOException {
        touch(renewed);
        return !files().exists(claimed);
    }

    /** Asks a holder to end the job. Returns whether there is none, or it has been silent for longer than the term. */
    public boolean claim(Duration term) throws IOException {
        if (!files().exists(renewed)) {
            return true;
        }
        touch(claimed);
        if (files().exists(renewed) && modified(claimed) - modified(renewed) <= term.toMillis()) {
            return false;
        }
        end();
        return true;
    }

    public void end() throws IOException {
        files().delete(renewed, false);
        files().delete(claimed, false);
    }

    private void touch(Path file) throws IOException {
        files().create(file, FileSystem.WriteMode.OVERWRITE).close();
    }

    private long modified(Path file) throws IOException {
        return files().getFileStatus(file).getModificationTime();
    }

    private FileSystem files() throws IOException {
        return renewed.getFileSystem();
    }
}
