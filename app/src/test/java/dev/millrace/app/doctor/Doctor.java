package dev.millrace.app.doctor;

import dev.millrace.app.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** One run of {@code millrace doctor}, with single spaces in its lines. */
public record Doctor(int exitCode, List<String> lines) {
    public static Doctor run(String... flags) {
        var out = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .execute(Stream.concat(Stream.of("doctor"), Stream.of(flags)).toArray(String[]::new));
        return new Doctor(
                exitCode,
                out.toString().lines().map(line -> line.replaceAll(" +", " ")).toList());
    }
}
