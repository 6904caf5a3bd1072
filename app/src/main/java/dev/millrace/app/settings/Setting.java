package dev.millrace.app.settings;

import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * What the file or the environment says about one option.
 *
 * @param entry the key within an option that is a map, whose sources are merged key by key; otherwise empty
 * @param origin where it was written, for messages
 */
record Setting(OptionSpec option, String entry, List<String> values, String origin) {
    List<Object> identity() {
        return List.of(option.longestName(), entry);
    }

    boolean isOverriddenIn(ParseResult flags) {
        Object value = option.getValue();
        return flags.hasMatchedOption(option) && (!(value instanceof Map<?, ?> given) || given.containsKey(entry));
    }

    List<String> asFlags() {
        String prefix = option.longestName() + "=" + (entry.isEmpty() ? "" : entry + "=");
        return values.stream().map(value -> prefix + value).toList();
    }
}
