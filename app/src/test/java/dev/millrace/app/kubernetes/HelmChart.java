package dev.millrace.app.kubernetes;

import static dev.millrace.testkit.Checkout.HOME;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Preconditions;
import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The chart, as the program in {@code -Dhelm} renders it with the guide's values. */
final class HelmChart {
    private HelmChart() {}

    static List<JsonNode> render(Path folder, String namespace, String... changes) throws Exception {
        Path values = Files.writeString(folder.resolve("values.yaml"), yamlIn("helm.md", "image:"));
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("helm"),
                "template",
                "millrace",
                HOME + "/deploy/helm",
                "-n",
                namespace,
                "-f",
                values.toString()));
        Stream.of(changes).forEach(change -> command.addAll(List.of("--set", change)));
        var helm = new ProcessBuilder(command).redirectErrorStream(true);
        helm.environment().put("KUBECONFIG", folder.resolve("none").toString());
        Process process = helm.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Preconditions.checkState(process.waitFor() == 0, output);
        return new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(output)
                .readAll();
    }

    static String yamlIn(String page, String mark) throws IOException {
        return Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(HOME.resolve("docs").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(mark))
                .findFirst()
                .orElseThrow();
    }

    static JsonNode only(String kind, List<JsonNode> chart) {
        return chart.stream()
                .filter(resource -> resource.path("kind").asText().equals(kind))
                .collect(MoreCollectors.onlyElement());
    }
}
