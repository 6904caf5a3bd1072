package dev.millrace.api.http;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.handler.GracefulHandler;

/** Lets the requests in flight finish. Jetty's own stop timeout would also wait for connections that are merely idle. */
final class Drain extends GracefulHandler {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    /** From now on every new request, the readiness check too, gets 503. */
    void await() {
        shutdown()
                .copy()
                .exceptionally(stopped -> null)
                .completeOnTimeout(null, LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
