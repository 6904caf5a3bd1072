package dev.millrace.commands.secret;

import java.util.Locale;
import java.util.regex.Pattern;

/** Which names stand for a secret. */
final class SecretKeys {
    static final String WORDS = "password|passwd|pwd|passphrase|secret|token|credential|jaas|user[._-]?info"
            + "|authorization|auth[._-]?params|headers|basic[._-]auth|connection[._-]?string"
            + "|(?:api|access|private|account|service|shared|sas|keystore|signing|encryption|license|master|client)[._-]?key"
            + "|(?<![a-z])(?:pass|sig|bearer)(?![a-z])";

    private static final Pattern WORD = Pattern.compile(WORDS, Pattern.CASE_INSENSITIVE);
    private static final Pattern LAST_WORD =
            Pattern.compile("(?:" + WORDS + ")(?:s|[._-]config|[._-]key)?$", Pattern.CASE_INSENSITIVE);

    /** Options that hold a secret word and no secret. */
    private static final Pattern HARMLESS = Pattern.compile(
            "fields\\..*|.*[._-](?:url|uri|source|class|provider|location|path|file|enabled?|ms|timeout|type)");

    private SecretKeys() {}

    static boolean isSecretOption(String key) {
        return WORD.matcher(key).find()
                && !HARMLESS.matcher(key.toLowerCase(Locale.ROOT)).matches();
    }

    /** Stricter, since a label is masked for good: "db-password" is one, and "tokenizer" is not. */
    static boolean isSecretLabel(String key) {
        return LAST_WORD.matcher(key).find();
    }
}
