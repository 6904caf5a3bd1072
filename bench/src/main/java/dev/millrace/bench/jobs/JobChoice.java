package dev.millrace.bench.jobs;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that cut the case "jobs" down, or enlarge it. */
public final class JobChoice {
    @Option(
            names = "--job",
            split = ",",
            paramLabel = "TEXT",
            description = "For jobs: only those with this in their name, such as totals or clean-json-narrow.")
    List<String> nameParts = List.of("");

    @Option(
            names = "--contender",
            split = ",",
            paramLabel = "NAME",
            description = "For jobs: only some of millrace, default and tuned.")
    Set<Entrant> entrants = EnumSet.allOf(Entrant.class);

    @Option(names = "--records", description = "For jobs: how many a narrow job reads. Default: ${DEFAULT-VALUE}.")
    int records = 1_000_000;

    @Option(names = "--rounds", description = "For jobs: how often each runs, for a median. Default: ${DEFAULT-VALUE}.")
    int rounds = 1;

    List<KafkaJob> jobs() {
        List<KafkaJob> chosen = KafkaJob.all().stream()
                .filter(job -> nameParts.stream().anyMatch(job.name()::contains))
                .toList();
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("No job has %s in its name. The jobs are %s."
                    .formatted(
                            nameParts,
                            KafkaJob.all().stream().map(KafkaJob::name).toList()));
        }
        return chosen;
    }
}
