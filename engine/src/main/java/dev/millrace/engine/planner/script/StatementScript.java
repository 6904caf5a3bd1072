package dev.millrace.engine.planner.script;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import dev.millrace.sql.SqlStatement;
import dev.millrace.sql.SqlToken;
import dev.millrace.sql.TextPosition;
import java.util.List;

/** A statement's whole text. */
public record StatementScript(List<Sql> statements) {
    private static final int MAX_DEPTH = 100;

    public static StatementScript of(String typed) {
        List<Sql> statements = SqlStatement.split(typed).stream()
                .map(StatementScript::inFlinksSpelling)
                .toList();
        if (statements.isEmpty()) {
            throw new Refusal(INVALID, "The statement holds no SQL.");
        }
        for (Sql sql : statements) {
            if (sql.depth() > MAX_DEPTH) {
                throw sql.refusal("The statement%s is nested more than " + MAX_DEPTH
                        + " levels deep. Move parts of it into views.");
            }
            LongChains.refuseIn(sql);
        }
        return new StatementScript(statements);
    }

    /** The statements that prepare for the last one. */
    public List<Sql> prelude() {
        return statements.subList(0, statements.size() - 1);
    }

    /** The last statement, which is what runs. */
    public Sql main() {
        return statements.get(statements.size() - 1);
    }

    /** CMF says LIST for SHOW, and Flink's SQL client has a way of its own to open a statement set. */
    private static Sql inFlinksSpelling(SqlStatement statement) {
        List<SqlToken> tokens = statement.tokens();
        if (statement.startsWith("CREATE OR REPLACE TEMPORARY")) {
            // Flink forgets OR REPLACE, and every rule knows what is temporary by its first two words.
            return Sql.of(blanked(statement.text(), 1, 2), statement.start(), true);
        }
        int replaced = 0;
        String opening = "";
        if (statement.startsWith("LIST")) {
            opening = "SHOW";
            replaced = tokens.get(0).text().length();
        } else if (statement.startsWith("BEGIN STATEMENT SET ;")) {
            replaced = SqlToken.scan(statement.text()).get(3).end();
            // Further lines of the opening stay as blanks, so that what follows keeps its place.
            String furtherLines = statement.text().substring(0, replaced).replaceFirst("[^\\r\\n]*", "");
            opening = "EXECUTE STATEMENT SET BEGIN " + furtherLines.replaceAll("[^\\r\\n]", " ");
        }
        int grownBy = opening.length() - replaced;
        return Sql.of(
                opening + statement.text().substring(replaced),
                new TextPosition(statement.start().line(), statement.start().column() - grownBy),
                false);
    }

    /** With spaces for some of its words, so that the others keep their places. */
    private static String blanked(String sql, int... words) {
        var text = new StringBuilder(sql);
        List<SqlToken> tokens = SqlToken.scan(sql);
        for (int index : words) {
            SqlToken word = tokens.get(index);
            text.replace(word.start(), word.end(), " ".repeat(word.text().length()));
        }
        return text.toString();
    }
}
