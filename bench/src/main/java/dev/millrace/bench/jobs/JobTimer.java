package dev.millrace.bench.jobs;

import com.google.common.collect.Maps;
import dev.millrace.bench.rig.Contender;
import dev.millrace.bench.rig.ContenderSession;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs jobs on one contender. The broker holds the clock, so no contender's start-up or way of reporting counts. */
record JobTimer(
        Entrant entrant, Contender contender, ContenderSession session, ObservedBroker broker, JobTables tables) {
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(2);

    record Run(JobPace pace, OutputDigest.Sum output) {}

    /** The pace is true only if nobody else reads from the broker meanwhile. */
    Run run(KafkaJob job, int records) throws Exception {
        String topic = tables.newOutputTopic();
        tables.setUp(entrant, job, records, topic).forEach(session::define);

        return run("INSERT INTO results " + job.kind().query(job.orders()), records, topic);
    }

    /** The topic is deleted afterwards. */
    Run run(String sql, int records, String topic) throws Exception {
        long served = broker.bytesServed();
        CompletableFuture<Void> insert = CompletableFuture.runAsync(
                        () -> session.insert(sql), task -> new Thread(task).start())
                .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS);
        while (broker.bytesServed() == served && !insert.isDone()) {
            Thread.sleep(PROBE_INTERVAL.toMillis());
        }
        Instant firstRead = Instant.now();
        Supplier<Duration> contenderCpu = cpuFromNow(contender.processes());
        Supplier<Duration> brokerCpu = cpuFromNow(List.of(ProcessHandle.current()));
        insert.get();
        var pace = new JobPace(
                records
                        * 1e9
                        / Duration.between(firstRead, broker.lastWrite(topic)).toNanos(),
                contenderCpu.get().toNanos() / 1e3 / records,
                brokerCpu.get().toNanos() / 1e3 / records);

        var output = new OutputDigest();
        broker.readCommitted(topic, output);
        broker.delete(topic);
        return new Run(pace, output.sum());
    }

    private static Supplier<Duration> cpuFromNow(List<ProcessHandle> processes) {
        Map<ProcessHandle, Duration> before = Maps.toMap(
                processes, process -> process.info().totalCpuDuration().orElse(Duration.ZERO));
        return () -> processes.stream()
                .flatMap(process ->
                        process.info().totalCpuDuration().map(now -> now.minus(before.get(process))).stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
