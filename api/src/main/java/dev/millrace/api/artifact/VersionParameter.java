package dev.millrace.api.artifact;

import dev.millrace.api.http.Exchange;
import dev.millrace.api.http.Query;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.catalog.ArtifactVersion;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The ?version= parameter: a number, or the keyword that is also its default. */
public final class VersionParameter {
    private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,8}");

    private VersionParameter() {}

    /** The version that a request names, of the artifact in its path. */
    public static ArtifactVersion resolve(Exchange exchange, Catalog catalog) {
        return catalog.requireArtifactVersion(exchange.path("artifact"), orLatest(exchange));
    }

    public static OptionalInt orLatest(Exchange exchange) {
        return numberOr("latest", exchange.query());
    }

    public static OptionalInt orAll(Exchange exchange) {
        return numberOr("all", exchange.query());
    }

    /** An empty value is refused: from a script's unset variable, it would otherwise delete every version. */
    private static OptionalInt numberOr(String keyword, Query query) {
        String text = query.exact("version").orElse(keyword);
        if (text.equals(keyword)) {
            return OptionalInt.empty();
        }
        if (!NUMBER.matcher(text).matches()) {
            throw Query.refused("version", "must be a version number from 1, or '%s'".formatted(keyword));
        }
        return OptionalInt.of(Integer.parseInt(text));
    }
}
