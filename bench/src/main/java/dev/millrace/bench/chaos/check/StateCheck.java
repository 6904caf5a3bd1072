package dev.millrace.bench.chaos.check;

import static dev.millrace.bench.chaos.check.Finding.Kind.BROKEN_ORDER;
import static dev.millrace.bench.chaos.check.Finding.Kind.DISAGREEMENT;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.millrace.bench.chaos.check.Evidence.View;
import dev.millrace.schemas.event.ArtifactUploaded;
import dev.millrace.schemas.event.CatalogEvent;
import dev.millrace.schemas.event.FunctionDropped;
import dev.millrace.schemas.event.FunctionRegistered;
import dev.millrace.schemas.event.PhaseChanged;
import dev.millrace.schemas.event.StatementDeleted;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.event.StatementSubmitted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Folds the log in a way of its own, sees that each event could follow the last, and compares the instances with that. */
final class StateCheck {
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, View> environments = new HashMap<>();
    private final Multiset<String> uploads = HashMultiset.create();
    private final Multiset<String> eventsByUid = HashMultiset.create();
    private final Map<String, Long> positions = new HashMap<>();

    private StateCheck() {}

    static List<Finding> of(Evidence evidence, LogCopy log) {
        var check = new StateCheck();
        log.catalog().forEach(check::fold);
        Map<String, String> names = log.names();
        log.statements().forEach(event -> check.fold(event, names.getOrDefault(event.getUid(), "")));
        evidence.views.forEach(check::compare);
        evidence.reads.stream()
                .filter(read -> read.seenRevision() < read.acknowledgedRevision())
                .forEach(read -> check.findings.add(DISAGREEMENT.of("%s was not marked stale", read)));
        return check.findings;
    }

    private void fold(LogCopy.CatalogRecord record) {
        CatalogEvent event = record.event();
        View state = stateOf(event.getEnvironment());
        String place = "Revision %d of %s".formatted(event.getRevision(), event.getEnvironment());
        if (event.getRevision() != state.hashes().size() + 1L) {
            findings.add(BROKEN_ORDER.of(
                    "%s comes after %d events", place, state.hashes().size()));
        } else if (!event.getPreviousHash().equals(Iterables.getLast(state.hashes(), ""))) {
            findings.add(BROKEN_ORDER.of("%s does not hold the hash of the one before", place));
        }
        state.hashes().add(record.hash());
        if (!apply(event, state)) {
            findings.add(BROKEN_ORDER.of("%s was decided on another catalog than the log's", place));
        }
    }

    /** Returns whether the change was possible. */
    private boolean apply(CatalogEvent event, View state) {
        if (event.getChange() instanceof FunctionRegistered registered) {
            return state.functions().add(registered.getFunction().getSpec().getName());
        } else if (event.getChange() instanceof FunctionDropped dropped) {
            return state.functions().remove(dropped.getName());
        } else if (event.getChange() instanceof ArtifactUploaded upload) {
            int earlier = uploads.add(
                    event.getEnvironment() + "/" + upload.getVersion().getArtifact(), 1);
            return upload.getVersion().getVersion() == earlier + 1;
        }
        return true;
    }

    private void fold(StatementEvent event, String name) {
        int earlier = eventsByUid.add(event.getUid(), 1);
        Long before = positions.put(event.getEnvironment(), event.getPosition());
        if (event.getSequence() != earlier + 1 || (before != null && before >= event.getPosition())) {
            findings.add(BROKEN_ORDER.of("Event %d of statement %s is out of order", event.getSequence(), name));
        }
        Map<String, String> phases = stateOf(event.getEnvironment()).phases();
        if (event.getChange() instanceof StatementSubmitted) {
            phases.put(name, "PENDING");
        } else if (event.getChange() instanceof PhaseChanged changed) {
            phases.put(name, changed.getPhase().name());
        } else if (event.getChange() instanceof StatementDeleted) {
            phases.remove(name);
        }
    }

    private void compare(View shown) {
        View logged = stateOf(shown.environment());
        String who = shown.source() + " on " + shown.environment();
        if (!shown.hashes().equals(logged.hashes())) {
            findings.add(DISAGREEMENT.of(
                    "%s has another history: %d events to the log's %d",
                    who, shown.hashes().size(), logged.hashes().size()));
        }
        if (!shown.functions().equals(logged.functions())) {
            findings.add(DISAGREEMENT.of("%s lists %s, and the log %s", who, shown.functions(), logged.functions()));
        }
        if (!shown.phases().equals(logged.phases())) {
            findings.add(
                    DISAGREEMENT.of("%s and the log are %s", who, Maps.difference(shown.phases(), logged.phases())));
        }
    }

    private View stateOf(String environment) {
        return environments.computeIfAbsent(
                environment, name -> new View("the log", name, new ArrayList<>(), new TreeSet<>(), new TreeMap<>()));
    }
}
