package dev.millrace.api.access;

import static dev.millrace.schemas.command.ErrorCode.UNAUTHENTICATED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ApiToken;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Millrace's own bearer tokens. They are too long to guess, so a plain hash protects the stored ones. */
public final class ApiTokens {
    /** Lets a scanner for leaked credentials know one. */
    private static final String PREFIX = "millrace_";

    private static final int RANDOM_BYTES = 32;
    private static final int ID_LENGTH = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private ApiTokens() {}

    public static String generate() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** What goes on record of a token. */
    public static ApiToken describe(String token, String principal, String description, @Nullable Instant expiresAt) {
        String hash = hash(token);
        return new ApiToken(hash.substring(0, ID_LENGTH), hash, principal, description, expiresAt);
    }

    /** Empty if it is no token of this installation, or no longer one. */
    static Optional<String> principalOf(String token, Catalog installation, Instant now) {
        String hash = hash(token);
        Optional<ApiToken> stored = installation
                .find(ObjectRefs.token(hash.substring(0, ID_LENGTH)), ApiToken.class)
                .filter(found -> MessageDigest.isEqual(found.getHash().getBytes(UTF_8), hash.getBytes(UTF_8)));
        stored.map(ApiToken::getExpiresAt).filter(end -> !now.isBefore(end)).ifPresent(end -> {
            throw new Refusal(UNAUTHENTICATED, "The token expired at %s. Ask an admin for a new one.".formatted(end));
        });
        return stored.map(ApiToken::getPrincipal);
    }

    private static String hash(String token) {
        return Hashing.sha256().hashString(token, UTF_8).toString();
    }
}
