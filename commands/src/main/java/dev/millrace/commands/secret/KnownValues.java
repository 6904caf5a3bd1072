package dev.millrace.commands.secret;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Real values of secrets, in each form that output may quote. Past its capacity it forgets those unused longest. */
final class KnownValues {
    /** Shorter values occur in ordinary words, so they are masked only where a secret's key precedes them. */
    private static final int SHORTEST = 4;

    private final Cache<String, Boolean> values;

    KnownValues(long capacityInCharacters) {
        values = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(capacityInCharacters)
                .<String, Boolean>weigher((value, unused) -> value.length())
                .build();
    }

    static Set<String> formsOf(String secret) {
        Set<String> forms = new HashSet<>(List.of(secret, secret.replace("''", "'"), secret.replace("'", "''")));
        // A JAAS string is sealed whole, and an error may quote just the password in it, or one line of a key.
        SecretFinder.replaceAll(secret, inner -> {
            forms.add(inner);
            return inner;
        });
        secret.lines().map(String::strip).forEach(forms::add);
        forms.add(secret.substring(secret.indexOf(':') + 1));
        forms.removeIf(form -> form.length() < SHORTEST);
        return forms;
    }

    void addAll(Set<String> forms) {
        forms.forEach(form -> values.put(form, true));
    }

    /** The text with these values, and all else that looks like a secret, masked. */
    String scrub(String text) {
        List<String> longestFirst = values.asMap().keySet().stream()
                .filter(text::contains)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String scrubbed = Secrets.mask(text);
        for (String value : longestFirst) {
            scrubbed = scrubbed.replace(value, Secrets.MASK);
        }
        return Secrets.redact(scrubbed);
    }
}
