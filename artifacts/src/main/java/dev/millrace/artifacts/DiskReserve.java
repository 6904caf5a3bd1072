package dev.millrace.artifacts;

import static dev.millrace.schemas.command.ErrorCode.NO_SPACE;

import dev.millrace.schemas.Refusal;
import java.io.File;
import java.nio.file.Path;

/** Space that new work must leave free on a folder's disk, so that the broker and running jobs can go on writing. */
public record DiskReserve(Path folder, long bytes) {
    public void require() {
        File disk = folder.toFile();
        long free = disk.getUsableSpace();
        // A folder that is gone has no space either, but for another reason.
        if (free <= bytes && disk.exists()) {
            throw new Refusal(
                    NO_SPACE,
                    "The disk of %s is nearly full: %d MB are free, and Millrace keeps %d MB in reserve. Nothing was changed. Free some space and try again."
                            .formatted(folder, free >> 20, bytes >> 20));
        }
    }
}
