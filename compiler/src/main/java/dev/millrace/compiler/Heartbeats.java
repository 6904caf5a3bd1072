package dev.millrace.compiler;

import com.google.common.collect.MoreCollectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;

/** When its group last answered a consumer. One that is cut off polls on as if all were well; only a metric shows it. */
final class Heartbeats {
    private final Metric answered;
    private Object count;
    private long lookedAt = System.nanoTime();
    private long confirmedAt = lookedAt;
    private boolean member;

    Heartbeats(Consumer<?, ?> consumer) {
        this.answered = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("heartbeat-total"))
                .collect(MoreCollectors.onlyElement());
        this.count = answered.metricValue();
    }

    /** On the clock of {@link System#nanoTime}. It errs early, by the time between two looks. */
    synchronized long confirmedAt() {
        look();
        return confirmedAt;
    }

    synchronized void look() {
        long now = System.nanoTime();
        Object latest = answered.metricValue();
        if (member && !latest.equals(count)) {
            confirmedAt = Math.max(confirmedAt, lookedAt);
        }
        count = latest;
        lookedAt = now;
    }

    synchronized void joined() {
        member = true;
        confirmedAt = System.nanoTime();
    }

    synchronized void expelled() {
        member = false;
    }
}
