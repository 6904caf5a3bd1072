package dev.millrace.api.metrics;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.millrace.api.http.Resources;
import dev.millrace.client.model.V1CallMetrics;
import dev.millrace.client.model.V1Lag;
import dev.millrace.client.model.V1LastCheckpoint;
import dev.millrace.client.model.V1OperatorMetrics;
import dev.millrace.client.model.V1PartitionMetrics;
import dev.millrace.client.model.V1Phase;
import dev.millrace.client.model.V1RunMark;
import dev.millrace.client.model.V1Skipped;
import dev.millrace.client.model.V1StatementMetrics;
import dev.millrace.client.model.V1StatementPoint;
import dev.millrace.client.model.V1StatementSummary;
import dev.millrace.client.model.V1TableMetrics;
import dev.millrace.client.model.V1Verdict;
import dev.millrace.pools.figures.CallSummation;
import dev.millrace.pools.figures.JobSums;
import dev.millrace.pools.figures.Stretch;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.peer.CallSum;
import dev.millrace.schemas.peer.CheckpointFigures;
import dev.millrace.schemas.peer.JobFigures;
import dev.millrace.schemas.peer.Moment;
import dev.millrace.schemas.peer.OperatorFigures;
import dev.millrace.schemas.peer.PartitionFigures;
import dev.millrace.schemas.peer.TableFigures;
import dev.millrace.schemas.peer.TrackedRun;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the figures of a statement's job. */
final class JobJson {
    private final Statement statement;
    private final List<TrackedRun> runs;
    private final Instant now;
    private final UnaryOperator<String> scrubber;
    private final int attempt;
    private final Optional<TrackedRun> current;
    private final Stretch stretch;
    private final JobFigures job;

    /**
     * @param runs as any instances hold them, so one that has changed hands can come twice
     * @param scrubber for operators' names, which can quote the statement
     */
    JobJson(Statement statement, List<TrackedRun> runs, Instant now, UnaryOperator<String> scrubber) {
        this.statement = statement;
        this.runs = runs;
        this.now = now;
        this.scrubber = scrubber;
        this.attempt = Lifecycle.currentRun(statement).getOrder().getAttempt();
        this.current = runs.stream()
                .filter(run -> run.getAttempt() == attempt)
                .max(Comparator.comparingLong(run -> run.getLatest().getMeasuredAtMillis()));
        this.job = current.map(TrackedRun::getLatest).orElseGet(() -> Stretch.nothingAt(0));
        this.stretch = new Stretch(current.map(TrackedRun::getEarlier).orElse(job), job);
    }

    V1StatementMetrics whole(List<Run> allRuns, Instant since) {
        Optional<CheckpointFigures> checkpoint = Optional.ofNullable(job.getCheckpoint());
        List<OperatorFigures> slowest =
                Bottleneck.of(stretch).map(Bottleneck::operators).orElse(List.of());
        return new V1StatementMetrics()
                .name(statement.getName())
                .phase(V1Phase.of(statement.getPhase()))
                .attempt(attempt)
                .verdict(verdict())
                .measuredAt(current.isEmpty() ? null : Instant.ofEpochMilli(job.getMeasuredAtMillis()))
                .recordsIn(JobSums.recordsIn(job))
                .recordsOut(JobSums.recordsOut(job))
                .recordsInPerSecond(stretch.perSecond(JobSums::recordsIn))
                .recordsOutPerSecond(stretch.perSecond(JobSums::recordsOut))
                .lag(lag())
                .watermarkDelaySeconds(seconds(JobSums.watermarkDelayMillis(job).orElse(null)))
                .lateRowsDropped(JobSums.lateRowsDropped(job))
                .skipped(skipped())
                .stateBytes(checkpoint.map(CheckpointFigures::getStateBytes).orElse(null))
                .checkpoint(checkpoint.map(this::checkpoint).orElse(null))
                .tables(Lists.transform(job.getTables(), this::table))
                .operators(Lists.transform(
                        job.getOperators(), operator -> operator(operator).bottleneck(slowest.contains(operator))))
                .functions(current.stream()
                        .flatMap(run -> CallSummation.of(run).stream())
                        .map(this::function)
                        .toList())
                .history(history())
                .runs(marks(allRuns, since));
    }

    V1StatementSummary summary() {
        List<V1StatementPoint> recent = history();
        return new V1StatementSummary()
                .name(statement.getName())
                .phase(V1Phase.of(statement.getPhase()))
                .verdict(verdict())
                .recordsIn(JobSums.recordsIn(job))
                .recordsOut(JobSums.recordsOut(job))
                .recordsInPerSecond(stretch.perSecond(JobSums::recordsIn))
                .recordsOutPerSecond(stretch.perSecond(JobSums::recordsOut))
                .lag(lag())
                .skipped(skipped())
                .busy(stretch.mostBusy())
                .checkpointAgeSeconds(
                        job.getCheckpoint() == null
                                ? null
                                : checkpoint(job.getCheckpoint()).ageSeconds())
                .recentRecordsInPerSecond(Lists.transform(recent, V1StatementPoint::recordsInPerSecond))
                .recentLagRecords(recent.stream()
                        .flatMap(point -> point.lagRecords().stream())
                        .map(Long::doubleValue)
                        .toList());
    }

    private V1Verdict verdict() {
        return Diagnosis.on(Diagnosis.Standing.of(statement, scrubber), current, now);
    }

    private V1Lag lag() {
        return new V1Lag()
                .records(JobSums.lagRecords(job).orElse(null))
                .seconds(seconds(JobSums.lagMillis(job).orElse(null)))
                .growthPerSecond(stretch.lagGrowth().orElse(null));
    }

    private V1Skipped skipped() {
        return new V1Skipped()
                .records(JobSums.skippedRecords(job))
                .rows(JobSums.skippedRows(job))
                .perSecond(stretch.perSecond(JobSums::skipped));
    }

    private V1LastCheckpoint checkpoint(CheckpointFigures checkpoint) {
        return new V1LastCheckpoint()
                .completedAt(Instant.ofEpochMilli(checkpoint.getCompletedAtMillis()))
                .ageSeconds(Math.max(0, now.toEpochMilli() - checkpoint.getCompletedAtMillis()) / 1000.0)
                .durationMillis(checkpoint.getDurationMillis())
                .sizeBytes(checkpoint.getBytes());
    }

    private V1TableMetrics table(TableFigures table) {
        Set<PartitionFigures> holding = Set.copyOf(SilentPartitions.holdingWatermarkOf(table));
        return new V1TableMetrics()
                .name(table.getTable())
                .written(table.getWritten())
                .records(table.getRecords())
                .recordsPerSecond(stretch.perSecond(table, TableFigures::getRecords))
                .lag(new V1Lag()
                        .records(table.getLagRecords())
                        .seconds(seconds(table.getLagMillis()))
                        .growthPerSecond(stretch.lagGrowth(table).orElse(null)))
                .watermarkDelaySeconds(
                        seconds(JobSums.watermarkDelayMillis(job, table).orElse(null)))
                .skipped(table.getSkipped())
                .partitions(Lists.transform(
                        table.getPartitions(),
                        partition -> new V1PartitionMetrics()
                                .topic(partition.getTopic())
                                .partition(partition.getPartition())
                                .lagRecords(partition.getLagRecords())
                                .lastEventTimestamp(Optional.ofNullable(partition.getLastEventMillis())
                                        .map(Instant::ofEpochMilli)
                                        .orElse(null))
                                .silentSeconds(partition.getSilentMillis() / 1000.0)
                                .holdsWatermark(holding.contains(partition))));
    }

    private V1OperatorMetrics operator(OperatorFigures operator) {
        return new V1OperatorMetrics()
                .id(operator.getId())
                .name(scrubber.apply(operator.getName()))
                .task(operator.getTask())
                .inputs(operator.getInputs())
                .parallelism(operator.getParallelism())
                .recordsIn(operator.getRecordsIn())
                .recordsOut(operator.getRecordsOut())
                .recordsInPerSecond(stretch.perSecond(operator, OperatorFigures::getRecordsIn))
                .recordsOutPerSecond(stretch.perSecond(operator, OperatorFigures::getRecordsOut))
                .busyMillis(operator.getBusyMillis())
                .backPressuredMillis(operator.getBackPressuredMillis())
                .busy(stretch.busy(operator))
                .backPressured(stretch.backPressured(operator))
                .lateRowsDropped(operator.getLateRowsDropped())
                .stateOnDiskSince(Optional.ofNullable(operator.getStateOnDiskSinceMillis())
                        .map(Instant::ofEpochMilli)
                        .orElse(null))
                .functions(job.getFunctions().stream()
                        .filter(function -> function.getOperators().contains(operator.getId()))
                        .map(function -> CallSummation.called(current.orElseThrow(), function.getName())
                                .getName())
                        .toList());
    }

    /** Its history spans all runs, so that an upgrade's effect shows. */
    private V1CallMetrics function(CallSum sum) {
        Stream<CallSum> inAllRuns = runs.stream()
                .flatMap(run -> CallSummation.of(run).stream())
                .filter(each ->
                        each.getTotals().getName().equals(sum.getTotals().getName()));
        CallSum withHistory = CallSum.newBuilder(sum)
                .setSteps(CallSummation.by(each -> true, inAllRuns).get(0).getSteps())
                .build();
        return CallJson.calls(withHistory, List.of(statement.getName()), now)
                .timeShare(stretch.timeShare(sum.getTotals()).orElse(null));
    }

    private List<V1StatementPoint> history() {
        return runs.stream()
                .flatMap(run -> Streams.zip(
                        run.getHistory().stream(),
                        run.getHistory().stream().skip(1),
                        (before, after) -> point(before, after).attempt(run.getAttempt())))
                .sorted(Comparator.comparing(V1StatementPoint::timestamp))
                .toList();
    }

    private static V1StatementPoint point(Moment before, Moment after) {
        double seconds = Math.max(1, after.getAtMillis() - before.getAtMillis()) / 1000.0;
        return new V1StatementPoint()
                .timestamp(Instant.ofEpochMilli(after.getAtMillis()))
                .recordsInPerSecond(Math.max(0, after.getRecordsIn() - before.getRecordsIn()) / seconds)
                .recordsOutPerSecond(Math.max(0, after.getRecordsOut() - before.getRecordsOut()) / seconds)
                .skippedPerSecond(Math.max(0, after.getSkipped() - before.getSkipped()) / seconds)
                .lagRecords(after.getLagRecords())
                .lagSeconds(seconds(after.getLagMillis()))
                .watermarkDelaySeconds(seconds(after.getWatermarkDelayMillis()))
                .busy(after.getBusy())
                .backPressured(after.getBackPressured())
                .stateBytes(after.getStateBytes())
                .checkpointDurationMillis(after.getCheckpointMillis());
    }

    /** Those that started since then, and the one before them. */
    private static List<V1RunMark> marks(List<Run> allRuns, Instant since) {
        Deque<Run> shown = new ArrayDeque<>();
        for (Run run : Lists.reverse(allRuns)) {
            if (run.getStartedAt() != null) {
                shown.addFirst(run);
                if (run.getStartedAt().isBefore(since)) {
                    break;
                }
            }
        }
        return shown.stream()
                .map(run -> new V1RunMark()
                        .attempt(run.getOrder().getAttempt())
                        .reason(run.getOrder().getReason().name())
                        .startTimestamp(Objects.requireNonNull(run.getStartedAt()))
                        .artifacts(
                                run.getCompilation() == null
                                        ? List.of()
                                        : Resources.artifacts(
                                                run.getCompilation().getArtifacts())))
                .toList();
    }

    private static @Nullable Double seconds(@Nullable Long millis) {
        return millis == null ? null : millis / 1000.0;
    }
}
