package dev.millrace.commands.secret;

import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds secrets by what stands before them. It needs no parser, so it works on SQL that does not parse, on JSON and on
 * error messages. Taking too much for a secret only hides it from view: jobs get all text back as it was.
 */
final class SecretFinder {
    private static final String SECRET_WORDS =
            "password|passwd|pwd|passphrase|secret|token|credential|jaas|user[._-]?info"
                    + "|authorization|auth[._-]?params|headers|basic[._-]auth|connection[._-]?string"
                    + "|(?:api|access|private|account|service|shared|sas|keystore|signing|encryption|license)[._-]?key";

    private static final Pattern SECRET_WORD = Pattern.compile(SECRET_WORDS, Pattern.CASE_INSENSITIVE);
    private static final Pattern LEAD = Pattern.compile("://|" + SECRET_WORDS, Pattern.CASE_INSENSITIVE);

    /** Options that hold a secret word and no secret. */
    private static final Pattern HARMLESS_KEY = Pattern.compile(
            "fields\\..*|.*[._-](?:url|uri|source|class|provider|location|path|file|enabled?|ms|timeout|type)");

    private static final String GAP = "(?:\\s|--[^\\n]{0,1000}\\n|/\\*.{0,1000}?\\*/){0,200}+";

    /** Between a key and its quoted value. Broken SQL may lack the sign, but then the key is quoted too. */
    private static final Pattern BEFORE_QUOTED_VALUE =
            Pattern.compile("(?:['\"`’”]?" + GAP + "(?:=>|=+|:)|['\"`]\\s)" + GAP + "(?=['\"`‘“])", Pattern.DOTALL);

    private static final Pattern BARE_VALUE = Pattern.compile("(['\"`]?)(\\s*)[=:]\\s*([^\\s'\"`&;,(){}]+)");
    private static final Pattern URL_CREDENTIALS = Pattern.compile("(?:[^\\s/:@'\"]*:)?([^\\s/'\"]+)@");
    private static final int LONGEST_KEY = 300;

    private final String text;
    private final UnaryOperator<String> replacement;
    private final StringBuilder result = new StringBuilder();
    private int copied;

    private SecretFinder(String text, UnaryOperator<String> replacement) {
        this.text = text;
        this.replacement = replacement;
    }

    static boolean isSecretKey(String key) {
        return SECRET_WORD.matcher(key).find()
                && !HARMLESS_KEY.matcher(key.toLowerCase(Locale.ROOT)).matches();
    }

    /** The text with each secret in it replaced. A quoted secret is passed on as it is written, without its quotes. */
    static String replaceAll(String text, UnaryOperator<String> replacement) {
        var finder = new SecretFinder(text, replacement);
        Matcher lead = LEAD.matcher(text);
        for (int from = 0; lead.find(from); ) {
            from = text.charAt(lead.start()) == ':' ? finder.afterScheme(lead.end()) : finder.afterWord(lead.start());
        }
        return finder.result.append(text, finder.copied, text.length()).toString();
    }

    /** Like the other steps, returns where the search goes on. */
    private int afterScheme(int start) {
        Matcher credentials = at(URL_CREDENTIALS, start);
        return credentials.lookingAt() ? replace(credentials.start(1), credentials.end(1)) : start;
    }

    private int afterWord(int wordStart) {
        int start = wordStart;
        while (start > copied && wordStart - start < LONGEST_KEY && isKeyCharacter(text.charAt(start - 1))) {
            start--;
        }
        int end = wordStart;
        while (end < text.length() && isKeyCharacter(text.charAt(end))) {
            end++;
        }
        if (!isSecretKey(text.substring(start, end))) {
            return end;
        }
        Matcher quoted = at(BEFORE_QUOTED_VALUE, end);
        if (quoted.lookingAt()) {
            return replace(quoted.end() + 1, closingQuote(quoted.end()));
        }
        Matcher bare = at(BARE_VALUE, end);
        return bare.lookingAt() && takesBareValue(start, bare) ? replace(bare.start(3), bare.end(3)) : end;
    }

    /** True for {@code ?token=x}, {@code 'token' = x} and {@code SET token = x}, but not for {@code ON token = t.id}. */
    private boolean takesBareValue(int keyStart, Matcher bare) {
        String before = text.substring(Math.max(0, keyStart - 4), keyStart);
        return bare.group(2).isEmpty() || bare.group(1).equals("'") || before.equalsIgnoreCase("SET ");
    }

    /** An unclosed literal runs to the end of the text. */
    private int closingQuote(int opening) {
        char quote = switch (text.charAt(opening)) {
            case '‘' -> '’';
            case '“' -> '”';
            default -> text.charAt(opening);
        };
        for (int i = opening + 1; i < text.length(); i++) {
            boolean doubled = i + 1 < text.length() && text.charAt(i + 1) == quote;
            if (text.charAt(i) == quote && !doubled) {
                return i;
            } else if (text.charAt(i) == quote || (quote == '"' && text.charAt(i) == '\\')) {
                i++;
            }
        }
        return text.length();
    }

    private int replace(int start, int end) {
        if (start < end) {
            result.append(text, copied, start).append(replacement.apply(text.substring(start, end)));
            copied = end;
        }
        return end;
    }

    private Matcher at(Pattern pattern, int start) {
        return pattern.matcher(text).region(start, Math.min(text.length(), start + 20_000));
    }

    private static boolean isKeyCharacter(char c) {
        return Character.isLetterOrDigit(c) || c == '.' || c == '_' || c == '-';
    }
}
