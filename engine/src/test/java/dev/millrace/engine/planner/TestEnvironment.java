package dev.millrace.engine.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.Absent;
import dev.millrace.calls.planner.Answered;
import dev.millrace.calls.planner.ArtifactFile;
import dev.millrace.calls.planner.ArtifactFiles;
import dev.millrace.calls.planner.FunctionInspected;
import dev.millrace.calls.planner.GetObject;
import dev.millrace.calls.planner.InspectFunction;
import dev.millrace.calls.planner.ListObjects;
import dev.millrace.calls.planner.Names;
import dev.millrace.calls.planner.PlanStatement;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.calls.planner.ResolveJar;
import dev.millrace.calls.planner.ResolveOptions;
import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.engine.function.FunctionInspector;
import dev.millrace.engine.internals.PlannerStatics;
import dev.millrace.schemas.ArtifactUri;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.FunctionKind;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.request.PutDatabase;
import dev.millrace.schemas.request.PutFunctions;
import dev.millrace.schemas.request.PutTable;
import dev.millrace.schemas.request.PutView;
import dev.millrace.testkit.TestJar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;

/** Plays the service for a planner: keeps a catalog in memory, and answers its calls. */
final class TestEnvironment {
    static final String NAME = "my-env";
    static final String FUNCTIONS_URI = "cmf://my-env/udfs.jar";

    private static final byte[] FUNCTIONS =
            Examples.tag("one").example(Examples.SPLIT, Examples.LETTERS).bytes();

    final List<SpecificRecord> calls = new ArrayList<>();
    final TestTopics topics = new TestTopics();
    final Map<ObjectRef, ViewOutline> outlines = new HashMap<>();
    final Path folder;

    private final Map<ObjectRef, SpecificRecord> objects = new HashMap<>();
    private final Map<String, List<ArtifactFile>> artifacts = new HashMap<>();

    private TestEnvironment(Path folder) {
        Binary.trustGeneratedRecords();
        this.folder = folder;
    }

    /** Has table users (name, age), and functions tag, words and letters. */
    static TestEnvironment withUsersAndFunctions(Path folder) {
        var env = new TestEnvironment(folder);
        env.fileTable("users", "name STRING, age INT", "ada,36", "émile,41");
        env.upload("udfs.jar", FUNCTIONS);
        env.function("tag", "Tag", FUNCTIONS_URI);
        env.function("words", "Split", FUNCTIONS_URI);
        env.function("letters", "Letters", FUNCTIONS_URI);
        return env;
    }

    static PlanStatement.Builder statement(String sql) {
        return PlanStatement.newBuilder()
                .setEnvironment(NAME)
                .setSql(sql)
                .setCurrentCatalog(ObjectRefs.catalogName(NAME))
                .setCurrentDatabase("default")
                .setParallelism(1)
                .setConfiguration(Map.of())
                .setQueryOverrides(Map.of())
                .setInsertOverrides(Map.of());
    }

    /** Returns the unpinned URI. */
    String upload(String name, TestJar jar) {
        return upload(name, jar.bytes());
    }

    private String upload(String name, byte[] jar) {
        List<ArtifactFile> versions = artifacts.computeIfAbsent(name, first -> new ArrayList<>());
        String digest = UUID.randomUUID().toString();
        versions.add(new ArtifactFile(
                new ResolvedArtifact(name, versions.size() + 1, digest),
                write(digest, jar).toString()));
        return "cmf://" + NAME + "/" + name;
    }

    void function(String name, String exampleClass, String uri) {
        ddl("CREATE FUNCTION %s AS 'com.example.%s' USING JAR '%s'".formatted(name, exampleClass, uri));
    }

    /** Registers each public class in the source that extends another and is not final, by its name after the prefix. */
    void functionsOf(String source, String prefix) {
        List<String> classes = Pattern.compile("public (?:static )?class (\\w+) (?:extends|\\{\\n)")
                .matcher(source)
                .results()
                .map(match -> match.group(1))
                .toList();
        String outer = classes.get(0);
        String uri = upload(outer.toLowerCase(Locale.ROOT) + ".jar", new TestJar().example(source));
        classes.stream()
                .skip(1)
                .forEach(name -> function(prefix + name.toLowerCase(Locale.ROOT), outer + "$" + name, uri));
    }

    /** As if registration had checked nothing. */
    void uncheckedFunction(String name, String exampleClass, String uri) {
        var spec = new FunctionSpec("default", name, "com.example." + exampleClass, List.of(uri));
        objects.put(ObjectRefs.function(spec), new CatalogFunction(spec, FunctionKind.SCALAR, List.of(), List.of()));
    }

    void fileTable(String name, String columns, String... lines) {
        ddl("CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                .formatted(name, columns, write(name, String.join("\n", lines).getBytes(UTF_8))));
    }

    private Path write(String name, byte[] content) {
        try {
            return Files.write(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Plans DDL, stores what it puts, and returns its request. */
    Object ddl(String sql) {
        return ddl(statement(sql));
    }

    Object ddl(PlanStatement.Builder statement) {
        Object request = plan(statement, PlannedChange.class).getRequest();
        topics.carryOut(request);
        if (request instanceof PutTable put) {
            objects.put(
                    ObjectRefs.table(
                            put.getTable().getDatabase(), put.getTable().getName()),
                    put.getTable());
        } else if (request instanceof PutView put) {
            objects.put(
                    ObjectRefs.view(put.getView().getDatabase(), put.getView().getName()), put.getView());
        } else if (request instanceof PutDatabase put) {
            objects.put(ObjectRefs.database(put.getDatabase().getName()), put.getDatabase());
        } else if (request instanceof PutFunctions put) {
            put.getFunctions().forEach(this::register);
        }
        return request;
    }

    PlannedJob job(String sql) {
        return job(statement(sql));
    }

    PlannedJob job(PlanStatement.Builder statement) {
        return plan(statement, PlannedJob.class);
    }

    List<List<String>> answer(String sql) {
        return TestCluster.fold(plan(statement(sql), Answered.class).getRows());
    }

    String rejection(String sql) {
        return rejection(statement(sql));
    }

    String rejection(PlanStatement.Builder statement) {
        return plan(statement, Rejected.class).getMessage();
    }

    /** The answer makes the trip through its wire format, as it does between processes. */
    <T extends SpecificRecord> T plan(PlanStatement.Builder statement, Class<T> expected) {
        // A test's cluster shares this JVM, and leaves its generated classes where the planner looks for its own.
        PlannerStatics.forgetCompile();
        SpecificRecord answer = StatementPlanner.plan(statement.build(), this::answerCall);
        assertThat(answer.getClass())
                .as(() -> statement.getSql() + (answer instanceof Rejected ? " gave " + answer : ""))
                .isEqualTo(expected);
        return Binary.decode(expected, Binary.encode(answer));
    }

    private void register(FunctionSpec spec) {
        List<ArtifactFile> jars = spec.getJarUris().stream()
                .map(uri -> (ArtifactFile) resolve(uri))
                .toList();
        SpecificRecord answer = FunctionInspector.answer(new InspectFunction(spec.getClassName(), jars));
        assertThat(answer).isInstanceOf(FunctionInspected.class);
        var found = (FunctionInspected) answer;
        List<ResolvedArtifact> resolved =
                jars.stream().map(ArtifactFile::getArtifact).toList();
        objects.put(
                ObjectRefs.function(spec), new CatalogFunction(spec, found.getKind(), found.getSignatures(), resolved));
    }

    SpecificRecord answerCall(SpecificRecord call) {
        calls.add(call);
        Optional<SpecificRecord> ofTopics = topics.answer(call);
        if (ofTopics.isPresent()) {
            return ofTopics.get();
        } else if (call instanceof GetObject get) {
            return outlines.containsKey(get.getObject())
                    ? outlines.get(get.getObject())
                    : objects.getOrDefault(get.getObject(), new Absent());
        } else if (call instanceof ListObjects list) {
            return new Names(objects.keySet().stream()
                    .filter(ref ->
                            ref.getKind() == list.getKind() && ref.getDatabase().equals(list.getDatabase()))
                    .map(ObjectRef::getName)
                    .sorted()
                    .toList());
        } else if (call instanceof ResolveJar jar) {
            return resolve(jar.getUri());
        } else if (call instanceof ResolveOptions options) {
            return options;
        }
        return new ArtifactFiles(artifacts.values().stream()
                .map(versions -> versions.get(versions.size() - 1))
                .toList());
    }

    private SpecificRecord resolve(String text) {
        ArtifactUri uri = ArtifactUri.parse(text, NAME);
        List<ArtifactFile> versions = artifacts.get(uri.artifact());
        return versions == null
                ? new Rejected("Artifact '%s' does not exist.".formatted(uri.artifact()), null)
                : versions.get(uri.version().orElse(versions.size()) - 1);
    }
}
