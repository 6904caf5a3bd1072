package dev.millrace.compiler.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.millrace.compiler.process.ChildProcess.Launch;
import dev.millrace.schemas.planner.ArchiveClasses;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Class-data sharing for one kind of child: an archive of the classes that it loads while warming up, already parsed
 * and verified. It lies beside the engine's JARs, where every server of the installation finds it. A child without one
 * only starts more slowly.
 */
public final class ClassArchive implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);

    /** Leaves the cores to start-up and the first statements. */
    private static final Duration DELAY = Duration.ofSeconds(30);

    private static final Duration STEP_LIMIT = Duration.ofMinutes(5);
    private static final Path NICE = Path.of("/usr/bin/nice");

    private final Thread maker;

    private ClassArchive(Thread maker) {
        this.maker = maker;
    }

    /** Unless the archive exists, makes it in the background, from a child of its own that gets only these calls. */
    public static ClassArchive makeIfMissing(Engine engine, Launch launch, List<SpecificRecord> warmUp) {
        var maker = new Thread(
                () -> {
                    try {
                        Thread.sleep(DELAY.toMillis());
                        make(engine, launch, warmUp);
                    } catch (IOException
                            | InterruptedException
                            | ExecutionException
                            | TimeoutException
                            | RuntimeException e) {
                        LOG.debug("No class archive was made for {}", launch.name(), e);
                    }
                },
                launch.name() + "-archive");
        maker.setDaemon(true);
        maker.start();
        return new ClassArchive(maker);
    }

    /** Gives up making it. */
    @Override
    public void close() {
        maker.interrupt();
        Uninterruptibles.joinUninterruptibly(maker);
    }

    static List<String> jvmOptions(Engine engine, Launch launch) throws IOException {
        Path archive = file(engine, launch);
        return Files.exists(archive) ? List.of("-XX:SharedArchiveFile=" + archive) : List.of();
    }

    private static void make(Engine engine, Launch launch, List<SpecificRecord> warmUp)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        Path archive = file(engine, launch);
        Path folder = Files.createDirectories(folder(engine));
        try (var lockFile = FileChannel.open(folder.resolve(launch.mainClass() + ".lock"), CREATE, WRITE);
                FileLock lock = lockFile.tryLock()) {
            if (lock == null || Files.exists(archive)) {
                return;
            }
            try (DirectoryStream<Path> stale = Files.newDirectoryStream(folder, launch.mainClass() + "-*")) {
                for (Path file : stale) {
                    Files.delete(file);
                }
            }
            Path partial = Path.of(archive + ".partial");
            record(engine, launch, warmUp, partial);
            // The JVM maps an archive without checking it, so it must never see one that a power cut left half written.
            try (var written = FileChannel.open(partial)) {
                written.force(true);
            }
            Files.move(partial, archive, ATOMIC_MOVE);
        }
    }

    private static void record(Engine engine, Launch launch, List<SpecificRecord> warmUp, Path target)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        List<String> java =
                new ArrayList<>(Files.isExecutable(NICE) ? List.of(NICE.toString(), "-n", "19") : List.of());
        java.addAll(List.of(ChildProcess.JAVA, "-XX:+RecordDynamicDumpInfo", "-Xlog:cds*=off"));
        List<SpecificRecord> calls = new ArrayList<>(warmUp);
        calls.add(new ArchiveClasses(target.toString()));
        // What this child has to tell is of no use, and any record serves as an acknowledgement.
        try (var child = ChildProcess.start(java, engine, launch, call -> call, Runnable::run)) {
            for (SpecificRecord call : calls) {
                child.channel().call(call).get(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS);
            }
        }
    }

    /** Named after all that the JVM compares before it accepts an archive. */
    private static Path file(Engine engine, Launch launch) throws IOException {
        Hasher key = Hashing.murmur3_128().newHasher().putString(ChildProcess.JAVA + Runtime.version(), UTF_8);
        for (Path jar : ChildProcess.classPath(engine)) {
            key.putString(jar.toString(), UTF_8)
                    .putLong(Files.size(jar))
                    .putLong(Files.getLastModifiedTime(jar).toMillis());
        }
        return folder(engine).resolve(launch.mainClass() + "-" + key.hash() + ".jsa");
    }

    private static Path folder(Engine engine) {
        return engine.libraries().toAbsolutePath().resolveSibling("class-archives");
    }
}
