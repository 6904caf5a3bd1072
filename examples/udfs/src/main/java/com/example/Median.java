package com.example;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.table.functions.AggregateFunction;

/** An aggregate function: the middle value of a group. Like SQL's own aggregates, it skips NULL. */
public class Median extends AggregateFunction<Double, Median.Values> {
    /** What Flink keeps, and checkpoints, for each group. For large groups use a {@code ListView}. */
    public static class Values {
        public List<Double> seen = new ArrayList<>();
    }

    @Override
    public Values createAccumulator() {
        return new Values();
    }

    public void accumulate(Values values, Double value) {
        if (value != null) {
            values.seen.add(value);
        }
    }

    /** Called when an input row is updated or deleted. */
    public void retract(Values values, Double value) {
        values.seen.remove(value);
    }

    /** Called when windows or partial results are joined. */
    public void merge(Values values, Iterable<Values> others) {
        others.forEach(other -> values.seen.addAll(other.seen));
    }

    @Override
    public Double getValue(Values values) {
        List<Double> sorted = new ArrayList<>(values.seen);
        Collections.sort(sorted);
        int size = sorted.size();
        return size == 0 ? null : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
    }
}
