package dev.millrace.engine.internals;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.formats.avro.AvroFormatFactory;
import org.junit.jupiter.api.Test;

/** A call that a new Flink has dropped fails to compile. These rules confine what would compile and then go wrong. */
class InternalsBoundaryTest {
    private static final JavaClasses ENGINE = new ClassFileImporter().importPath("target/classes");
    private static final String INTERNALS = "dev.millrace.engine.internals..";
    private static final Pattern REFLECTION = Pattern.compile("org\\.apache\\.commons\\.lang3\\.reflect\\..*"
            + "|java\\.lang\\.reflect\\.(\\w+\\.(setAccessible|trySetAccessible|invoke)|Proxy\\..*)"
            + "|java\\.lang\\.Class\\.getDeclared(Field|Method|Constructor)s?"
            + "|java\\.lang\\.invoke\\.MethodHandles\\..*"
            + "|org\\.apache\\.flink\\.table\\.planner\\..*");

    @Test
    void onlyOnePackageReflectsOnFlinkOrReachesItsPlanner() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNALS)
                // These look into users' objects.
                .and()
                .haveNameNotMatching(".*\\.(FieldCopier|SizeEstimator|DriverRemoval)")
                .should()
                .accessTargetWhere(describe("reflects", InternalsBoundaryTest::reflects))
                .check(ENGINE);
    }

    /** Flink may give such a type a new method, or stop calling one. StandInsTest holds what each of these assumes. */
    @Test
    void fewClassesElsewhereExtendATypeThatIsNotFlinksApi() {
        assertThat(ENGINE.stream()
                        .filter(type -> !type.getPackageName().contains(".internals"))
                        .filter(type -> Stream.concat(
                                        type.getRawSuperclass().stream(), type.getRawInterfaces().stream())
                                .anyMatch(InternalsBoundaryTest::isInternalToFlink))
                        .map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(StandInsTest.classNames());
    }

    @Test
    void whatTravelsWithAJobNeedsOnlyAStockFlink() throws IOException {
        String[] travelling = travellingPackages();

        classes()
                .that()
                .resideInAnyPackage(travelling)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ArrayUtils.addAll(
                        travelling,
                        "",
                        "java..",
                        "javax.net.ssl..",
                        "javax.security..",
                        // A registry format names these as its libraries, which are then sent along.
                        "com.google.protobuf..",
                        "com.google.type..",
                        "com.squareup.wire..",
                        "dev.harrel.jsonschema..",
                        "kotlin..",
                        "okio..",
                        "org.apache.flink..",
                        "org.apache.commons.io..",
                        "org.apache.commons.lang3..",
                        "org.apache.commons.text..",
                        "org.codehaus..",
                        "org.objenesis..",
                        "org.slf4j..",
                        "org.jspecify.."))
                .check(ENGINE);
    }

    /** On a session cluster, the older Apache Commons in that JAR win over Flink's in every job that uses Avro. */
    @Test
    void whatTravelsWithAJobLinksAgainstTheLibrariesInTheAvroFormatsJar() throws IOException {
        JavaClasses older;
        try (var jar = new JarFile(Libraries.holding(AvroFormatFactory.class).getPath())) {
            older = new ClassFileImporter()
                    .withImportOption(location -> location.contains("!/org/apache/commons/"))
                    .importJar(jar);
        }
        Set<String> members = older.stream()
                .flatMap(type -> type.getMembers().stream())
                .map(JavaMember::getFullName)
                .collect(Collectors.toSet());
        List<String> travelling = List.of(travellingPackages());

        assertThat(ENGINE.stream()
                        .filter(type -> travelling.contains(type.getPackageName()))
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .flatMap(access -> access.getTarget().resolveMember().stream()
                                .filter(member ->
                                        older.contain(member.getOwner().getName()))
                                .filter(member -> !members.contains(member.getFullName()))
                                .map(member -> access.getDescription())))
                .isEmpty();
    }

    private static String[] travellingPackages() throws IOException {
        return Pattern.compile("<include>(dev/millrace/.*)/\\*\\.java</include>")
                .matcher(Files.readString(Path.of("pom.xml")))
                .results()
                .map(include -> include.group(1).replace('/', '.'))
                .toArray(String[]::new);
    }

    private static boolean reflects(JavaAccess<?> access) {
        return REFLECTION
                .matcher(access.getTargetOwner().getName() + "." + access.getName())
                .matches();
    }

    private static boolean isInternalToFlink(JavaClass type) {
        return type.getName().matches("org\\.apache\\.flink\\.(?!(avro\\.)?shaded).*")
                // Part of Kafka's API, under the connector's package.
                && !type.getSimpleName().equals("SecurityProviderCreator")
                && !isApi(type);
    }

    private static boolean isApi(JavaClass type) {
        return List.of("Public", "PublicEvolving").stream()
                        .anyMatch(mark -> type.isAnnotatedWith("org.apache.flink.annotation." + mark))
                || type.getEnclosingClass().filter(InternalsBoundaryTest::isApi).isPresent();
    }
}
