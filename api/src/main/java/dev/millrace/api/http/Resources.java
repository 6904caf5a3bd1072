package dev.millrace.api.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.api.body.Field;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.request.Labelling;
import java.util.List;
import java.util.function.BiPredicate;

/** The parts that CMF's resources have in common, read and written. */
public final class Resources {
    private Resources() {}

    public static ObjectNode of(String kind) {
        return Json.object().put("apiVersion", "cmf.confluent.io/v1").put("kind", kind);
    }

    public static ObjectNode of(String kind, String name, Metadata metadata) {
        return of(kind).set("metadata", metadata(name, metadata));
    }

    public static ObjectNode metadata(String name, Metadata metadata) {
        ObjectNode json = Json.object()
                .put("name", name)
                .put("uid", metadata.getUid())
                .put("creationTimestamp", Json.time(metadata.getCreatedAt()))
                .put("updateTimestamp", Json.time(metadata.getUpdatedAt()));
        json.set("labels", Json.strings(metadata.getLabels()));
        return json.set("annotations", Json.strings(metadata.getAnnotations()));
    }

    public static String checksum(String digest) {
        return "sha256:" + digest;
    }

    public static ArrayNode artifacts(List<ResolvedArtifact> artifacts) {
        return Json.array(
                artifacts,
                artifact -> Json.object()
                        .put("name", artifact.getName())
                        .put("version", artifact.getVersion())
                        .put("checksum", checksum(artifact.getDigest())));
    }

    public static ObjectNode reference(ObjectRef ref) {
        return Json.object()
                .put("kind", ref.getKind().name())
                .put("database", ref.getDatabase().isEmpty() ? null : ref.getDatabase())
                .put("name", ref.getName());
    }

    public static ObjectNode actor(Actor actor) {
        return Json.object()
                .put("principal", actor.getPrincipal())
                .put("origin", actor.getOrigin().name())
                .put("verified", actor.getVerified());
    }

    /** Catches a file that was sent to the wrong route. The kind may be left out. */
    public static Field ofKind(Field document, String kind) {
        Field stated = document.get("kind");
        if (!stated.optional(Field::text).orElse(kind).equals(kind)) {
            throw stated.refused("must be '%s' on this route".formatted(kind));
        }
        return document;
    }

    public static String name(Field document) {
        return document.get("metadata").get("name").text();
    }

    /** The name in the path of a PUT, which the document may repeat. */
    public static String name(Field document, String nameInPath) {
        return name(document, nameInPath, String::equals);
    }

    public static String name(Field document, String nameInPath, BiPredicate<String, String> same) {
        Field stated = document.get("metadata").get("name");
        if (!same.test(stated.optional(Field::text).orElse(nameInPath), nameInPath)) {
            throw stated.refused("must be '%s', as in the path. A name cannot change".formatted(nameInPath));
        }
        return nameInPath;
    }

    public static Labelling labelling(Field document) {
        Field metadata = document.get("metadata");
        return new Labelling(
                metadata.get("labels").orNull(Field::strings),
                metadata.get("annotations").orNull(Field::strings));
    }
}
