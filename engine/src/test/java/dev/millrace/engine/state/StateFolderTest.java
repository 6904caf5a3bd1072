package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    @TempDir
    Path temporary;

    private Path root;
    private StateFolder folder;

    @BeforeEach
    void open() {
        root = temporary.resolve("my state");
        folder = new StateFolder("file:" + root, "uid", 1);
    }

    private void complete(String place, long checkpointId) throws IOException {
        Path metadata =
                Files.createDirectories(root.resolve("uid/1").resolve(place)).resolve("_metadata");
        Files.write(metadata, ByteBuffer.allocate(16).putLong(8, checkpointId).array());
    }

    @Test
    void theNewestStateIsNeitherIncompleteNorAUsersSavepoint() throws IOException {
        complete("checkpoints/job/chk-9", 9);
        complete("checkpoints/job/chk-10", 10);
        complete("savepoints/savepoint-a", 11);
        Files.createDirectories(root.resolve("uid/1/checkpoints/job/chk-12"));

        assertThat(folder.newest().orElseThrow()).endsWith("/chk-10");
    }

    @Test
    void checkpointsThatGoWhileTheyAreListedFailNoLook() throws Exception {
        complete("stop/savepoint-a", 100);
        for (int id = 1; id < 100; id++) {
            complete("checkpoints/job/chk-" + id, id);
            Path subsumed = root.resolve("uid/1/checkpoints/job/chk-" + id);
            var deletion = CompletableFuture.runAsync(() -> FileUtils.deleteDirectoryQuietly(subsumed.toFile()));

            do {
                assertThat(folder.newest().orElseThrow()).matches(StateFolder::isStopSavepoint);
            } while (!deletion.isDone());
        }
    }

    @Test
    void discardingCheckpointsKeepsTheStopSavepoint() throws IOException {
        complete("checkpoints/job/chk-1", 1);
        complete("stop/savepoint-a", 2);

        folder.discardCheckpoints();

        assertThat(folder.newest().orElseThrow()).matches(StateFolder::isStopSavepoint);
        assertThat(root.resolve("uid/1/checkpoints")).doesNotExist();
    }

    @Test
    void aJobFinishesWithItsLastSinkAndLeavesNothingOnceItIsUnmarked() throws IOException {
        folder.markFinished(1, 2);
        folder.markFinished(1, 2);
        assertThat(folder.isMarkedFinished()).isFalse();
        folder.markFinished(0, 2);
        assertThat(folder.isMarkedFinished()).isTrue();

        folder.discardCheckpoints();

        assertThat(root).isEmptyDirectory();
    }
}
