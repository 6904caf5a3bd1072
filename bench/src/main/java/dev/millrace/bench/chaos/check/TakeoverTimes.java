package dev.millrace.bench.chaos.check;

import com.google.common.collect.Comparators;
import dev.millrace.bench.chaos.check.Evidence.FlinkJob;
import dev.millrace.bench.chaos.check.Evidence.Takeover;
import dev.millrace.bench.chaos.check.Evidence.Trace;
import dev.millrace.schemas.event.RunHosted;
import dev.millrace.schemas.event.StatementEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * How long after a fault the other instance did each part of the owner's work. Empty where it never did.
 *
 * @param adopted until it recorded that it drives the session insert, whose job Flink shows to have run throughout
 * @param resumed until the local insert's next job wrote a row
 */
public record TakeoverTimes(Duration compiled, Optional<Duration> adopted, Optional<Duration> resumed) {
    public static TakeoverTimes of(Takeover takeover, Evidence evidence, LogCopy log) {
        Optional<Instant> adopted = log.eventsOf(takeover.sessionInsert())
                .filter(event -> event.getChange() instanceof RunHosted hosted
                        && hosted.getHost().equals(takeover.host()))
                .map(StatementEvent::getTimestamp)
                .filter(takeover.at()::isBefore)
                .findFirst()
                .filter(time -> jobOf(takeover, evidence, log)
                        .filter(job -> job.end().isAfter(time))
                        .isPresent());
        Optional<Instant> resumed = evidence.traces.stream()
                .filter(trace -> trace.insert().equals(takeover.localInsert()))
                .map(Trace::start)
                .filter(takeover.at()::isBefore)
                .min(Comparator.naturalOrder());
        return new TakeoverTimes(
                Duration.between(takeover.at(), takeover.compiled()),
                adopted.map(time -> Duration.between(takeover.at(), time)),
                resumed.map(time -> Duration.between(takeover.at(), time)));
    }

    /** Until it both compiled and drove the adopted job. */
    Duration whole() {
        return Comparators.max(compiled, adopted.orElse(compiled));
    }

    private static Optional<FlinkJob> jobOf(Takeover takeover, Evidence evidence, LogCopy log) {
        Map<String, String> names = log.names();
        return evidence.flinkJobs.stream()
                .filter(job -> takeover.sessionInsert().equals(names.get(job.statementUid())))
                .filter(job -> job.start().isBefore(takeover.at()))
                .max(Comparator.comparing(FlinkJob::start));
    }
}
