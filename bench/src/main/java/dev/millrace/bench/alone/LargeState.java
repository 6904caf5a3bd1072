package dev.millrace.bench.alone;

import com.google.common.base.Stopwatch;
import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.rig.FunctionJars;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import dev.millrace.client.model.V1StatementMetrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Two inserts whose state outgrows the shared pool's heap, one of them tenfold, beside one whose state stays small. */
public final class LargeState {
    private static final List<String> HEADER =
            List.of("Large state", "Rows", "State, MB", "Kept", "Longest checkpoint, s");
    private static final int HEAP_MEGABYTES = 160;
    private static final int KEYS = 170_000;
    private static final int REVISITED = 10;
    private static final Duration LIMIT = Duration.ofHours(1);

    /** Its 10 kB do not compress. */
    private static final String NOISE = """
            public class Noise extends ScalarFunction {
                public String eval(Integer id) {
                    byte[] bytes = new byte[7500];
                    new java.util.SplittableRandom(id).nextBytes(bytes);
                    return java.util.Base64.getEncoder().encodeToString(bytes);
                }
            }""";

    private final VisitCounter neighbour;
    private final KafkaProducer<String, String> producer;
    private final List<Long> tickNanos = new ArrayList<>();
    private long longestDelayNanos;

    private LargeState(VisitCounter neighbour, KafkaProducer<String, String> producer) {
        this.neighbour = neighbour;
        this.producer = producer;
    }

    public static void measure(Workspace workspace, Effort effort, Measurements report) throws Exception {
        int keys = effort.size(KEYS);
        try (var millrace = new Millrace(workspace)) {
            millrace.startWith("--pool-java-option=-Xmx%dm".formatted(HEAP_MEGABYTES));
            var session = millrace.open(new Workload(
                    Workload.users(workspace, 1), FunctionJars.version(workspace, 0, NOISE), List.of("Noise")));
            String ids = IdsTopic.fill(millrace.bootstrapServers(), keys - 1, false);
            session.execute(ids);
            session.execute(ids.replace(IdsTopic.NAME, "ticks"));
            try (var producer = new KafkaProducer<>(
                            Map.of("bootstrap.servers", millrace.bootstrapServers()),
                            new StringSerializer(),
                            new StringSerializer());
                    var neighbour = new VisitCounter(millrace, session, "neighbour", "ticks", 100, "id / 1000000")) {
                var run = new LargeState(neighbour, producer);
                run.tickUntil(() -> neighbour.readRows() > 0);
                int early = run.tickNanos.size();
                run.tickUntil(() -> neighbour.readRows() >= early);
                run.longestDelayNanos = 0;
                try (var wide = new VisitCounter(millrace, session, "wide", IdsTopic.NAME, keys, "noise(id)");
                        var narrow = new VisitCounter(millrace, session, "narrow", IdsTopic.NAME, keys, "id")) {
                    run.grow(wide, narrow, keys, report);
                }
            }
            ProcessHandle pool = millrace.processes().stream()
                    .filter(process -> process.info().commandLine().orElse("").contains("/pool-"))
                    .findFirst()
                    .orElseThrow();
            long peak = new Usage(pool).peakMegabytes();
            report.note("The pool's heap had %d MB, and its process %d MB at most.".formatted(HEAP_MEGABYTES, peak));
        }
    }

    private void grow(VisitCounter wide, VisitCounter narrow, int keys, Measurements report) {
        double filling = tickUntil(() -> Math.min(wide.readRows(), narrow.readRows()) >= keys);
        wide.setStopped(true);
        double stopping = tickUntil(wide::isStopped);
        wide.setStopped(false);
        for (int id = 0; id < keys / REVISITED; id++) {
            send(IdsTopic.NAME, id * REVISITED);
        }
        double resuming = tickUntil(() -> Math.min(wide.readRows(), narrow.readRows()) >= keys + keys / REVISITED
                && wide.metrics().stateBytes().isPresent());
        int ticks = tickNanos.size();
        tickUntil(() -> neighbour.readRows() >= ticks);
        List.of(wide, narrow, neighbour).forEach(job -> report.row(HEADER, describe(job)));
        report.note(
                ("Reading the backlog took %.0f s, a stop of 'wide' %.0f s, and resuming it and visiting every tenth key %.0f s."
                                + " The neighbour's slowest row took %.1f s.")
                        .formatted(filling, stopping, resuming, longestDelayNanos / 1e9));
        if (wide.runs() != 2 || narrow.runs() != 1 || neighbour.runs() != 1) {
            report.failure("A job with large state, or its neighbour, had to be started again.");
        }
    }

    /** Keeps the neighbour at work, and returns the seconds that have passed. */
    private double tickUntil(BooleanSupplier done) {
        Stopwatch clock = Stopwatch.createStarted();
        while (!done.getAsBoolean()) {
            if (clock.elapsed().compareTo(LIMIT) > 0) {
                throw new IllegalStateException("Rows are missing after " + LIMIT);
            }
            send("ticks", tickNanos.size());
            tickNanos.add(System.nanoTime());
            int answered = (int) neighbour.readRows();
            if (answered < tickNanos.size()) {
                longestDelayNanos = Math.max(longestDelayNanos, System.nanoTime() - tickNanos.get(answered));
            }
        }
        Measurements.progress("a step took " + clock);
        return clock.elapsed().toMillis() / 1000.0;
    }

    private void send(String topic, int id) {
        var unused = producer.send(new ProducerRecord<>(topic, 0, null, "{\"id\":" + id + "}"));
    }

    private static List<String> describe(VisitCounter job) {
        V1StatementMetrics metrics = job.metrics();
        boolean onDisk = metrics.operators().stream()
                .anyMatch(operator -> operator.stateOnDiskSince().isPresent());
        long longestCheckpoint = metrics.history().stream()
                .flatMap(point -> point.checkpointDurationMillis().stream())
                .reduce(0L, Math::max);
        return List.of(
                job.name(),
                "%,d".formatted(job.readRows()),
                "%,d".formatted(metrics.stateBytes().orElse(0L) >> 20),
                onDisk ? "on disk" : "on the heap",
                "%.1f".formatted(longestCheckpoint / 1000.0));
    }
}
