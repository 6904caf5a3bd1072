package dev.millrace.app.kubernetes;

import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A test class with an API server and a Millrace of its own, and an environment for each test. */
@Tag("slow")
abstract class OnKubernetes {
    @TempDir
    static Path folder;

    static TestKubernetes kubernetes;
    static ServerProcess server;

    final Env env = server.newEnvironment();

    @BeforeAll
    static void start() throws IOException {
        kubernetes = new TestKubernetes(folder);
        server = new ServerProcess(
                "--kubeconfig=" + kubernetes.kubeconfig(), "--kubernetes-rest-address=" + kubernetes.restAddresses());
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
        kubernetes.close();
    }
}
