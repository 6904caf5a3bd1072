package dev.millrace.compiler.pool;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Where jobs on local pools keep checkpoints and savepoints, unless their pool says otherwise.
 *
 * @param root a URL in one of Flink's file systems
 * @param plugins a folder laid out as Flink's own of that name
 * @param options Flink's configuration of those file systems
 */
public record JobStorage(String root, Optional<Path> plugins, Map<String, String> options) {
    public static JobStorage in(Path folder) {
        return new JobStorage("file:" + folder.toAbsolutePath(), Optional.empty(), Map.of());
    }

    /** It reaches a pool over its channel, so that no password is on a command line. */
    Map<String, String> configuration() {
        Map<String, String> all = new HashMap<>(options);
        plugins.ifPresent(folder ->
                all.put("millrace.plugins-dir", folder.toAbsolutePath().toString()));
        return all;
    }
}
