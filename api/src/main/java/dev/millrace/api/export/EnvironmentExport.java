package dev.millrace.api.export;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.millrace.api.http.Resources;
import dev.millrace.api.statement.ScheduleJson;
import dev.millrace.client.model.V1Project;
import dev.millrace.client.model.V1ProjectExport;
import dev.millrace.client.model.V1ProjectFile;
import dev.millrace.client.model.V1ProjectJar;
import dev.millrace.projections.audit.CatalogScript;
import dev.millrace.projections.audit.Makers;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.Dependencies;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.PinnedCatalog;
import dev.millrace.projections.statement.StatementTexts;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.ArtifactVersion;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.catalog.ProjectVersion;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.sql.SqlStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files and JARs of a project that, once applied to the environment, changes nothing. */
final class EnvironmentExport {
    private static final int LONGEST_NAME = 100;

    private final Catalog catalog;
    private final List<V1ProjectFile> files = new ArrayList<>();
    private final Set<String> takenPaths = new HashSet<>();
    private final Set<String> usedArtifacts = new HashSet<>();
    private final List<String> remarks = new ArrayList<>();

    private EnvironmentExport(Catalog catalog) {
        this.catalog = catalog;
    }

    static V1ProjectExport of(Catalog catalog, List<Statement> open) {
        var export = new EnvironmentExport(catalog);
        export.addObjects();
        open.stream()
                .filter(EnvironmentExport::isInsert)
                .sorted(Comparator.comparing(Statement::getName))
                .forEach(export::add);
        return new V1ProjectExport()
                .revision(catalog.revision())
                .project(new V1Project()
                        .name(projectName(catalog, open))
                        .files(export.files)
                        .jars(export.jars()))
                .remarks(export.remarks);
    }

    /** That of the project which the environment came from, if it is just one, so that the export can take its place. */
    private static String projectName(Catalog catalog, List<Statement> open) {
        List<String> makers = Stream.concat(
                        Dependencies.sqlObjects(catalog).map(object -> Makers.of(catalog, object)),
                        open.stream().map(statement -> Makers.of(statement, catalog.history())))
                .flatMap(Optional::stream)
                .map(ProjectVersion::getName)
                .distinct()
                .toList();
        return makers.size() == 1 ? makers.get(0) : Ascii.truncate(catalog.environmentName(), LONGEST_NAME, "");
    }

    private void addObjects() {
        addAll("databases", catalog.databases().stream().flatMap(database -> CatalogScript.sql(database).stream()));
        addAll("functions", catalog.functions().stream().map(this::sql));
        for (Table table : catalog.tables()) {
            use(Dependencies.artifactsOf(catalog, table));
            add("tables/", fileName(table.getDatabase(), table.getName()), CatalogScript.sql(table) + ";\n");
        }
        catalog.views()
                .forEach(view ->
                        add("views/", fileName(view.getDatabase(), view.getName()), CatalogScript.sql(view) + ";\n"));
    }

    private void add(Statement statement) {
        StatementSpec spec = StatementTexts.withText(statement.getSpec(), StatementTexts.intended(statement));
        if (SqlStatement.split(spec.getSql()).stream().anyMatch(SqlStatement::createsTableAs)) {
            remarks.add("Statement %s is left out, since a project cannot hold CREATE TABLE … AS. It goes on running."
                    .formatted(statement.getName()));
            return;
        }
        if (!PinnedCatalog.outdated(statement, catalog.history()).isEmpty()) {
            remarks.add("Statement %s runs an earlier version of the catalog, so applying the project upgrades it."
                    .formatted(statement.getName()));
        }
        if (spec.getStopped()) {
            remarks.add("Statement %s is stopped. It stays so here, but would start in another environment."
                    .formatted(statement.getName()));
        }
        Lifecycle.compilation(statement).map(Compilation::getArtifacts).ifPresent(this::use);
        add("inserts/", statement.getName(), spec.getSql().stripTrailing() + "\n")
                .computePoolName(Strings.emptyToNull(spec.getComputePoolName()))
                .parallelism(spec.getParallelism())
                .savepointSchedule(ScheduleJson.json(spec.getSavepointSchedule()))
                .properties(spec.getProperties())
                .flinkConfiguration(spec.getFlinkConfiguration());
    }

    /** A bare name is the project's JAR, which is the latest version. Any other version keeps its URI. */
    private String sql(CatalogFunction function) {
        use(function.getArtifacts());
        List<String> uris = function.getSpec().getJarUris().stream()
                .map(uri -> {
                    ResolvedArtifact jar = catalog.resolve(uri);
                    int latest = latest(jar.getName()).getVersion();
                    return jar.getVersion() == latest ? jar.getName() : uri;
                })
                .toList();
        return CatalogScript.sql(
                FunctionSpec.newBuilder(function.getSpec()).setJarUris(uris).build());
    }

    /** Connectors and formats count as used, since a table finds them without naming their JAR. */
    private List<V1ProjectJar> jars() {
        return catalog.artifacts().stream()
                .map(artifact -> latest(artifact.getName()))
                .filter(jar -> usedArtifacts.contains(jar.getArtifact())
                        || jar.getContents().getDeclaresFactories())
                .map(jar -> new V1ProjectJar().name(jar.getArtifact()).checksum(Resources.checksum(jar.getDigest())))
                .toList();
    }

    private ArtifactVersion latest(String artifact) {
        return catalog.requireArtifactVersion(artifact, OptionalInt.empty());
    }

    private void use(List<ResolvedArtifact> artifacts) {
        artifacts.forEach(artifact -> usedArtifacts.add(artifact.getName()));
    }

    private void addAll(String name, Stream<String> statements) {
        String text = statements.map(sql -> sql + ";\n").collect(Collectors.joining());
        if (!text.isEmpty()) {
            add("", name, text);
        }
    }

    /** Some file systems ignore case. A name that is taken gets a folder, since an insert's file must keep its name. */
    private V1ProjectFile add(String folder, String name, String text) {
        String path = folder + name + ".sql";
        for (int number = 2; !takenPaths.add(path.toLowerCase(Locale.ROOT)); number++) {
            path = folder + number + "/" + name + ".sql";
        }
        V1ProjectFile file = new V1ProjectFile().path(path).text(text);
        files.add(file);
        return file;
    }

    private static String fileName(String database, String name) {
        String whole = database.equals(ObjectRefs.DEFAULT_DATABASE) ? name : database + "." + name;
        return Ascii.truncate(whole.replaceAll("^\\.|[^-\\w.]", "_"), LONGEST_NAME, "");
    }

    private static boolean isInsert(Statement statement) {
        return !Lifecycle.isDryRun(statement)
                && SqlStatement.split(statement.getSpec().getSql()).stream().anyMatch(SqlStatement::inserts);
    }
}
