package dev.millrace.commands.decide;

import static dev.millrace.schemas.command.ErrorCode.IN_USE;

import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.Statement;
import java.util.List;
import java.util.stream.Stream;

/** The refusal of a change that others depend on not happening. */
final class Users {
    private static final int NAMED = 20;

    private Users() {}

    static void requireNone(Stream<String> users, String change, String fix) {
        List<String> all = users.toList();
        if (all.isEmpty()) {
            return;
        }
        String named = String.join(", ", all.subList(0, Math.min(NAMED, all.size())));
        String others = all.size() > NAMED ? " and %d more".formatted(all.size() - NAMED) : "";
        throw new Refusal(IN_USE, "Cannot %s: it is used by %s%s. %s".formatted(change, named, others, fix));
    }

    static String describe(Statement statement) {
        return "statement '" + statement.getName() + "'";
    }
}
