package dev.millrace.engine.pool;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.millrace.engine.meter.Figure;
import dev.millrace.engine.meter.JobReadings;
import dev.millrace.engine.meter.JobShape;
import dev.millrace.engine.meter.Measure;
import dev.millrace.engine.meter.Readings;
import dev.millrace.schemas.peer.CheckpointFigures;
import dev.millrace.schemas.peer.FailedCall;
import dev.millrace.schemas.peer.JobFigures;
import dev.millrace.schemas.peer.OperatorFigures;
import dev.millrace.schemas.peer.PartitionFigures;
import dev.millrace.schemas.peer.TableFigures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sorts a job's readings by table, operator and function. */
final class FiguresOfJob {
    private final JobShape shape;
    private final Readings totals;
    private final long now;

    FiguresOfJob(JobReadings readings, long now) {
        this.shape = readings.shape;
        this.totals = readings.totals;
        this.now = now;
    }

    JobFigures all() {
        return JobFigures.newBuilder()
                .setMeasuredAtMillis(now)
                .setTables(shape.tables.stream()
                        .collect(groupingBy(use -> List.of(use.table, use.written), LinkedHashMap::new, toList()))
                        .values()
                        .stream()
                        .map(uses -> uses.get(0).written ? written(uses) : read(uses))
                        .toList())
                .setOperators(shape.operators.stream().map(this::operator).toList())
                .setFunctions(FiguresOfFunctions.in(totals, now))
                .setFailedCalls(totals.failures().stream()
                        .map(call -> new FailedCall(call.function, call.arguments, call.exception, call.atMillis))
                        .toList())
                .setCheckpoint(totals.valueOf(Figure.CHECKPOINT_COMPLETED_MILLIS)
                        .map(completed -> new CheckpointFigures(
                                completed,
                                count(Figure.CHECKPOINT_DURATION_MILLIS),
                                count(Figure.CHECKPOINT_BYTES),
                                count(Figure.STATE_BYTES)))
                        .orElse(null))
                .setCheckpointIntervalMillis(
                        totals.valueOf(Figure.CHECKPOINT_INTERVAL_MILLIS).orElse(null))
                .build();
    }

    private OperatorFigures operator(JobShape.Node node) {
        boolean feedsCommitter =
                shape.operators.stream().anyMatch(next -> commits(next) && next.inputs.contains(node.id));
        return OperatorFigures.newBuilder()
                .setId(node.id)
                .setName(node.name)
                .setInputs(node.inputs)
                .setTask(node.task)
                .setParallelism(totals.valueOf(Figure.PARALLELISM, node.task)
                        .map(Long::intValue)
                        .orElse(node.parallelism))
                .setRecordsIn(commits(node) ? 0 : count(Figure.RECORDS_IN, node.id))
                .setRecordsOut(commits(node) || feedsCommitter ? 0 : count(Figure.RECORDS_OUT, node.id))
                .setBusyMillis(count(Figure.BUSY_MILLIS, node.task))
                .setBackPressuredMillis(count(Figure.BACK_PRESSURED_MILLIS, node.task))
                .setLateRowsDropped(count(Figure.LATE_ROWS, node.id))
                .setStateOnDiskSinceMillis(totals.valueOf(Figure.STATE_ON_DISK_SINCE_MILLIS, node.id)
                        .orElse(null))
                .build();
    }

    /** What Flink counts into and out of such an operator are messages about transactions, and no rows. */
    private static boolean commits(JobShape.Node node) {
        return node.name.endsWith("Committer") && !node.inputs.isEmpty();
    }

    private TableFigures written(List<JobShape.TableUse> sinks) {
        return TableFigures.newBuilder()
                .setTable(sinks.get(0).table)
                .setWritten(true)
                .setRecords(sum(Figure.RECORDS_IN, sinks))
                .build();
    }

    private TableFigures read(List<JobShape.TableUse> sources) {
        String table = sources.get(0).table;
        List<String[]> partitions = totals.values().keySet().stream()
                .filter(measure -> measure.figure() == Figure.NEXT_OFFSET)
                .map(Measure::subject)
                .filter(subject -> sources.stream().anyMatch(source -> source.operator.equals(subject.get(0))))
                .map(subject -> subject.toArray(String[]::new))
                .toList();
        long skipped = count(Figure.SKIPPED_RECORDS, table);

        var figures = TableFigures.newBuilder()
                .setTable(table)
                .setWritten(false)
                .setRecords(partitions.isEmpty() ? rowsOf(sources, skipped) : sum(Figure.RECORDS_IN, sources))
                .setSkipped(skipped)
                .setWatermarkMillis(watermarkOf(sources, Figure.WATERMARK)
                        .or(() -> watermarkOf(sources, Figure.IDLE_WATERMARK))
                        .filter(millis -> millis != Long.MAX_VALUE)
                        .orElse(null))
                .setPartitions(partitions.stream()
                        .map(this::partition)
                        .sorted(comparing(PartitionFigures::getTopic).thenComparing(PartitionFigures::getPartition))
                        .toList());
        if (!partitions.isEmpty()
                && partitions.stream().allMatch(subject -> lagOf(subject).isPresent())) {
            figures.setLagRecords(partitions.stream()
                            .mapToLong(subject -> lagOf(subject).orElseThrow())
                            .sum())
                    .setLagMillis(partitions.stream()
                            .filter(subject -> lagOf(subject).orElseThrow() > 0)
                            .mapToLong(subject -> count(Figure.LAG_MILLIS, subject))
                            .max()
                            .orElse(0));
        }
        return figures.build();
    }

    /** Only some kinds of source count what they take in. Those that skip do, and their output includes their letters. */
    private long rowsOf(List<JobShape.TableUse> sources, long skipped) {
        return skipped + sum(skipped > 0 ? Figure.RECORDS_IN : Figure.RECORDS_OUT, sources);
    }

    private PartitionFigures partition(String[] subject) {
        return PartitionFigures.newBuilder()
                .setTopic(subject[1])
                .setPartition(Integer.parseInt(subject[2]))
                .setLagRecords(lagOf(subject).orElse(null))
                .setLastEventMillis(
                        totals.valueOf(Figure.LAST_EVENT_MILLIS, subject).orElse(null))
                .setSilentMillis(Math.max(0, now - count(Figure.SILENT_SINCE_MILLIS, subject)))
                .build();
    }

    private Optional<Long> lagOf(String[] partition) {
        return count(Figure.NEXT_OFFSET, partition) == Figure.READ_TO_ITS_END
                ? Optional.of(0L)
                : totals.valueOf(Figure.LAG_RECORDS, partition);
    }

    private Optional<Long> watermarkOf(List<JobShape.TableUse> sources, Figure kind) {
        return sources.stream()
                .flatMap(source -> Stream.ofNullable(source.watermarkOperator))
                .flatMap(operator -> totals.valueOf(kind, operator).stream())
                .min(Long::compare);
    }

    private long sum(Figure figure, List<JobShape.TableUse> uses) {
        return uses.stream().mapToLong(use -> count(figure, use.operator)).sum();
    }

    private long count(Figure figure, String... subject) {
        return totals.valueOf(figure, subject).orElse(0L);
    }
}
