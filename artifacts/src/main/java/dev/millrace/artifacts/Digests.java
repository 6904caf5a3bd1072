package dev.millrace.artifacts;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import java.util.regex.Pattern;

/** The form of a blob's name. Nothing else ever becomes part of a path or a key. */
final class Digests {
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{64}");

    private Digests() {}

    static boolean isDigest(String text) {
        return FORM.matcher(text).matches();
    }

    static String checked(String text) {
        if (!isDigest(text)) {
            throw new Refusal(
                    INVALID, "'%.80s' is not a digest. Give the SHA-256 as 64 lower-case hex digits.".formatted(text));
        }
        return text;
    }
}
