package dev.millrace.engine.planner.script;

import static java.util.stream.Collectors.toSet;

import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.statement.SqlError;
import dev.millrace.sql.SqlStatement;
import dev.millrace.sql.SqlToken;
import dev.millrace.sql.TextPosition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SQL statement of a script, as Flink's parser gets it.
 *
 * @param start where in the script it starts
 * @param replacesTemporary whether it was written as CREATE OR REPLACE TEMPORARY. Its text reads CREATE TEMPORARY.
 * @param addedQuotes where its text has a quote that the user did not type
 */
public record Sql(
        String text,
        List<SqlToken> tokens,
        TextPosition start,
        boolean replacesTemporary,
        List<TextPosition> addedQuotes) {
    static Sql of(String typed, TextPosition start, boolean replacesTemporary) {
        String text = BareNames.quoteIn(typed);
        return new Sql(text, SqlToken.scan(text), start, replacesTemporary, BareNames.quotesAddedTo(typed));
    }

    /** The names, in lower case, that {@code text} follows with a parenthesis: all that could be function calls. */
    public static Set<String> calledNames(String text) {
        return calls(SqlToken.scan(text)).map(SqlToken::lowerCaseName).collect(toSet());
    }

    /** What the service and its clients know of it too. */
    public SqlStatement statement() {
        return new SqlStatement(text, tokens, start);
    }

    public boolean startsWith(String... phrases) {
        return statement().startsWith(phrases);
    }

    /** Whether it is, or explains, a statement that writes. INSERT is reserved, so it can be nothing else. */
    public boolean inserts() {
        return statement().createsTableAs() || tokens.stream().anyMatch(token -> token.is("INSERT"));
    }

    /** Whether it may have a {@code *} that stands for columns. */
    public boolean selectsAll() {
        return IntStream.range(1, tokens.size())
                        .anyMatch(
                                i -> tokens.get(i).is("*") && !tokens.get(i - 1).is("("))
                || IntStream.range(0, tokens.size()).anyMatch(i -> tokens.get(i).is("TABLE") && i != 1);
    }

    public boolean mentions(String name) {
        return tokens.stream()
                .anyMatch(token -> token.isName() && token.lowerCaseName().equalsIgnoreCase(name));
    }

    public boolean has(String... words) {
        return IntStream.range(0, tokens.size()).anyMatch(i -> SqlToken.follow(tokens, i, words));
    }

    /** Whether it has an ORDER BY outside all parentheses. */
    public boolean ordersItsResult() {
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            depth += nesting(tokens.get(i));
            if (depth == 0 && SqlToken.follow(tokens, i, "ORDER", "BY")) {
                return true;
            }
        }
        return false;
    }

    /** Where it first calls the function, counted from its own start. */
    public Optional<TextPosition> positionOfCall(String name) {
        return calls(tokens)
                .filter(call -> call.lowerCaseName().equalsIgnoreCase(name))
                .map(call -> TextPosition.START.after(text.substring(0, call.start())))
                .findFirst();
    }

    /** Takes a place that counts from its own start. Empty past the end of a line. */
    public Optional<Integer> characterAt(TextPosition own) {
        return text.lines()
                .skip(own.line() - 1L)
                .findFirst()
                .filter(line -> own.column() > 0 && own.column() <= line.length())
                .map(line -> line.codePointAt(own.column() - 1));
    }

    /** Refuses it as a whole. The wording has {@code %s} where the place goes. */
    public Refusal refusal(String wording) {
        return refusalAt(TextPosition.START, wording.replace("%s", ""), place -> wording.replace("%s", " at " + place));
    }

    /** Takes a place that counts from this statement's start, the cause alone, and how to word it with the place. */
    public Refusal refusalAt(TextPosition own, String cause, Function<TextPosition, String> wording) {
        int added = (int) addedQuotes.stream()
                .filter(quote -> quote.line() == own.line() && quote.column() < own.column())
                .count();
        TextPosition place = start.resolve(new TextPosition(own.line(), own.column() - added));
        return new Refusal(ErrorCode.INVALID, wording.apply(place), new SqlError(cause, place.line(), place.column()));
    }

    int depth() {
        int depth = 0;
        int deepest = 0;
        for (SqlToken token : tokens) {
            depth += nesting(token);
            deepest = Math.max(deepest, depth);
        }
        return deepest;
    }

    private static Stream<SqlToken> calls(List<SqlToken> tokens) {
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.get(i).isName() && SqlToken.follow(tokens, i + 1, "("))
                .mapToObj(tokens::get);
    }

    private static int nesting(SqlToken token) {
        if (token.is("(") || token.is("[")) {
            return 1;
        }
        return token.is(")") || token.is("]") ? -1 : 0;
    }
}
