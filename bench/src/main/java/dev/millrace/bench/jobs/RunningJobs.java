package dev.millrace.bench.jobs;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.millrace.bench.jobs.JobTimer.Run;
import dev.millrace.bench.measure.Effort;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.rig.Contender;
import dev.millrace.bench.rig.FunctionJars;
import dev.millrace.bench.rig.RegistryProcess;
import dev.millrace.bench.rig.Workload;
import dev.millrace.bench.rig.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** Jobs from Kafka to Kafka, on Millrace and on two stock session clusters. All stay up from the first job to the last. */
public final class RunningJobs {
    /** A warm-up job reads this fraction of the records. */
    private static final int WARM_UP_DIVISOR = 5;

    private static final int FEWEST_WARM_UP_JOBS = 10;

    private final List<JobTimer> timers;
    private final int narrowRecords;
    private final Random order = new Random(1);

    private RunningJobs(List<JobTimer> timers, int narrowRecords) {
        this.timers = timers;
        this.narrowRecords = narrowRecords;
    }

    public static void measure(Workspace workspace, Effort effort, Measurements report, JobChoice choice)
            throws Exception {
        List<KafkaJob> jobs = choice.jobs();
        List<Entrant> entrants = choice.entrants.stream().sorted().toList();
        var workload = new Workload(
                Workload.users(workspace, 1),
                FunctionJars.version(workspace, 0, JobKind.FUNCTIONS.values().toArray(String[]::new)),
                List.copyOf(JobKind.FUNCTIONS.keySet()));
        List<Contender> contenders = new ArrayList<>();
        boolean anyAvro = jobs.stream().anyMatch(job -> job.format() == WireFormat.AVRO);
        try (var registry = anyAvro ? new RegistryProcess(workspace) : null;
                var broker = new ObservedBroker(workspace)) {
            var tables = new JobTables(broker, () -> Objects.requireNonNull(registry));
            List<JobTimer> timers = new ArrayList<>();
            for (Entrant entrant : entrants) {
                Contender contender = entrant.create(workspace);
                contenders.add(contender);
                contender.start();
                timers.add(new JobTimer(entrant, contender, contender.open(workload), broker, tables));
            }
            var running = new RunningJobs(timers, effort.size(choice.records));
            if (!effort.firstWarmLimit().isZero()) {
                running.warmUp(jobs);
            }
            var results = new JobsReport(report, entrants);
            for (KafkaJob job : jobs) {
                try {
                    results.add(job.name(), running.measure(job, choice.rounds));
                } catch (ExecutionException | IllegalStateException e) {
                    report.failure("%s failed: %s".formatted(job.name(), e));
                }
            }
            results.sumUp();
        } finally {
            contenders.forEach(Contender::close);
        }
    }

    /** Every job runs before any is timed, so that the first finds the JIT as far on as the last does. */
    private void warmUp(List<KafkaJob> jobs) throws Exception {
        for (int done = 0; done < Math.max(jobs.size(), FEWEST_WARM_UP_JOBS); done++) {
            KafkaJob job = jobs.get(done % jobs.size());
            Measurements.progress("warming up with " + job.name());
            int records = job.records(narrowRecords / WARM_UP_DIVISOR);
            // One at a time, since the registry fails if it is given one new schema twice at once.
            for (JobTimer timer : timers) {
                timer.run(job, records);
            }
        }
    }

    private Map<Entrant, JobPace> measure(KafkaJob job, int rounds) throws Exception {
        ListMultimap<Entrant, JobPace> paces = ArrayListMultimap.create();
        Map<Entrant, OutputDigest.Sum> outputs = new EnumMap<>(Entrant.class);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(timers, order);
            for (JobTimer timer : timers) {
                Run run = timer.run(job, job.records(narrowRecords));
                Measurements.progress("%s on %s: %s a second, %s microseconds, %s"
                        .formatted(
                                job.name(),
                                timer.entrant().title(),
                                run.pace().describeRate(),
                                run.pace().describeCpu(),
                                run.output()));
                paces.put(timer.entrant(), run.pace());
                outputs.put(timer.entrant(), run.output());
                if (run.output().rows() == 0 || Set.copyOf(outputs.values()).size() > 1) {
                    throw new IllegalStateException("The contenders' outputs differ, or are empty: " + outputs);
                }
            }
        }
        return Maps.toMap(paces.keySet(), entrant -> JobPace.median(paces.get(entrant)));
    }
}
