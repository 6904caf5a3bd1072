package dev.millrace.engine.planner.script;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.sql.Token;
import java.util.ArrayList;
import java.util.List;

/**
 * A statement's whole text.
 *
 * @param prelude the statements that prepare for the last one
 * @param main the last statement, which is what runs
 */
public record Script(List<Sql> prelude, Sql main) {
    private static final int MAX_DEPTH = 100;

    public static Script of(String typed) {
        String text = (typed.startsWith("\uFEFF") ? typed.substring(1) : typed).replace("\r\n", "\n");
        List<Sql> statements = split(text);
        if (statements.isEmpty()) {
            throw new Refusal(INVALID, "The statement holds no SQL.");
        }
        for (Sql sql : statements) {
            if (sql.depth() > MAX_DEPTH) {
                throw new Refusal(
                        INVALID,
                        "The statement at %s is nested more than %d levels deep. Move parts of it into views."
                                .formatted(sql.position(), MAX_DEPTH));
            }
        }
        int last = statements.size() - 1;
        return new Script(statements.subList(0, last), statements.get(last));
    }

    private static List<Sql> split(String text) {
        List<Token> tokens = Token.scan(text);
        var statements = new ArrayList<Sql>();
        int line = 1;
        int lineStart = 0;
        int counted = 0;
        int first = 0;
        while (first < tokens.size()) {
            int end = Token.endOfStatement(tokens, first);
            for (; counted < tokens.get(first).start(); counted++) {
                if (text.charAt(counted) == '\n') {
                    line++;
                    lineStart = counted + 1;
                }
            }
            if (end > first) {
                statements.add(inFlinksSpelling(text, tokens.subList(first, end), line, counted - lineStart + 1));
            }
            first = end + 1;
        }
        return statements;
    }

    /** CMF says LIST for SHOW, and Flink's SQL client has a way of its own to open a statement set. */
    private static Sql inFlinksSpelling(String text, List<Token> tokens, int line, int column) {
        int start = tokens.get(0).start();
        int kept = start;
        String opening = "";
        if (Token.follow(tokens, 0, "LIST")) {
            opening = "SHOW";
            kept = tokens.get(0).end();
        } else if (Token.follow(tokens, 0, "BEGIN", "STATEMENT", "SET", ";")) {
            opening = "EXECUTE STATEMENT SET BEGIN ";
            kept = tokens.get(3).end();
        }
        int grownBy = opening.length() - (kept - start);
        return new Sql(
                opening + text.substring(kept, tokens.get(tokens.size() - 1).end()), line, column - grownBy);
    }
}
