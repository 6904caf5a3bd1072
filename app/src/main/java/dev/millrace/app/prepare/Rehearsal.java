package dev.millrace.app.prepare;

import dev.millrace.app.Main;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.serve.ServeCommand;
import dev.millrace.app.serve.ServeOptions;
import dev.millrace.pools.process.ClassArchives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs a server and client commands in the working folder, and archives there the classes that each JVM loaded. */
final class Rehearsal {
    static final String CLASS_LIST = "service.classes";

    private static final String SCRIPT = """
            CREATE TABLE users (name STRING, age INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s');
            CREATE FUNCTION loud AS 'com.example.ToUpperCase' USING JAR 'cmf://rehearsal/udfs.jar';
            SELECT loud(name), age + 1 FROM users WHERE age > 1;
            SELECT name, COUNT(*) FROM users GROUP BY name;
            SHOW USER FUNCTIONS;
            """;

    private static final String PROJECT = """
            CREATE TABLE visits (name STRING, seen TIMESTAMP(3), WATERMARK FOR seen AS seen) WITH ('connector' = 'datagen');
            CREATE TABLE ages (name STRING, age INT) WITH ('connector' = 'blackhole');
            CREATE VIEW visitors AS SELECT u.* FROM visits v JOIN users u ON v.name = u.name;
            CREATE VIEW totals AS SELECT loud(name) AS name, SUM(age) AS age FROM visitors GROUP BY name;
            INSERT INTO ages SELECT * FROM totals;
            """;

    private Rehearsal() {}

    /** Takes the example JAR. It halts at the end, which also ends the children: nothing here is worth a shutdown. */
    public static void main(String[] arguments) {
        try {
            perform(arguments[0]);
            archive(Path.of("").toAbsolutePath());
        } catch (Exception e) {
            System.err.println(e);
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void perform(String jar) throws Exception {
        Main.run("--help");
        String url = ServeCommand.launch(
                        CommandLine.populateCommand(new ServeOptions(), "--port=" + Ports.free(), "--data-dir=data"))
                .url();
        Path users = Files.writeString(Path.of("users.csv"), "Ada,36\n").toAbsolutePath();
        Path project = Files.createDirectory(Path.of("project"));
        Files.writeString(project.resolve("ages.sql"), PROJECT);
        for (List<String> command : List.of(
                List.of("env", "create", "rehearsal"),
                List.of("deploy", jar),
                List.of("sql", "-e", SCRIPT.formatted(users.toString().replace("'", "''"))),
                List.of("plan", project.toString()),
                List.of("function", "list", "-o", "json"),
                List.of("artifact", "list"),
                List.of("pool", "list"),
                List.of("statement", "list"),
                List.of("history"))) {
            String[] words = Stream.concat(command.stream(), Stream.of("--url=" + url, "--env=rehearsal"))
                    .toArray(String[]::new);
            if (Main.run(words) != 0) {
                Runtime.getRuntime().halt(1); // The command has said why.
            }
        }
    }

    /**
     * Only a dump from a class list takes the old class files of picocli and Kafka's metrics. Only one from a live JVM
     * takes the classes that Flink loads from nested JARs.
     */
    private static void archive(Path folder) throws IOException, InterruptedException {
        List<JdkTool> dumps = new ArrayList<>();
        for (Map.Entry<String, Long> child : ClassArchives.recorders().entrySet()) {
            String archive = '"' + folder.resolve(child.getKey()).toString() + '"';
            dumps.add(JdkTool.start(
                    "jcmd", folder, List.of(child.getValue().toString(), "VM.cds", "dynamic_dump", archive)));
        }
        Files.copy(folder.resolve(CLASS_LIST), folder.resolve("loaded.classes"));
        dumps.add(JdkTool.start(
                "java",
                folder,
                List.of(
                        "-Xshare:dump",
                        "-XX:+UseSerialGC",
                        "-XX:SharedClassListFile=loaded.classes",
                        "-XX:SharedArchiveFile=service.jsa",
                        "-cp",
                        System.getProperty("java.class.path"))));
        for (JdkTool dump : dumps) {
            dump.await();
        }
    }
}
