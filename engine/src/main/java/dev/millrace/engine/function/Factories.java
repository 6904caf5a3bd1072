package dev.millrace.engine.function;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.calls.planner.ArtifactFile;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.TableArtifacts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Finds the JAR that provides a connector or a format. A factory tells its identifier only by running. */
final class Factories {
    static final String SERVICE_FILE = "META-INF/services/" + Factory.class.getName();
    static final List<String> BUILT_IN_CLASSES = builtInClasses(SERVICE_FILE);

    private static final int BROKEN_NAMED = 3;
    static final Set<String> BUILT_IN_IDENTIFIERS =
            load(BUILT_IN_CLASSES, FlinkRuntime.LOADER, List.of()).classes().keySet();
    private static final Map<String, Declared> BY_CLASS_PATH = ArtifactJars.newFactCache();

    /** One identifier may have several classes, such as a source's and a sink's. */
    record Provider(ArtifactFile jar, List<String> classNames) {}

    /** What one JAR declares: classes by identifier, and why each of the others cannot load. */
    private record Declared(Map<String, List<String>> classes, List<String> broken) {}

    private Factories() {}

    static List<String> builtInClasses(String serviceFile) {
        return Failable.call(() -> listedIn(FlinkRuntime.LOADER.getResources(serviceFile)));
    }

    /** Empty if no JAR has it, unless a broken factory might have been the one. */
    static Optional<Provider> find(String identifier, List<ArtifactFile> inUse, Supplier<List<ArtifactFile>> others) {
        Optional<Provider> provider = providerAmong(inUse, identifier, inUse);
        if (provider.isPresent()) {
            return provider;
        }
        List<ArtifactFile> candidates = others.get();
        provider = providerAmong(candidates, identifier, inUse);
        if (provider.isEmpty()) {
            String broken = Stream.concat(inUse.stream(), candidates.stream())
                    .flatMap(jar -> declaredBy(jar, inUse).broken().stream())
                    .distinct()
                    .limit(BROKEN_NAMED)
                    .collect(Collectors.joining(" "));
            if (!broken.isEmpty()) {
                throw new Refusal(
                        INVALID,
                        "No connector or format '%s' is built in or could be loaded from an artifact. %s"
                                .formatted(identifier, broken));
            }
        }
        return provider;
    }

    private static Optional<Provider> providerAmong(
            List<ArtifactFile> jars, String identifier, List<ArtifactFile> inUse) {
        List<Provider> providers = jars.stream()
                .map(jar -> new Provider(jar, declaredBy(jar, inUse).classes().getOrDefault(identifier, List.of())))
                .filter(provider -> !provider.classNames().isEmpty())
                .toList();
        if (providers.size() > 1) {
            throw new Refusal(
                    INVALID,
                    "The connector or format '%s' is provided by both %s. Delete all but one, or choose with the table's '%s' or with ADD JAR."
                            .formatted(
                                    identifier,
                                    ArtifactJars.describe(providers.stream()
                                            .map(Provider::jar)
                                            .toList()),
                                    TableArtifacts.OPTION));
        }
        return providers.stream().findFirst();
    }

    /** A factory that cannot load alone may be a thin one, whose libraries the statement has added. */
    private static Declared declaredBy(ArtifactFile jar, List<ArtifactFile> inUse) {
        Declared alone = declaredByFirst(List.of(jar));
        return alone.broken().isEmpty()
                ? alone
                : declaredByFirst(
                        Stream.concat(Stream.of(jar), inUse.stream()).distinct().toList());
    }

    private static Declared declaredByFirst(List<ArtifactFile> jars) {
        String classPath = jars.stream().map(ArtifactFile::getArtifact).toList().toString();
        return BY_CLASS_PATH.computeIfAbsent(classPath, unknown -> {
            try (var loader = new JarLoader();
                    var context = TemporaryClassLoaderContext.of(loader)) {
                loader.addURL(ArtifactJars.url(jars.get(0)));
                List<String> classNames = new ArrayList<>(listedIn(loader.findResources(SERVICE_FILE)));
                classNames.removeAll(BUILT_IN_CLASSES);
                jars.forEach(jar -> loader.addURL(ArtifactJars.url(jar)));
                return load(classNames, loader, jars);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Declared load(List<String> classNames, ClassLoader loader, List<ArtifactFile> jars) {
        var declared = new Declared(new HashMap<>(), new ArrayList<>());
        for (String className : classNames) {
            try {
                Factory factory = Class.forName(className, true, loader)
                        .asSubclass(Factory.class)
                        .getConstructor()
                        .newInstance();
                declared.classes()
                        .computeIfAbsent(factory.factoryIdentifier(), identifier -> new ArrayList<>())
                        .add(className);
            } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
                declared.broken()
                        .add("Factory %s in %s cannot load: %s"
                                .formatted(className, ArtifactJars.describe(jars), LoadFailures.describe(e, jars)));
            }
        }
        return declared;
    }

    private static List<String> listedIn(Enumeration<URL> serviceFiles) {
        return Collections.list(serviceFiles).stream()
                .flatMap(file ->
                        Failable.call(() -> IOUtils.toString(file, UTF_8)).lines())
                .map(line -> line.replaceAll("\uFEFF|#.*", "").strip())
                .filter(line -> !line.isEmpty())
                .distinct()
                .toList();
    }
}
