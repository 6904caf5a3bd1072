package dev.millrace.commands.project;

import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;
import static java.util.stream.Collectors.joining;

import dev.millrace.calls.planner.Rejected;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.SqlError;
import dev.millrace.sql.SqlStatement;
import dev.millrace.sql.TextPosition;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** One statement of a project's file, after the lines of that file which it runs with, such as SET and USE. */
record ProjectScript(String file, List<SqlStatement> parts) {
    private static final String SEPARATOR = ";\n";

    static ProjectScript of(String file, List<SqlStatement> prelude, SqlStatement main) {
        return new ProjectScript(
                file, Stream.concat(prelude.stream(), Stream.of(main)).toList());
    }

    String sql() {
        return parts.stream().map(SqlStatement::text).collect(joining(SEPARATOR));
    }

    SqlStatement main() {
        return parts.get(parts.size() - 1);
    }

    /** Whether it runs with a setting or a temporary object, under which a stored view may have other types. */
    boolean altersSession() {
        return !parts.subList(0, parts.size() - 1).stream().allMatch(line -> line.startsWith("USE"));
    }

    Place place() {
        return Place.of(file, main().start());
    }

    /** Where in the file the refusal points, or else where the statement starts. */
    Place placeOf(Refusal refusal) {
        SqlError error = refusal.error();
        int line = error == null ? 0 : error.getLine();
        for (SqlStatement part : parts) {
            int lines = TextPosition.START.after(part.text()).line();
            if (error != null && line >= 1 && line <= lines) {
                return Place.of(file, part.start().resolve(new TextPosition(line, error.getColumn())));
            }
            line -= lines;
        }
        return place();
    }

    /** Throws the planner's rejection as a refusal. */
    static SpecificRecord accepted(SpecificRecord answer) {
        if (answer instanceof Rejected rejected) {
            throw new Refusal(
                    UNPROCESSABLE, rejected.getMessage(), rejected.getCause() instanceof SqlError error ? error : null);
        }
        return answer;
    }
}
