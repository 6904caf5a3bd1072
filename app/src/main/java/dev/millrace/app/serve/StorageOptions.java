package dev.millrace.app.serve;

import dev.millrace.app.CommandFailure;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.artifacts.FolderBlobStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the things are kept that instances share besides the log. */
public final class StorageOptions {
    @Option(
            names = "--blob-store",
            paramLabel = "LOCATION",
            description = "The folder for artifacts' bytes. Default: blobs in the data folder.")
    @Nullable
    String blobStore;

    @Option(
            names = "--job-state-dir",
            paramLabel = "LOCATION",
            description =
                    "The folder for local pools' checkpoints and savepoints. Default: job-state in the data folder.")
    @Nullable
    Path jobState;

    @Option(
            names = "--secret-key-file",
            paramLabel = "FILE",
            description = "The key that seals secrets in the log. Default: secret.key in the data folder.")
    @Nullable
    Path secretKeyFile;

    BlobStore openBlobs(DataFolder data) throws IOException {
        Path folder = blobStore == null ? data.blobs() : Path.of(blobStore);
        try {
            return new FolderBlobStore(folder, data.instanceId());
        } catch (UncheckedIOException e) {
            throw new CommandFailure(
                    "Cannot use %s as the blob store: %s. Check --blob-store.".formatted(folder, e.getCause()), e);
        }
    }

    Path jobState(DataFolder data) {
        return Objects.requireNonNullElse(jobState, data.jobState());
    }

    Path secretKey(DataFolder data) {
        return Objects.requireNonNullElse(secretKeyFile, data.secretKey());
    }
}
