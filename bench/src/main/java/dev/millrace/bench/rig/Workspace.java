package dev.millrace.bench.rig;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The folder of one run's inputs, data folders and logs. It is on the checkout's disk, since /tmp may not fsync. */
public record Workspace(Path root) {
    public static final Path HOME = Path.of(System.getProperty("millrace.home"));

    public static Workspace create() throws IOException {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> Child.killTree(ProcessHandle.current().descendants())));
        return new Workspace(Files.createTempDirectory(HOME.resolve("bench/target"), "run-"));
    }

    public Path newFolder(String purpose) throws IOException {
        return Files.createTempDirectory(root, purpose + "-");
    }

    public void delete() throws IOException {
        MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** Runs the launcher to its end, and drops what it prints. */
    public static void runMillrace(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, HOME.resolve("millrace").toString());
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.waitFor() != 0) {
            throw new IllegalStateException("This failed: millrace " + String.join(" ", arguments));
        }
    }
}
