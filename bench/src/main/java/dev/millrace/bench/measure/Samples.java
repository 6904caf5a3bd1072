package dev.millrace.bench.measure;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;

/** One contender's figures, in the order in which they were taken. */
public final class Samples {
    /** Fewer cannot tell a plateau from a slow gain. */
    private static final int FEWEST_FOR_A_TREND = 150;

    private static final double SMALLEST_GAIN = 0.03;

    private final List<Double> values = new ArrayList<>();

    void add(double value) {
        values.add(value);
    }

    public int count() {
        return values.size();
    }

    public double percentile(int percent) {
        return Quantiles.percentiles().index(percent).compute(values);
    }

    /** Compares the last third with the one before. These grow with the run, so a slow gain still shows. */
    boolean stoppedImproving(Unit unit) {
        int third = count() / 3;
        if (count() < FEWEST_FOR_A_TREND) {
            return false;
        }
        double earlier = Quantiles.median().compute(values.subList(count() - 2 * third, count() - third));
        double latest = Quantiles.median().compute(values.subList(count() - third, count()));
        return unit.advantage(latest, earlier) < 1 + SMALLEST_GAIN;
    }
}
