package dev.millrace.bench.measure;

import java.time.Duration;

/**
 * The bounds of a run.
 *
 * @param firstWarmLimit caps the warm-up of the freshly started contenders
 * @param warmLimit caps each case's own warm-up
 * @param samples how many a case takes of each contender, unless {@code sampleLimit} passes first
 * @param shrink the divisor of every input's size
 */
public record Effort(
        String name, Duration firstWarmLimit, Duration warmLimit, int samples, Duration sampleLimit, int shrink) {
    public static final Effort FULL =
            new Effort("full", Duration.ofMinutes(6), Duration.ofSeconds(6), 100, Duration.ofSeconds(20), 1);
    public static final Effort SHORT = new Effort(
            "short, which flatters Millrace",
            Duration.ofSeconds(15),
            Duration.ofSeconds(1),
            20,
            Duration.ofSeconds(5),
            1);
    public static final Effort SMOKE =
            new Effort("smoke, whose figures mean nothing", Duration.ZERO, Duration.ZERO, 1, Duration.ZERO, 100);

    public Effort withFirstWarmLimit(Duration limit) {
        return new Effort(name, limit, warmLimit, samples, sampleLimit, shrink);
    }

    public Effort withSampleLimit(Duration limit) {
        return new Effort(name, firstWarmLimit, warmLimit, samples, limit, shrink);
    }

    /** For a case whose server has not been through the first warm-up. */
    public Effort onNewServer() {
        return new Effort(name, firstWarmLimit, firstWarmLimit.dividedBy(6), samples, sampleLimit, shrink);
    }

    /** For a case that must not be warmed up, or whose samples cost too much for that. */
    public Effort cold(int mostSamples) {
        return new Effort(name, firstWarmLimit, Duration.ZERO, Math.min(samples, mostSamples), sampleLimit, shrink);
    }

    public int size(int full) {
        return Math.max(1, full / shrink);
    }
}
