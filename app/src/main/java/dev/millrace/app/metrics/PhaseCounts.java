package dev.millrace.app.metrics;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.millrace.projections.LogState;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Statement;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Counts statements by phase. It reads them all once, and after that only those that have changed. */
final class PhaseCounts {
    /** If scrapes stop, changes must not pile up for ever. */
    private static final int MAX_CHANGES = 50_000;

    private final LogState state;
    private final Map<String, Phase> phaseByUid = new HashMap<>();
    private final Multiset<Phase> counts = EnumMultiset.create(Phase.class);
    private final Map<String, String> environmentByChangedUid = new ConcurrentHashMap<>();
    private volatile boolean following;

    PhaseCounts(LogState state, MeterRegistry registry) {
        this.state = state;
        for (Phase phase : Phase.values()) {
            Gauge.builder("millrace.statements", () -> counts.count(phase))
                    .description("Statements of the whole installation that are neither deleted nor purged")
                    .tag("phase", phase.name())
                    .register(registry);
        }
    }

    /** Called by the thread that folds events, after the fold. */
    void changed(String environment, String uid) {
        if (environmentByChangedUid.size() >= MAX_CHANGES) {
            following = false;
        } else {
            environmentByChangedUid.put(uid, environment);
        }
    }

    void refresh() {
        if (!following) {
            recount();
        }
        environmentByChangedUid.forEach((uid, environment) -> {
            // Removed first, so that a change during the read is seen next time.
            environmentByChangedUid.remove(uid);
            count(
                    uid,
                    state.statements(environment)
                            .byUid(uid)
                            .filter(found -> !found.getDeleted())
                            .map(Statement::getPhase));
        });
    }

    private void recount() {
        environmentByChangedUid.clear();
        following = true;
        phaseByUid.clear();
        counts.clear();
        state.environmentNames()
                .forEach(environment -> state.statements(environment)
                        .entriesOnRecord()
                        .filter(entry -> !entry.getDeleted())
                        .forEach(entry -> count(entry.getMetadata().getUid(), Optional.of(entry.getPhase()))));
    }

    private void count(String uid, Optional<Phase> now) {
        Optional.ofNullable(phaseByUid.remove(uid)).ifPresent(counts::remove);
        now.ifPresent(phase -> {
            phaseByUid.put(uid, phase);
            counts.add(phase);
        });
    }
}
