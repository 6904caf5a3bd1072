package dev.millrace.app.serve;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Run Millrace, with its own Kafka broker and Flink cluster, until it is stopped.")
public final class ServeCommand implements Callable<Integer> {
    @Mixin
    private final ServeOptions options = new ServeOptions();

    /** Starts a server that runs until the JVM ends, and says where it is. */
    public static Server launch(ServeOptions options) throws Exception {
        var resources = new Resources();
        Runtime.getRuntime().addShutdownHook(new Thread(resources::close, "shutdown"));
        Server server = Server.start(options, resources);
        System.out.printf(
                """
                Millrace is ready.
                  API    %s/cmf/api/v1
                  Kafka  %s
                  Data   %s
                  Logs   %s
                """,
                server.url(),
                server.bootstrapServers(),
                server.data().root(),
                server.data().logs());
        return server;
    }

    @Override
    public Integer call() throws Exception {
        launch(options);
        Thread.currentThread().join();
        return 0;
    }
}
