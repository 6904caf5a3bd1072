package dev.millrace.bench.chaos.stage;

import static java.util.Objects.requireNonNull;

import dev.millrace.bench.rig.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program that can be killed, and started again as it was. */
public final class Node {
    private final String name;
    private final List<String> command;
    private final Path log;
    private volatile @Nullable Child child;

    Node(String name, List<String> command, Path folder) {
        this.name = name;
        this.command = List.copyOf(command);
        this.log = folder.resolve(name + ".log");
    }

    /** Sends a signal that Java has no call for, such as STOP or CONT. */
    public static void signal(ProcessHandle process, String signal) throws IOException, InterruptedException {
        if (new ProcessBuilder("kill", "-" + signal, String.valueOf(process.pid()))
                        .start()
                        .waitFor()
                != 0) {
            throw new IllegalStateException("Process %d did not take SIG%s".formatted(process.pid(), signal));
        }
    }

    /** Returns at once. */
    public void start() throws IOException {
        child = Child.start(new ProcessBuilder(command), log);
    }

    /** SIGKILL, to this process alone. */
    public void kill() {
        requireNonNull(child).process().destroyForcibly().onExit().join();
    }

    public ProcessHandle process() {
        return requireNonNull(child).process().toHandle();
    }

    void requireAlive() {
        if (!process().isAlive()) {
            throw new IllegalStateException("%s has ended by itself. See %s".formatted(name, log));
        }
    }

    void killWithChildren() {
        Child last = child;
        if (last != null) {
            last.kill();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
