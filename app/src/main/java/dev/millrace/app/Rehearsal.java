package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Runs client commands against a stand-in server, so that the launcher can put the classes that they load into a
 * class-data archive. Its one reply serves as a list, a statement and a page of results.
 */
final class Rehearsal {
    private static final byte[] REPLY = """
            {"items": [{"name": "e"}], "results": {"data": [{"op": 0, "row": ["1"]}]},
             "status": {"phase": "COMPLETED", "traits": {"isBounded": true, "isAppendOnly": true,
                        "schema": {"columns": [{"name": "n", "type": {"type": "INTEGER"}}]}}}}
            """.getBytes(UTF_8);

    private Rehearsal() {}

    /** Takes a JAR that holds functions. */
    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            exchange.sendResponseHeaders(200, REPLY.length);
            exchange.getResponseBody().write(REPLY);
            exchange.close();
        });
        server.start();
        String url = "--url=http://127.0.0.1:" + server.getAddress().getPort();
        try {
            Main.run("deploy", arguments[0], url);
            Main.run("sql", "-e", "VALUES 1", url);
            Main.run("function", "list", "-o", "json", url);
            Main.run("statement", "list", url);
            Main.run("history", url);
            Main.run("--help");
        } finally {
            server.stop(0);
        }
    }
}
