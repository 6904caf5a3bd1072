package dev.millrace.engine.function;

import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;

/** The classes that every job finds on its cluster, which are also this process's own. */
final class FlinkRuntime {
    static final ClassLoader LOADER = FlinkRuntime.class.getClassLoader();

    private static final List<String> PARENT_FIRST =
            List.of(CoreOptions.getParentFirstLoaderPatterns(new Configuration()));

    private FlinkRuntime() {}

    /** Whether a job's class loader asks the runtime for this class before it looks in the job's JARs. */
    static boolean goesFirst(String className) {
        for (String prefix : PARENT_FIRST) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    static boolean has(String entryName) {
        return LOADER.getResource(entryName) != null;
    }
}
