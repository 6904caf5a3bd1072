package dev.millrace.commands.decide;

import dev.millrace.projections.LogState;
import dev.millrace.schemas.Wire;
import dev.millrace.schemas.command.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one command writes. A refusal is a reply with a problem and no events. */
public record Decision(List<Entry> catalogEvents, List<Entry> statementEvents, Reply reply) {
    static final String PLACE = "a decision";

    /** A record for an event topic. A null value is a tombstone. */
    @SuppressWarnings("ArrayRecordComponent") // Handed to Kafka as it is, and never compared.
    public record Entry(String key, byte @Nullable [] value) {}

    /** Does to the state what the projections will do once the decision is committed. */
    public void applyTo(LogState state) {
        catalogEvents.forEach(entry -> state.foldCatalogEvent(entry.key(), entry.value(), PLACE));
        statementEvents.forEach(entry -> state.foldStatementEvent(entry.key(), entry.value(), PLACE));
        state.replies().remember(reply, Wire.REPLY.encode(reply));
    }
}
