package dev.millrace.commands.secret;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.avro.specific.SpecificRecord;

/** Opens sealed text for one piece of work, and remembers what it opened so as to keep it out of that work's output. */
public final class Revealer {
    /** Shorter values occur in ordinary words, so they are masked only where a secret's key precedes them. */
    private static final int SHORTEST_SCRUBBED = 4;

    private final Secrets secrets;
    private final String environment;
    private final Set<String> longestFirst = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    Revealer(Secrets secrets, String environment) {
        this.secrets = secrets;
        this.environment = environment;
    }

    public String reveal(String text) {
        return secrets.reveal(environment, text, this::remember);
    }

    public Map<String, String> reveal(Map<String, String> options) {
        Map<String, String> revealed = new LinkedHashMap<>();
        options.forEach((key, value) -> revealed.put(key, reveal(value)));
        return revealed;
    }

    public SpecificRecord reveal(SpecificRecord catalogObject) {
        return SecretFields.rewrite(catalogObject, this::reveal, this::reveal);
    }

    /** The text with every revealed value, and all else that looks like a secret, masked. */
    public String scrub(String text) {
        String scrubbed = text;
        for (String secret : longestFirst) {
            scrubbed = scrubbed.replace(secret, Secrets.MASK);
        }
        return SecretFinder.replaceAll(Secrets.mask(scrubbed), secret -> Secrets.MASK);
    }

    private void remember(String secret) {
        if (secret.length() >= SHORTEST_SCRUBBED) {
            longestFirst.add(secret);
            longestFirst.add(secret.replace("''", "'"));
            longestFirst.add(secret.replace("'", "''"));
            // A JAAS string is sealed whole, and an error may quote just the password in it.
            SecretFinder.replaceAll(secret, inner -> {
                if (inner.length() >= SHORTEST_SCRUBBED) {
                    longestFirst.add(inner);
                }
                return inner;
            });
        }
    }
}
