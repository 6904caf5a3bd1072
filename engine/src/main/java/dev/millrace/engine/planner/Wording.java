package dev.millrace.engine.planner;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.planner.catalog.Functions;
import dev.millrace.schemas.catalog.CatalogFunction;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the messages of Flink and Calcite as plain sentences on one line. */
final class Wording {
    private static final int MAX_EXPECTED = 8;
    private static final Pattern UNEXPECTED =
            Pattern.compile("Encountered \"(.*?)\" at (line \\d+, column \\d+)\\.(.*)", Pattern.DOTALL);
    private static final Pattern KEYWORD = Pattern.compile("keyword '(\\w+)' at (line \\d+, column \\d+)");
    private static final Pattern LEXICAL = Pattern.compile("Lexical error at (line \\d+, column \\d+)");
    private static final Pattern EXPECTED = Pattern.compile("(?m)^ +(\"[^\"]+\"|<\\w+>)");
    private static final Pattern CALL =
            Pattern.compile("(?:Invalid function call:\\n|No match found for function signature )([^(\\n]+)(\\(.*\\))");
    private static final Pattern WRONG_KIND = Pattern.compile(
            "Cannot call table function here: '(.+)'|Function '(?:.*\\.)?(.+)' cannot be used as a table function");

    private Wording() {}

    static Optional<String> syntax(String message) {
        if (!message.contains("SQL parse failed") && !message.contains("Encountered \"<EOF>\"")) {
            return Optional.empty();
        }
        Matcher keyword = KEYWORD.matcher(message);
        if (keyword.find()) {
            return Optional.of(unexpected(keyword.group(1), keyword.group(2), ""));
        }
        Matcher token = UNEXPECTED.matcher(message);
        if (token.find()) {
            return Optional.of(unexpected(token.group(1), token.group(2), token.group(3)));
        }
        Matcher lexical = LEXICAL.matcher(message);
        if (lexical.find()) {
            return Optional.of("Syntax error at %s: a quote or comment is not closed, or a character is not valid here."
                    .formatted(lexical.group(1)));
        }
        return Optional.of(plain(message.replace("SQL parse failed.", "Syntax error:")));
    }

    /** Explains a call that no function, or none of its signatures, matches. */
    static Optional<String> call(List<String> messages, Functions functions) {
        for (String message : messages) {
            Matcher wrongKind = WRONG_KIND.matcher(message);
            if (wrongKind.find()) {
                return functions
                        .called(wrongKind.group(wrongKind.group(1) == null ? 2 : 1))
                        .map(Wording::howToCall);
            }
            Matcher call = CALL.matcher(message);
            if (call.find()) {
                return Optional.of(mismatch(call.group(1), call.group(2), messages, functions));
            }
        }
        return Optional.empty();
    }

    static String plain(String message) {
        if (message.contains("Cannot generate a valid execution plan") || message.contains("not enough rules")) {
            return "Flink cannot run this query: it combines SQL features in a way that is not supported.";
        }
        if (message.startsWith("Sort on a non-time-attribute field")) {
            return "ORDER BY cannot sort a stream. Add LIMIT, order by its time attribute, or read bounded tables in batch mode.";
        }
        String line = message.strip()
                .replaceFirst("^SQL validation failed\\. ", "")
                .replaceAll("(?<=[.:,])\\s*\\n\\s*", " ")
                .replaceAll("\\s*\\n\\s*\\n\\s*", ". ")
                .replaceAll("\\s*\\n\\s*", ", ");
        return line.endsWith(".") || line.endsWith("?") ? line : line + ".";
    }

    /** Puts the position at the end of the first sentence. */
    static String located(String sentences, String position) {
        int end = sentences.indexOf(". ");
        int at = end < 0 ? sentences.length() - 1 : end;
        return sentences.substring(0, at) + " (" + position + ")" + sentences.substring(at);
    }

    private static String unexpected(String found, String position, String expectations) {
        List<String> expected = EXPECTED.matcher(expectations)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        String subject = found.equals("<EOF>") ? "the statement ends too early" : "unexpected \"" + found + "\"";
        String advice = expected.isEmpty() || expected.size() > MAX_EXPECTED
                ? ""
                : " Expected " + String.join(" or ", expected) + ".";
        boolean couldBeName =
                found.matches("\\W*[A-Za-z_]+") && (expectations.isEmpty() || expectations.contains("IDENTIFIER>"));
        return "Syntax error at %s: %s.%s%s"
                .formatted(
                        position,
                        subject,
                        advice,
                        couldBeName ? " A name that is also a keyword needs backticks." : "");
    }

    private static String mismatch(String name, String arguments, List<String> messages, Functions functions) {
        String call = name + arguments;
        Optional<CatalogFunction> function = functions.called(name.substring(name.lastIndexOf('.') + 1));
        String innermost = messages.get(messages.size() - 1);
        if (function.isPresent()) {
            String signatures = function.get().getSignatures().stream()
                    .map(signature -> name + signature)
                    .collect(joining("; "));
            return "Function '%s' cannot be called as %s. It accepts %s.".formatted(name, call, signatures);
        }
        Optional<String> expected = messages.stream()
                .filter(message -> message.contains("signatures are:"))
                .map(message -> message.substring(message.indexOf("signatures are:") + "signatures are:".length()))
                .findFirst();
        if (expected.isPresent()) {
            return "Function '%s' cannot be called as %s. It accepts %s".formatted(name, call, plain(expected.get()));
        }
        return innermost.contains("No match found")
                ? "No function matches %s. SHOW FUNCTIONS lists those that exist, and CREATE FUNCTION adds one."
                        .formatted(call)
                : "The call %s is not valid. %s".formatted(call, plain(innermost));
    }

    private static String howToCall(CatalogFunction function) {
        String usage = switch (function.getKind()) {
            case TABLE, ASYNC_TABLE ->
                "a table function. Call it in FROM, as in SELECT * FROM t, LATERAL TABLE(%s(...)).";
            case PROCESS_TABLE -> "a process table function. Call it in FROM, as in SELECT * FROM %s(TABLE t).";
            case SCALAR, ASYNC_SCALAR -> "a scalar function. Call it in an expression, as in SELECT %s(...) FROM t.";
            case AGGREGATE, TABLE_AGGREGATE ->
                "an aggregate function. Call it on groups, as in SELECT k, %s(...) FROM t GROUP BY k.";
        };
        String name = function.getSpec().getName();
        return "Function '" + name + "' is " + usage.replace("%s", name);
    }
}
