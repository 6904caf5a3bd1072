package dev.millrace.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The built checkout that the system property {@code millrace.home} names, and JVMs to run what it holds. */
public final class Checkout {
    public static final Path HOME = Path.of(System.getProperty("millrace.home"));

    /** The option that speeds up any JVM whose class path starts with the service's libraries. */
    public static final String SERVICE_ARCHIVE =
            "-XX:SharedArchiveFile=" + HOME.resolve("engine/target/class-archives/service.jsa");

    private Checkout() {}

    /** The start of a command line, for a JVM that shares few cores with many others and has to start quickly. */
    public static List<String> leanJava(String heap) {
        return java(
                "-Xmx" + heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote");
    }

    /** The start of a command line, to which more can be added. */
    public static List<String> java(String... options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        return command;
    }

    /** What the launcher runs for a server, without the build that it would start in the middle of Maven's. */
    public static List<String> millrace(List<String> jvmOptions) {
        List<String> command = java(
                "@" + HOME.resolve("app/jvm.options"),
                "-XX:TieredStopAtLevel=1",
                SERVICE_ARCHIVE,
                "-Dmillrace.engine=" + HOME.resolve("engine/target/lib"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", HOME.resolve("app/target/lib") + "/*", "dev.millrace.app.Main"));
        return command;
    }
}
