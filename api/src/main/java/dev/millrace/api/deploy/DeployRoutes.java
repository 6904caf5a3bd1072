package dev.millrace.api.deploy;

import com.google.common.collect.Sets;
import dev.millrace.api.http.Exchange;
import dev.millrace.api.http.LogAccess;
import dev.millrace.api.http.Query;
import dev.millrace.api.http.Resources;
import dev.millrace.api.http.Routes;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.artifacts.JarReader;
import dev.millrace.client.Operation;
import dev.millrace.client.model.V1ArtifactName;
import dev.millrace.client.model.V1DeployPlan;
import dev.millrace.client.model.V1DeployRequest;
import dev.millrace.client.model.V1JarOutline;
import dev.millrace.commands.admission.ArtifactNames;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.Dependencies;
import dev.millrace.projections.catalog.History;
import dev.millrace.schemas.ArtifactUri;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ArtifactVersion;
import dev.millrace.schemas.catalog.FunctionClass;
import dev.millrace.schemas.command.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.Set;

/** Advice for a client that deploys a JAR. These routes change nothing. */
public record DeployRoutes(LogAccess log, BlobStore blobs) {

    public void addTo(Routes routes) {
        routes.on(Operation.NAME_ARTIFACT, this::name);
        routes.on(Operation.PLAN_DEPLOY, this::plan);
    }

    private void name(Exchange exchange) {
        String file = exchange.query()
                .exact("file")
                .orElseThrow(() -> Query.refused("file", "is missing. Give the file's name"));
        exchange.reply(new V1ArtifactName().name(ArtifactNames.of(file)));
    }

    /** The environment need not exist, since a first deployment creates it. */
    private void plan(Exchange exchange) throws IOException {
        V1DeployRequest wishes = new V1DeployRequest(exchange.body()).withoutUnknownFields();
        History history = log.state().history(exchange.environment());
        Catalog catalog = history.latest();
        Release release = releaseOf(wishes, exchange.path("artifact"), catalog);
        DeployPlanner.Plan plan = DeployPlanner.plan(
                release, wishes, catalog.functions(), function -> Dependencies.allDependents(catalog, function));
        var json = new DeployPlanJson(release, plan.steps());
        exchange.reply(new V1DeployPlan()
                .revision(catalog.revision())
                .version(release.isUploaded() ? release.uri().version().getAsInt() : null)
                .functions(json.functions())
                .obstacles(plan.obstacles())
                .outdatedStatements(json.outdatedAmong(
                        log.state().statements(exchange.environment()).open(), history))
                .changes(json.changes()));
    }

    private Release releaseOf(V1DeployRequest wishes, String artifact, Catalog catalog) throws IOException {
        V1JarOutline jar = wishes.jar().orElse(null);
        if (jar == null || wishes.version().isPresent() || isLatest(jar, artifact, catalog)) {
            return uploaded(
                    catalog,
                    catalog.requireArtifactVersion(
                            artifact, wishes.version().map(OptionalInt::of).orElse(OptionalInt.empty())));
        }
        return new Release(
                new ArtifactUri(catalog.environmentName(), artifact, OptionalInt.empty()),
                jar.checksum(),
                jar.functionClasses(),
                Sets.union(Set.copyOf(jar.functionClasses()), Set.copyOf(jar.classes())));
    }

    private boolean isLatest(V1JarOutline jar, String artifact, Catalog catalog) {
        String digest = Resources.digestOf(jar.checksum());
        return catalog.latestDigestIs(artifact, digest) && blobs.exists(digest);
    }

    private Release uploaded(Catalog catalog, ArtifactVersion version) throws IOException {
        var uri = ArtifactUri.pinned(catalog.environmentName(), version.getArtifact(), version.getVersion());
        Path file = blobs.localFile(catalog.resolve(uri.toString()).getDigest())
                .orElseThrow(() -> new Refusal(
                        ErrorCode.NOT_FOUND, "The bytes of %s are gone. Upload the JAR again.".formatted(uri)));
        return new Release(
                uri,
                Resources.checksum(version.getDigest()),
                version.getContents().getFunctionClasses().stream()
                        .map(FunctionClass::getClassName)
                        .toList(),
                JarReader.classNames(file));
    }
}
