package dev.millrace.bench.alone;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one JVM uses, as Linux and jcmd tell it. */
record Usage(ProcessHandle process) {
    Duration cpuTime() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    long residentMegabytes() throws IOException {
        return status("VmRSS") >> 10;
    }

    long peakMegabytes() throws IOException {
        return status("VmHWM") >> 10;
    }

    long threads() throws IOException {
        return status("Threads");
    }

    long fileHandles() throws IOException {
        try (Stream<Path> handles = Files.list(proc("fd"))) {
            return handles.count();
        }
    }

    Path workingFolder() throws IOException {
        return Files.readSymbolicLink(proc("cwd"));
    }

    /** Twice, since a class loader that awaits its cleaner goes only in the second collection. */
    void collectGarbage() throws IOException {
        jcmd("GC.run");
        jcmd("GC.run");
    }

    long metaspaceMegabytes() throws IOException {
        return find("Metaspace\\s+used (\\d+)K", jcmd("GC.heap_info")) >> 10;
    }

    private long status(String field) throws IOException {
        return find(field + ":\\s+(\\d+)", Files.readString(proc("status")));
    }

    private Path proc(String name) {
        return Path.of("/proc", String.valueOf(process.pid()), name);
    }

    private String jcmd(String command) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process asking = new ProcessBuilder(jcmd.toString(), String.valueOf(process.pid()), command)
                .redirectErrorStream(true)
                .start();
        try (var output = asking.getInputStream()) {
            return new String(output.readAllBytes(), UTF_8);
        }
    }

    private static long find(String pattern, String text) throws IOException {
        Matcher found = Pattern.compile(pattern).matcher(text);
        if (!found.find()) {
            throw new IOException("No %s in: %s".formatted(pattern, text));
        }
        return Long.parseLong(found.group(1));
    }
}
