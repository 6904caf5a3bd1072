package dev.millrace.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.millrace.app.harness.ServerProcess;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBoundariesIT {
    private static final List<String> MODULES =
            List.of("schemas", "artifacts", "projections", "commands", "compiler", "api", "engine", "app");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(MODULES.stream()
                    .map(module -> ServerProcess.HOME.resolve(module + "/target/classes"))
                    .toList());

    @Test
    void eachModuleUsesOnlyThoseBelowIt() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module : MODULES) {
            layers = layers.layer(module).definedBy("dev.millrace." + module + "..");
        }
        layers.whereLayer("schemas")
                .mayNotAccessAnyLayer()
                .whereLayer("artifacts")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("projections")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("engine")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("commands")
                .mayOnlyAccessLayers("schemas", "artifacts", "projections")
                .whereLayer("compiler")
                .mayOnlyBeAccessedByLayers("api", "app")
                .whereLayer("api")
                .mayOnlyBeAccessedByLayers("app")
                .whereLayer("engine")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("app")
                .mayNotBeAccessedByAnyLayer()
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.flink.., engine",
        "io.javalin.., api",
        "picocli.., app",
        "kafka.., app",
        "org.apache.kafka.streams.., projections commands",
        "org.apache.kafka.., projections commands compiler app"
    })
    void eachLibraryStaysInItsModules(String library, String modules) {
        String[] packages = List.of(modules.split(" ", -1)).stream()
                .map(module -> "dev.millrace." + module + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideOutsideOfPackages(packages)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void theServicesClassPathHasNoFlink() {
        assertThat(ServerProcess.HOME.resolve("app/target/lib"))
                .isDirectoryNotContaining("glob:**/{flink,millrace-engine}-*");
    }

    @Test
    void theApiNeitherDecidesNorCompiles() {
        noClasses()
                .that()
                .resideInAPackage("dev.millrace.api..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..commands.decide..",
                        "..commands.kafka..",
                        "..compiler.reconcile..",
                        "..compiler.planner..",
                        "..compiler.process..")
                .check(CLASSES);
    }

    @Test
    void rulesAndFoldsUseNoClockChanceOrOutsideWorld() {
        noClasses()
                .that()
                .resideInAnyPackage("..commands.decide..", "..projections.catalog..", "..projections.statement..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "java.nio.file..", "java.net..", "dev.millrace.artifacts..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .check(CLASSES);
    }
}
