package dev.millrace.bench.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Stats;
import dev.millrace.bench.measure.Measurements;
import dev.millrace.bench.measure.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;

/** A table of rates and one of CPU, each with its ratios summed up. */
final class JobsReport {
    private record Aspect(
            String title, Function<JobPace, String> text, ToDoubleBiFunction<JobPace, JobPace> advantage) {}

    private static final List<Aspect> ASPECTS = List.of(
            new Aspect(
                    "Job, records a second",
                    JobPace::describeRate,
                    (ours, theirs) -> ours.perSecond() / theirs.perSecond()),
            new Aspect(
                    "Job, microseconds of CPU a record (contender + broker)",
                    JobPace::describeCpu,
                    (ours, theirs) -> theirs.cpuMicros() / ours.cpuMicros()));

    private final Measurements report;
    private final List<Entrant> entrants;
    private final List<Entrant> rivals;
    private final List<Map<Entrant, JobPace>> jobs = new ArrayList<>();

    JobsReport(Measurements report, List<Entrant> entrants) {
        this.report = report;
        this.entrants = entrants;
        this.rivals = entrants.stream()
                .filter(entrant -> entrant != Entrant.MILLRACE && entrants.contains(Entrant.MILLRACE))
                .toList();
    }

    void add(String job, Map<Entrant, JobPace> paces) {
        jobs.add(paces);
        for (Aspect aspect : ASPECTS) {
            row(
                    aspect,
                    job,
                    entrant -> aspect.text.apply(requireNonNull(paces.get(entrant))),
                    rival -> advantage(aspect, paces, rival));
        }
    }

    void sumUp() {
        if (rivals.isEmpty() || jobs.isEmpty()) {
            return;
        }
        for (Aspect aspect : ASPECTS) {
            Function<Entrant, Stats> logarithms =
                    rival -> Stats.of(jobs.stream().mapToDouble(paces -> Math.log(advantage(aspect, paces, rival))));
            row(
                    aspect,
                    "Geometric mean of " + jobs.size(),
                    entrant -> "",
                    rival -> Math.exp(logarithms.apply(rival).mean()));
            row(
                    aspect,
                    "Lowest",
                    entrant -> "",
                    rival -> Math.exp(logarithms.apply(rival).min()));
        }
    }

    private void row(Aspect aspect, String title, Function<Entrant, String> figure, Function<Entrant, Double> ratio) {
        List<String> header = new ArrayList<>(List.of(aspect.title));
        List<String> cells = new ArrayList<>(List.of(title));
        for (Entrant entrant : entrants) {
            header.add(entrant.title());
            cells.add(figure.apply(entrant));
        }
        for (Entrant rival : rivals) {
            header.add("vs " + rival.name().toLowerCase(Locale.ROOT));
            cells.add(Unit.ratio(ratio.apply(rival)));
        }
        report.row(header, cells);
    }

    private static double advantage(Aspect aspect, Map<Entrant, JobPace> paces, Entrant rival) {
        return aspect.advantage.applyAsDouble(paces.get(Entrant.MILLRACE), paces.get(rival));
    }
}
