package dev.millrace.engine.function;

import java.util.List;
import java.util.Objects;

/** Boils Flink's nest of type extraction errors down to where it failed and why. */
final class TypeFailures {
    private static final String METHOD = "from method:";

    private TypeFailures() {}

    static String describe(Throwable failure) {
        List<String> messages = LoadFailures.causes(failure).stream()
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .map(message -> message.replaceAll("\\s+", " ").strip())
                .toList();
        String place = messages.stream()
                .filter(message -> message.contains(METHOD))
                .map(message -> "In "
                        + message.substring(message.indexOf(METHOD) + METHOD.length())
                                .strip() + ": ")
                .findFirst()
                .orElse("");
        String reason = messages.stream().reduce((outer, inner) -> inner).orElse("");
        String fix = reason.contains("constructor")
                ? "If it has such a constructor, compile it with -parameters or -g."
                : "Use a type that SQL knows, or add a @DataTypeHint or @FunctionHint.";
        return place + reason + " " + fix;
    }
}
