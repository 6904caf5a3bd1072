package dev.millrace.app.serve;

import dev.millrace.api.ApiServer;
import dev.millrace.api.ApiSettings;
import dev.millrace.api.Backend;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** Starts the HTTP listener. */
final class ApiWiring {
    private ApiWiring() {}

    static ApiServer start(Parts parts, int port, BooleanSupplier ready, Resources resources) {
        var settings = new ApiSettings(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                (long) parts.options().maxUploadMegabytes << 20);
        var backend = new Backend(
                parts.log().commands(),
                parts.log().projections(),
                parts.secrets(),
                parts.blobs(),
                parts.children().results().results(),
                parts.children().logs(),
                ready);
        return resources.add(ApiServer.start(settings, backend));
    }
}
