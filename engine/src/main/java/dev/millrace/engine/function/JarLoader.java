package dev.millrace.engine.function;

import dev.millrace.engine.task.JdbcDrivers;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.sql.DriverManager;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.jspecify.annotations.Nullable;

/**
 * Defines user classes, choosing between JARs and runtime as a job's class loader will. The JVM resolves user code's
 * references through {@link #loadClass}, so that is where the allowlist applies; Flink comes in by {@link #find}.
 */
final class JarLoader extends URLClassLoader {
    /** Marks the frames of user code in a stack trace. */
    static final String NAME = "artifacts";

    static {
        registerAsParallelCapable();
        // Or a JAR whose resource was read by URL would stay open for the life of the process.
        URLConnection.setDefaultUseCaches("jar", false);
    }

    private static final AtomicLong CLASSES_DEFINED = new AtomicLong();

    private final Allowlist allowlist = Allowlist.configured();

    JarLoader() {
        super(NAME, new URL[0], FlinkRuntime.LOADER);
    }

    static boolean isUserCode(StackTraceElement frame) {
        return NAME.equals(frame.getClassLoaderName());
    }

    /** By all loaders of this process. */
    static long classesDefined() {
        return CLASSES_DEFINED.get();
    }

    static String entryName(String className) {
        return className.replace('.', '/') + ".class";
    }

    static byte[] bytecode(URL classFile) {
        return Failable.call(() -> IOUtils.toByteArray(classFile));
    }

    static List<MethodNode> methodsOf(Class<?> type) {
        var node = new ClassNode();
        new ClassReader(bytecode(type.getResource("/" + entryName(type.getName()))))
                .accept(node, ClassReader.SKIP_FRAMES);
        return node.methods;
    }

    @Override
    protected void addURL(URL jar) {
        super.addURL(jar);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = find(name);
        if (found.getClassLoader() != this && !allowlist.allows(name) && findResource(entryName(name)) == null) {
            throw new Allowlist.BlockedClassException(name);
        }
        return found;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> defined = super.findClass(name);
        CLASSES_DEFINED.incrementAndGet();
        return defined;
    }

    Class<?> find(String name) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (!FlinkRuntime.goesFirst(name) && findResource(entryName(name)) != null) {
                return findClass(name);
            }
            return super.loadClass(name, false);
        }
    }

    @Override
    public void close() throws IOException {
        // The JVM notes each class that user code has resolved through this loader.
        if (findLoadedClass(DriverManager.class.getName()) != null) {
            JdbcDrivers.deregister(this);
        }
        super.close();
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : FlinkRuntime.LOADER.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> resources = Collections.list(findResources(name));
        resources.addAll(Collections.list(FlinkRuntime.LOADER.getResources(name)));
        return Collections.enumeration(resources);
    }
}
