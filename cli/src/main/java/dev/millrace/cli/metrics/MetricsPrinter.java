package dev.millrace.cli.metrics;

import dev.millrace.cli.output.ListColumn;
import dev.millrace.cli.output.Output;
import dev.millrace.client.model.V1CallMetrics;
import dev.millrace.client.model.V1FunctionMetrics;
import dev.millrace.client.model.V1OperatorMetrics;
import dev.millrace.client.model.V1StatementMetrics;
import dev.millrace.client.model.V1TableMetrics;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** Prints the figures of one statement or function. */
public final class MetricsPrinter {
    private final Output output;
    private final FigureCells cells;

    public MetricsPrinter(Output output) {
        this.output = output;
        this.cells = new FigureCells(output);
    }

    public void print(V1StatementMetrics metrics) {
        if (!output.isForPeople()) {
            output.object(metrics);
            return;
        }
        output.text(metrics.verdict().message());
        if (metrics.measuredAt().isEmpty()) {
            return;
        }
        metrics.checkpoint()
                .ifPresent(last -> output.text(String.format(
                        Locale.ROOT,
                        "The last checkpoint is %,.0f s old and took %,d ms. The state has %,d bytes.",
                        last.ageSeconds(),
                        last.durationMillis(),
                        metrics.stateBytes().orElse(0L))));
        for (V1OperatorMetrics operator : metrics.operators()) {
            operator.stateOnDiskSince()
                    .ifPresent(
                            since -> output.text("The state of %s has outgrown the heap, and has been on disk since %s."
                                    .formatted(operator.name(), since.truncatedTo(ChronoUnit.SECONDS))));
        }
        output.text("");
        output.list(
                metrics.tables(),
                ListColumn.of("TABLE", V1TableMetrics::name),
                ListColumn.of("USE", table -> table.written() ? "written" : "read"),
                cells.count("RECORDS", V1TableMetrics::records),
                cells.count("PER SECOND", V1TableMetrics::recordsPerSecond),
                cells.count("LAG", table -> table.lag().records()),
                cells.seconds("BEHIND", table -> table.lag().seconds()),
                cells.seconds("WATERMARK", V1TableMetrics::watermarkDelaySeconds),
                cells.count("SKIPPED", V1TableMetrics::skipped));
        output.text("");
        output.list(
                metrics.operators(),
                ListColumn.of("OPERATOR", operator -> operator.name() + (operator.bottleneck() ? " (bottleneck)" : "")),
                cells.count("IN", V1OperatorMetrics::recordsIn),
                cells.count("OUT", V1OperatorMetrics::recordsOut),
                cells.count("LATE", V1OperatorMetrics::lateRowsDropped),
                cells.share("BUSY", V1OperatorMetrics::busy),
                cells.share("BACK-PRESSURED", V1OperatorMetrics::backPressured));
        if (!metrics.functions().isEmpty()) {
            output.text("");
            calls(metrics.functions(), cells.share("TIME", V1CallMetrics::timeShare));
        }
    }

    public void print(V1FunctionMetrics metrics) {
        if (!metrics.complete()) {
            output.note("An instance that runs this function did not answer, so its calls are missing.");
        }
        if (output.isJson()) {
            output.json(metrics);
        } else {
            calls(metrics.versions(), ListColumn.of("STATEMENTS", V1CallMetrics::statements));
        }
    }

    private void calls(List<V1CallMetrics> calls, ListColumn<V1CallMetrics> last) {
        output.list(
                calls,
                ListColumn.of("FUNCTION", V1CallMetrics::name),
                ListColumn.of("ARTIFACT", V1CallMetrics::artifact),
                ListColumn.of("VERSION", V1CallMetrics::version),
                cells.count("CALLS", V1CallMetrics::calls),
                cells.count("ERRORS", V1CallMetrics::errors),
                cells.count("NULLS", V1CallMetrics::nullResults),
                cells.millis("P50", V1CallMetrics::p50Millis),
                cells.millis("P99", V1CallMetrics::p99Millis),
                last);
    }
}
