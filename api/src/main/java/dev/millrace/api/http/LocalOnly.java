package dev.millrace.api.http;

import static dev.millrace.schemas.command.ErrorCode.FORBIDDEN;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.millrace.schemas.Refusal;
import org.jspecify.annotations.Nullable;

/** Without a login, a page open in the user's browser could upload and run code. This keeps such pages out. */
final class LocalOnly {
    private LocalOnly() {}

    /** Takes the headers Host, Origin and Sec-Fetch-Site, none of which a page can forge. */
    static void check(@Nullable String host, @Nullable String origin, @Nullable String fetchSite) {
        // After DNS rebinding a foreign page has the same origin as this server, but still its own host name.
        if (host != null && !isLoopback(host)) {
            throw new Refusal(
                    FORBIDDEN,
                    "This server has no login, so it answers only to localhost or a loopback address in the Host header.");
        }
        if (isForeign("http://" + host, origin, fetchSite) && isForeign("https://" + host, origin, fetchSite)) {
            throw new Refusal(
                    FORBIDDEN,
                    "This server has no login, so it refuses requests that a web page of another origin sent.");
        }
    }

    static boolean isForeign(String ownOrigin, @Nullable String origin, @Nullable String fetchSite) {
        return (origin != null && !origin.equalsIgnoreCase(ownOrigin))
                || (fetchSite != null && !fetchSite.equals("same-origin") && !fetchSite.equals("none"));
    }

    private static boolean isLoopback(String hostHeader) {
        try {
            String name = HostAndPort.fromString(hostHeader).getHost();
            return name.equalsIgnoreCase("localhost")
                    || InetAddresses.forString(name).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }
}
