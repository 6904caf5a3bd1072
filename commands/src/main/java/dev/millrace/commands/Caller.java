package dev.millrace.commands;

import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.Origin;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a command, and on what terms.
 *
 * @param commandId a command sent twice under one id takes effect once
 * @param expectedRevision the command is refused unless the environment is at this revision
 */
public record Caller(
        Actor actor, String commandId, @Nullable Long expectedRevision) {
    /** With a new command id and no expectation. */
    public static Caller of(Actor actor) {
        return new Caller(actor, UUID.randomUUID().toString(), null);
    }

    /** Millrace itself. */
    public static Caller system() {
        return of(new Actor("millrace", Origin.SYSTEM, true));
    }
}
