package dev.millrace.engine.planner.script;

import dev.millrace.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Refuses at once the chains that Flink would take minutes to plan, since its time grows with their square or their cube. */
final class LongChains {
    /** {@code link} is the word that is counted. Each of {@code breaks} starts another chain. */
    private record Limit(String link, int most, List<String> breaks, String wording) {}

    private static final List<Limit> LIMITS = List.of(
            new Limit("WHEN", 5_000, List.of("CASE"), "branches in one CASE. Join with VALUES instead."),
            new Limit("UNION", 2_000, List.of(";"), "UNIONs in a row. Use IN or VALUES instead."),
            new Limit(
                    "LIKE",
                    3_000,
                    List.of(",", "WHEN", "SELECT"),
                    "LIKE tests in one condition. Use one REGEXP instead."));

    private LongChains() {}

    static void refuseIn(Sql sql) {
        LIMITS.stream()
                .filter(limit -> sql.tokens().size() > limit.most && isPassed(limit, sql.tokens()))
                .findFirst()
                .ifPresent(limit -> {
                    throw sql.refusal("The statement%s has more than " + limit.most + " " + limit.wording);
                });
    }

    /** What stands in brackets has a count of its own. */
    private static boolean isPassed(Limit limit, List<SqlToken> tokens) {
        Deque<Integer> outer = new ArrayDeque<>();
        int links = 0;
        for (SqlToken token : tokens) {
            if (token.is("(")) {
                outer.push(links);
                links = 0;
            } else if (token.is(")") && !outer.isEmpty()) {
                links = outer.pop();
            } else if (limit.breaks.stream().anyMatch(token::is)) {
                links = 0;
            } else if (token.is(limit.link) && ++links > limit.most) {
                return true;
            }
        }
        return false;
    }
}
