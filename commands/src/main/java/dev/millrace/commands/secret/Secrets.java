package dev.millrace.commands.secret;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Environment;
import dev.millrace.schemas.statement.Statement;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Seals the secrets in a text by replacing each with its encryption, so that the rest stays readable in the log.
 * Revealing gives back exactly the original. A sealed value opens only in the environment that it was sealed for.
 */
public final class Secrets {
    public static final String MASK = "******";

    private static final String OPENING = "${sealed:";
    private static final Pattern SEALED = Pattern.compile("\\$\\{sealed:([A-Za-z0-9_-]*+)}");

    private final Aead aead;

    public Secrets(Aead aead) {
        this.aead = aead;
    }

    /** The text as replies show it. */
    public static String mask(String text) {
        return text.contains(OPENING) ? SEALED.matcher(text).replaceAll(MASK) : text;
    }

    /** For SQL and any other text but JSON, which {@link JsonSecrets} keeps well formed. */
    public String seal(String environment, String text) {
        // Text that only looks sealed could be someone else's, copied from the log to have it opened.
        return text.contains(OPENING)
                ? sealValue(environment, text)
                : SecretFinder.replaceAll(text, secret -> sealValue(environment, secret));
    }

    /** Keeps the stored text if the given one is the same, whether masked or in the clear. */
    public String seal(String environment, String text, @Nullable String stored) {
        return stored != null && isSame(environment, text, stored) ? stored : seal(environment, text);
    }

    /** For options and configuration. Like a text, each value that has not changed stays as it is stored. */
    public Map<String, String> seal(String environment, Map<String, String> options, Map<String, String> stored) {
        Map<String, String> result = new LinkedHashMap<>();
        options.forEach((key, value) -> {
            String old = stored.get(key);
            if (old != null && isSame(environment, value, old)) {
                result.put(key, old);
            } else {
                boolean secret = SecretFinder.isSecretKey(key) && !value.isEmpty();
                result.put(key, secret ? sealValue(environment, value) : seal(environment, value));
            }
        });
        return result;
    }

    /** For work that needs real values, and whose output must be cleaned of them. */
    public Revealer revealer(String environment) {
        return new Revealer(this, environment);
    }

    /** One that already knows every secret that the statement's current run was given, for cleaning its errors and logs. */
    public Revealer revealerFor(Statement statement, History history) {
        Revealer revealer = revealer(statement.getEnvironment());
        Catalog catalog = history.at(Lifecycle.currentRun(statement).getOrder().getCatalogRevision());
        revealer.reveal(statement.getSpec().getSql());
        revealer.reveal(statement.getSpec().getProperties());
        revealer.reveal(statement.getSpec().getFlinkConfiguration());
        catalog.environment().map(Environment::getSpec).ifPresent(defaults -> {
            revealer.reveal(defaults.getDetachedDefaults());
            revealer.reveal(defaults.getInteractiveDefaults());
        });
        Lifecycle.compilation(statement).stream()
                .flatMap(compiled -> compiled.getDependencies().stream())
                .flatMap(ref -> catalog.object(ref).stream())
                .forEach(revealer::reveal);
        return revealer;
    }

    String reveal(String environment, String text, Consumer<String> onSecret) {
        if (!text.contains(OPENING)) {
            return text;
        }
        return SEALED.matcher(text).replaceAll(found -> {
            String secret = open(environment, found.group(1));
            onSecret.accept(secret);
            return Matcher.quoteReplacement(secret);
        });
    }

    private boolean isSame(String environment, String text, String stored) {
        return text.equals(mask(stored)) || text.equals(reveal(environment, stored, secret -> {}));
    }

    private String sealValue(String environment, String secret) {
        if (secret.equals(MASK)) {
            throw new Refusal(
                    INVALID,
                    "A secret's value is %s, which is how Millrace hides one. Put in the real value.".formatted(MASK));
        }
        try {
            byte[] encrypted = aead.encrypt(secret.getBytes(UTF_8), environment.getBytes(UTF_8));
            return OPENING + Base64.getUrlEncoder().withoutPadding().encodeToString(encrypted) + "}";
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot encrypt with the secret key", e);
        }
    }

    private String open(String environment, String encoded) {
        try {
            return new String(aead.decrypt(Base64.getUrlDecoder().decode(encoded), environment.getBytes(UTF_8)), UTF_8);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new Refusal(
                    UNPROCESSABLE,
                    "A stored secret was sealed with another key than this installation has. Restore that key file, or state the secret again.");
        }
    }
}
