package dev.millrace.commands.kafka;

import dev.millrace.commands.decide.Decision;
import dev.millrace.projections.LogState;
import dev.millrace.projections.store.OverlayStore;
import dev.millrace.projections.store.Stores;
import dev.millrace.schemas.command.Reply;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * What the decider judges by: the committed state, under those of its own decisions that the projections have yet to
 * show. It needs no store or changelog of its own, so it cannot drift from the event topics.
 */
final class PendingState {
    private record Pending(Reply reply, List<Runnable> forget) {}

    private final LogState committed;
    private final List<OverlayStore> overlays;
    private final LogState state;
    private final Queue<Pending> pending = new ArrayDeque<>();

    PendingState(LogState committed) {
        var catalog = new OverlayStore(committed.stores().catalog());
        var statements = new OverlayStore(committed.stores().statements());
        var replies = new OverlayStore(committed.stores().replies());
        this.committed = committed;
        this.overlays = List.of(catalog, statements, replies);
        this.state = new LogState(new Stores(catalog, statements, replies));
    }

    LogState current() {
        while (!pending.isEmpty() && isProjected(pending.element().reply())) {
            pending.remove().forget().forEach(Runnable::run);
        }
        return state;
    }

    void add(Decision decision) {
        decision.applyTo(state);
        pending.add(new Pending(
                decision.reply(), overlays.stream().map(OverlayStore::seal).toList()));
    }

    private boolean isProjected(Reply reply) {
        String environment = reply.getEnvironment();
        return committed.replies().has(environment, reply.getCommandId())
                && (committed.reflects(reply) || committed.halt(environment).isPresent());
    }
}
