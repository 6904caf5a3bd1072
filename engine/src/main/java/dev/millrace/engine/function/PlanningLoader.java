package dev.millrace.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.isolation.IsolatedJars;
import dev.millrace.engine.planner.cases.TableStandIns;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.util.MutableURLClassLoader;
import org.jspecify.annotations.Nullable;

/** Flink's view of the user's JARs: every class, but only those table factories that the statement asked for. */
final class PlanningLoader extends MutableURLClassLoader implements IsolatedJars.Host {
    static {
        registerAsParallelCapable();
    }

    private static final String LEGACY_FACTORIES =
            "META-INF/services/org.apache.flink.table.legacy.factories.TableFactory";

    /** Flink looks for these for each table that it reads, and would open its own JARs again every time. */
    private static final List<String> BUILT_IN_LEGACY_FACTORIES = Factories.builtInClasses(LEGACY_FACTORIES);

    private final JarLoader jars;
    private final IsolatedJars.Host isolated;
    private final Set<String> factoryClasses = new LinkedHashSet<>(Factories.BUILT_IN_CLASSES);

    PlanningLoader(JarLoader jars, IsolatedJars.Host isolated) {
        super(new URL[0], FlinkRuntime.LOADER);
        this.jars = jars;
        this.isolated = isolated;
    }

    @Override
    public ClassLoader loaderOf(IsolatedJars wanted) {
        return isolated.loaderOf(wanted);
    }

    void showFactory(String className) {
        factoryClasses.add(className);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return jars.find(name);
    }

    @Override
    public @Nullable URL getResource(String name) {
        return jars.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (name.equals(Factories.SERVICE_FILE)) {
            return Collections.enumeration(List.of(inMemory(name, factoryClasses)));
        } else if (!name.equals(LEGACY_FACTORIES)) {
            return jars.getResources(name);
        } else if (TableStandIns.areInForce()) {
            // Flink asks these directly, for a table with 'connector.type', so nothing could stand in for that table.
            return Collections.emptyEnumeration();
        }
        List<URL> lists = Collections.list(jars.findResources(name));
        lists.add(inMemory(name, BUILT_IN_LEGACY_FACTORIES));
        return Collections.enumeration(lists);
    }

    @Override
    public URL[] getURLs() {
        return jars.getURLs();
    }

    @Override
    public void addURL(URL url) {
        throw new UnsupportedOperationException("JARs are added through UserCode, which checks them: " + url);
    }

    /** A statement's classes are loaded once, so that a type is the same class wherever it appears. */
    @Override
    public MutableURLClassLoader copy() {
        return this;
    }

    private static URL inMemory(String serviceFile, Collection<String> classNames) throws IOException {
        String text = String.join("\n", classNames);
        return new URL("memory", "", -1, serviceFile, new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(text.getBytes(UTF_8));
                    }
                };
            }
        });
    }
}
