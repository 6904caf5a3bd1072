package dev.millrace.api.body;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** A JSON or YAML value that knows where it was written. */
sealed interface Value {
    /** Deep enough for a Kubernetes pod template, and far from exhausting a thread's stack. */
    int MAX_DEPTH = 64;

    Position position();

    record Position(int line, int column) {
        @Override
        public String toString() {
            return "line %d, column %d".formatted(line, column);
        }
    }

    record Mapping(Position position, Map<String, Value> members) implements Value {}

    record Sequence(Position position, List<Value> elements) implements Value {}

    /**
     * A string, number, boolean or null.
     *
     * @param text as written, so that YAML's 1.10 is not read as 1.1 where text is wanted
     * @param textual whether it can stand for a string, as any YAML scalar can
     */
    record Scalar(Position position, JsonNode typed, String text, boolean textual) implements Value {}
}
