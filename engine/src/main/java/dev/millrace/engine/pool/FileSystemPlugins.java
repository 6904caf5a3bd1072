package dev.millrace.engine.pool;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.DirectoryBasedPluginFinder;

/** Loads the operator's file systems, such as S3, which a cluster in one process does not do by itself. */
final class FileSystemPlugins {
    private FileSystemPlugins() {}

    static void load(Configuration configuration) throws IOException {
        String folder = configuration.getString("millrace.plugins-dir", "");
        if (!folder.isEmpty()) {
            FileSystem.initialize(
                    configuration,
                    new DefaultPluginManager(
                            new DirectoryBasedPluginFinder(Path.of(folder)).findPlugins(),
                            CoreOptions.getPluginParentFirstLoaderPatterns(configuration)));
        }
    }
}
