package dev.millrace.pools.logs;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.millrace.schemas.peer.LogLine;
import dev.millrace.schemas.statement.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the host of a statement's current run holds of its log, oldest line first. */
public record HeldLog(List<LogLine> lines, Instant completeSince) {
    /** The time before which a statement with these runs may have logged lines that are not among these. */
    public Optional<Instant> lostBefore(List<Run> runs) {
        Run current = runs.get(runs.size() - 1);
        // Each run is read when it is asked for, and the older ones cannot have logged since.
        boolean ranElsewhere = Lists.reverse(runs).stream()
                .takeWhile(run -> run.getEndedAt() == null || !run.getEndedAt().isBefore(completeSince))
                .anyMatch(run -> run.getStartedAt() != null && !run.getHost().equals(current.getHost()));
        Instant since = ranElsewhere ? Comparators.max(completeSince, current.getRequestedAt()) : completeSince;
        return runs.stream()
                .filter(run -> run.getStartedAt() != null)
                .findFirst()
                .filter(first -> first.getRequestedAt().isBefore(since))
                .map(first -> since);
    }
}
