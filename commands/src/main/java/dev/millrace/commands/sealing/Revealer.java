package dev.millrace.commands.sealing;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.millrace.schemas.DatabasePath;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.KafkaConnection;
import dev.millrace.secrets.KnownValues;
import dev.millrace.secrets.LogScrubber;
import dev.millrace.secrets.OpenText;
import dev.millrace.sql.SecretReference;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens sealed text for one piece of work, and remembers what it opened so as to keep it out of that work's output. */
public final class Revealer implements Disclosure {
    private static final Pattern KIND_OF_LOGIN = Pattern.compile(".*\\.(protocol|mechanism|source|type)");

    private final SecretSealer secrets;
    private final String environment;
    private final KnownValues known = new KnownValues(Long.MAX_VALUE);
    private final Set<SecretReference> references = ConcurrentHashMap.newKeySet();
    private final OpenText open = new OpenText();
    private volatile boolean openedAny;

    Revealer(SecretSealer secrets, String environment) {
        this.secrets = secrets;
        this.environment = environment;
    }

    @Override
    public String reveal(String text) {
        String revealed = secrets.reveal(environment, text, this::remember);
        if (revealed.contains(SecretReference.OPENING)) {
            references.addAll(SecretReference.allIn(revealed));
        }
        open.add(SecretSealer.openPartOf(text, revealed));
        return revealed;
    }

    @Override
    public Map<String, String> reveal(Map<String, String> options) {
        Map<String, String> revealed = new LinkedHashMap<>();
        options.keySet().forEach(open::add);
        options.forEach((key, value) -> revealed.put(key, reveal(value)));
        return revealed;
    }

    /** A connection's properties, with the data of its secret as that is now. */
    public Map<String, String> reveal(KafkaConnection connection, MappedSecrets mapped) {
        Map<String, String> properties = new TreeMap<>();
        connection.getConfig().forEach((key, value) -> properties.put(key, open(value)));
        Stream.ofNullable(connection.getSecretId())
                .flatMap(mapping -> mapped.sealedData(mapping).entrySet().stream())
                .forEach(datum -> properties.put(datum.getKey(), open(datum.getKey(), datum.getValue())));
        return properties;
    }

    /** Text that is JSON stays JSON, whatever characters its secrets hold. */
    public String revealJson(String json) {
        return secrets.reveal(
                environment,
                json,
                secret -> new String(JsonStringEncoder.getInstance().quoteAsString(remember(secret))));
    }

    /** The text with each reference replaced by its secret's present value. Throws a refusal for one that has none. */
    public String resolve(String text, MappedSecrets mapped) {
        if (SecretReference.replaceAll(text, reference -> "").contains(SecretReference.OPENING)) {
            throw new Refusal(INVALID, "A reference to a secret is malformed. Write ${secret:mapping/key}.");
        }
        return SecretReference.replaceAll(text, reference -> open(mapped.sealedValue(reference)));
    }

    /** Masks all that looks like a secret, and every revealed value that the revealed texts do not also have in the clear. */
    public String scrub(String text) {
        return known.scrub(text, open);
    }

    public boolean hasOpenedAny() {
        return openedAny;
    }

    /** Learns each value that the references in what it has revealed have had since that time. */
    void learnReferenced(MappedSecrets mapped, Instant since) {
        references.forEach(
                reference -> mapped.sealedValuesSince(reference, since).forEach(this::open));
    }

    /** The secrets that are sealed in the text. */
    Set<String> secretsIn(String text) {
        Set<String> found = new HashSet<>();
        secrets.reveal(environment, text, secret -> {
            found.add(secret);
            return secret;
        });
        return found;
    }

    String replaceSealed(String text, UnaryOperator<String> replacement) {
        return secrets.reveal(environment, text, replacement);
    }

    /** Learns each secret that the clients of a database have been given since that time. */
    void learnConnections(DatabasePath database, MappedSecrets mapped, Instant since) {
        mapped.connectionsSince(database, since).forEach(connection -> {
            connection.getConfig().values().forEach(this::open);
            Stream.ofNullable(connection.getSecretId())
                    .flatMap(mapping -> mapped.sealedDataSince(mapping, since))
                    .forEach(data -> data.forEach(this::open));
        });
    }

    /** Errors name the kind of a login, and would be riddles with that masked. */
    private String open(String key, String sealedValue) {
        return KIND_OF_LOGIN.matcher(key).matches()
                ? secrets.reveal(ObjectRefs.INSTALLATION, sealedValue, UnaryOperator.identity())
                : open(sealedValue);
    }

    private String open(String sealedValue) {
        return secrets.reveal(ObjectRefs.INSTALLATION, sealedValue, this::remember);
    }

    private String remember(String secret) {
        openedAny = true;
        Set<String> forms = KnownValues.formsOf(secret);
        known.addAll(forms);
        LogScrubber.learn(forms);
        return secret;
    }
}
