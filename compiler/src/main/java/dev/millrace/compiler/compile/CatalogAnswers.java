package dev.millrace.compiler.compile;

import static dev.millrace.schemas.command.ErrorCode.UNAVAILABLE;

import dev.millrace.artifacts.BlobStore;
import dev.millrace.commands.secret.Revealer;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.channel.Channel;
import dev.millrace.schemas.planner.Absent;
import dev.millrace.schemas.planner.GetObject;
import dev.millrace.schemas.planner.ListFactoryJars;
import dev.millrace.schemas.planner.ListObjects;
import dev.millrace.schemas.planner.LocalJars;
import dev.millrace.schemas.planner.Names;
import dev.millrace.schemas.planner.Rejected;
import dev.millrace.schemas.planner.ResolveJar;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/**
 * Answers a planner's questions from the catalog at one revision.
 *
 * @param outages hears when the blob store cannot be reached, which the planner would take for the statement's fault
 */
record CatalogAnswers(Catalog catalog, BlobStore blobs, Revealer revealer, Consumer<Refusal> outages)
        implements Channel.Handler {
    private static final Set<ObjectKind> SQL_KINDS =
            Set.of(ObjectKind.DATABASE, ObjectKind.TABLE, ObjectKind.VIEW, ObjectKind.FUNCTION);

    @Override
    public SpecificRecord answer(SpecificRecord call) {
        try {
            return lookUp(call);
        } catch (Refusal refusal) {
            if (refusal.code() == UNAVAILABLE) {
                outages.accept(refusal);
            }
            if (call instanceof ResolveJar) {
                return new Rejected(refusal.getMessage());
            }
            throw refusal;
        }
    }

    private SpecificRecord lookUp(SpecificRecord call) {
        if (call instanceof GetObject get && SQL_KINDS.contains(get.getObject().getKind())) {
            return catalog.object(get.getObject()).map(revealer::reveal).orElseGet(Absent::new);
        } else if (call instanceof ListObjects list) {
            return new Names(catalog.refs(list.getKind(), list.getDatabase()).stream()
                    .map(ObjectRef::getName)
                    .toList());
        } else if (call instanceof ResolveJar resolve) {
            return LocalJarFiles.of(blobs, catalog.resolve(resolve.getUri()));
        } else if (call instanceof ListFactoryJars) {
            return factoryJars();
        }
        throw new IllegalArgumentException(
                "Not a question for the catalog: " + call.getSchema().getName());
    }

    private LocalJars factoryJars() {
        return new LocalJars(catalog.artifacts().stream()
                .map(artifact -> catalog.requireArtifactVersion(artifact.getName(), OptionalInt.empty()))
                .filter(version -> version.getContents().getDeclaresFactories())
                .map(version -> LocalJarFiles.of(
                        blobs, new ResolvedArtifact(version.getArtifact(), version.getVersion(), version.getDigest())))
                .toList());
    }
}
