package dev.millrace.bench.jobs;

import com.google.common.math.Quantiles;
import dev.millrace.bench.measure.Unit;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What a job achieved. The times are microseconds of CPU for each record that it read. */
record JobPace(double perSecond, double contenderMicros, double brokerMicros) {
    static JobPace median(List<JobPace> runs) {
        return new JobPace(
                median(runs, JobPace::perSecond),
                median(runs, JobPace::contenderMicros),
                median(runs, JobPace::brokerMicros));
    }

    double cpuMicros() {
        return contenderMicros + brokerMicros;
    }

    String describeRate() {
        return Unit.count(Math.round(perSecond / 100) * 100);
    }

    String describeCpu() {
        return String.format(Locale.ROOT, "%.2f + %.2f", contenderMicros, brokerMicros);
    }

    private static double median(List<JobPace> runs, ToDoubleFunction<JobPace> figure) {
        return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
    }
}
