package dev.millrace.schemas;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code cmf://environment/artifact[?version=N]} URI. With no version it means the latest at the reader's revision. */
public record ArtifactUri(String environment, String artifact, OptionalInt version) {
    private static final String SCHEME = "cmf://";
    private static final Pattern FORM =
            Pattern.compile("cmf://([^/?#\\s]+)/([^/?#\\s]+)(?:\\?version=(?:latest|([1-9][0-9]{0,8})))?");

    /** Throws {@link Refusal} unless the text names an artifact of {@code environment}. */
    public static ArtifactUri parse(String text, String environment) {
        if (!text.startsWith(SCHEME)) {
            throw new Refusal(
                    INVALID,
                    "JAR '%s' is not a cmf:// URI. Upload the file as an artifact and use cmf://%s/<artifact>."
                            .formatted(text, environment));
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new Refusal(
                    INVALID,
                    "JAR '%s' is malformed. Write cmf://%s/<artifact>, and add ?version=N (from 1) to pin a version."
                            .formatted(text, environment));
        }
        if (!parts.group(1).equals(environment)) {
            throw new Refusal(
                    INVALID,
                    "JAR '%s' belongs to environment '%s', and '%s' can use only its own artifacts. Upload it here too."
                            .formatted(text, parts.group(1), environment));
        }
        String version = parts.group(3);
        return new ArtifactUri(
                environment,
                parts.group(2),
                version == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(version)));
    }

    public static ArtifactUri pinned(String environment, String artifact, int version) {
        return new ArtifactUri(environment, artifact, OptionalInt.of(version));
    }

    /** Whether it means the latest version of that artifact, whichever that is. */
    public boolean follows(String name) {
        return artifact.equals(name) && version.isEmpty();
    }

    @Override
    public String toString() {
        return SCHEME + environment + "/" + artifact + (version.isPresent() ? "?version=" + version.getAsInt() : "");
    }
}
