package dev.millrace.app.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for listeners that have to know theirs before they start. */
public final class Ports {
    private Ports() {}

    /** From below the range that outgoing connections use, so that none takes it before, or between, its uses. */
    public static int free() {
        return ThreadLocalRandom.current()
                .ints(1000, 20_000, 32_000)
                .filter(Ports::isFree)
                .findFirst()
                .orElseThrow();
    }

    public static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
