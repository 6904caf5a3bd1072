package dev.millrace.app.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;

/** Sends what Java's HTTP client refuses to: a foreign Host, a false length, a malformed line. */
final class RawHttp {
    private RawHttp() {}

    /** Returns the whole reply, status line first. */
    static String send(String requestLine, byte[] body, String... headers) throws IOException {
        try (Socket socket = new Socket(Api.SERVER.getHost(), Api.SERVER.getPort())) {
            socket.setSoTimeout(30_000);
            String head =
                    requestLine + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(ISO_8859_1));
            socket.getOutputStream().write(body);
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }
}
