package dev.millrace.api.http;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.millrace.client.model.V1Actor;
import dev.millrace.client.model.V1FunctionSpec;
import dev.millrace.client.model.V1Metadata;
import dev.millrace.client.model.V1ObjectKind;
import dev.millrace.client.model.V1Origin;
import dev.millrace.client.model.V1Reference;
import dev.millrace.client.model.V1ResolvedArtifact;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.request.Labelling;
import dev.millrace.schemas.request.WriteMode;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** The parts that CMF's resources have in common, read and written. */
public final class Resources {
    private static final String CHECKSUM_PREFIX = "sha256:";

    private Resources() {}

    public static V1Metadata metadata(String name, Metadata metadata) {
        return new V1Metadata()
                .name(name)
                .uid(metadata.getUid())
                .creationTimestamp(metadata.getCreatedAt())
                .updateTimestamp(metadata.getUpdatedAt())
                .labels(metadata.getLabels())
                .annotations(metadata.getAnnotations());
    }

    public static String checksum(String digest) {
        return CHECKSUM_PREFIX + digest;
    }

    public static String digestOf(String checksum) {
        return checksum.startsWith(CHECKSUM_PREFIX) ? checksum.substring(CHECKSUM_PREFIX.length()) : checksum;
    }

    public static V1ResolvedArtifact artifact(ResolvedArtifact artifact) {
        return new V1ResolvedArtifact()
                .name(artifact.getName())
                .version(artifact.getVersion())
                .checksum(checksum(artifact.getDigest()));
    }

    public static List<V1ResolvedArtifact> artifacts(List<ResolvedArtifact> artifacts) {
        return Lists.transform(artifacts, Resources::artifact);
    }

    public static V1FunctionSpec spec(FunctionSpec spec) {
        return new V1FunctionSpec()
                .database(spec.getDatabase())
                .className(spec.getClassName())
                .jarUris(spec.getJarUris());
    }

    public static V1Reference reference(ObjectRef ref) {
        return new V1Reference()
                .kind(V1ObjectKind.of(ref.getKind()))
                .database(Strings.emptyToNull(ref.getDatabase()))
                .name(ref.getName());
    }

    public static List<V1Reference> references(Collection<ObjectRef> refs) {
        return refs.stream().map(Resources::reference).toList();
    }

    public static V1Actor actor(Actor actor) {
        return new V1Actor()
                .principal(actor.getPrincipal())
                .origin(V1Origin.of(actor.getOrigin()))
                .verified(actor.getVerified());
    }

    /** Go clients send an empty string for a field that they leave unset. */
    public static Optional<String> nonEmpty(Optional<String> text) {
        return text.map(Strings::emptyToNull);
    }

    /** The document names what is created, and a parameter of the path what is replaced. */
    public static String name(V1Metadata metadata, WriteMode mode, Exchange exchange, String parameter) {
        return mode == WriteMode.CREATE ? metadata.name() : name(metadata, exchange.path(parameter));
    }

    /** The name in the path of a PUT, which the document may repeat. */
    public static String name(V1Metadata metadata, String nameInPath) {
        return name(metadata, nameInPath, String::equals);
    }

    public static String name(V1Metadata metadata, String nameInPath, BiPredicate<String, String> same) {
        if (metadata.has(V1Metadata.NAME) && !same.test(metadata.name(), nameInPath)) {
            throw metadata.field(V1Metadata.NAME)
                    .refused("must be '%s', as in the path. A name cannot change".formatted(nameInPath));
        }
        return nameInPath;
    }

    public static Labelling labelling(V1Metadata metadata) {
        return new Labelling(
                metadata.has(V1Metadata.LABELS) ? metadata.labels() : null,
                metadata.has(V1Metadata.ANNOTATIONS) ? metadata.annotations() : null);
    }
}
