package dev.millrace.api.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.api.http.Json;
import dev.millrace.api.http.Resources;
import dev.millrace.projections.catalog.CatalogDelta;
import dev.millrace.projections.catalog.History;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.event.ArtifactPurged;
import dev.millrace.schemas.event.ArtifactUploaded;
import dev.millrace.schemas.event.ArtifactVersionDeleted;
import dev.millrace.schemas.event.CatalogEvent;
import dev.millrace.schemas.event.FunctionRegistered;
import dev.millrace.schemas.event.FunctionReplaced;
import dev.millrace.schemas.event.RoleGranted;
import dev.millrace.schemas.event.TokenIssued;

/** Renders an event: who changed what and when, and which bytes it concerns. The rest is read with ?revision=. */
final class EventJson {
    private EventJson() {}

    static ObjectNode render(History history, CatalogEvent event) {
        ObjectNode json = Json.object()
                .put("revision", event.getRevision())
                .put("type", type(event))
                .put("timestamp", Json.time(event.getTimestamp()));
        json.setAll(Resources.actor(event.getActor()));
        CatalogDelta delta = CatalogDelta.of(event.getChange());
        json.set("object", Resources.reference(named(delta.subject(), event)));
        if (!delta.written().isEmpty() && !delta.removed().isEmpty()) {
            json.put("oldName", delta.removed().get(0).getName());
        }
        addBytes(json, event.getChange());
        return json.put("statement", event.getStatement())
                .put("commandId", event.getCommandId())
                .put("hash", history.hash(event.getRevision()))
                .put("previousHash", event.getPreviousHash());
    }

    static String type(CatalogEvent event) {
        return event.getChange().getClass().getSimpleName();
    }

    /** Within its own catalog an environment has no name. */
    static ObjectRef named(ObjectRef ref, CatalogEvent event) {
        return ref.equals(ObjectRefs.environment()) ? ObjectRefs.of(ref.getKind(), "", event.getEnvironment()) : ref;
    }

    private static void addBytes(ObjectNode json, Object change) {
        if (change instanceof ArtifactUploaded uploaded) {
            json.put("version", uploaded.getVersion().getVersion())
                    .put("checksum", Resources.checksum(uploaded.getVersion().getDigest()))
                    .set(
                            "movedFunctions",
                            Json.array(
                                    uploaded.getMovedFunctions(),
                                    moved -> Resources.reference(ObjectRefs.function(moved.getSpec()))));
        } else if (change instanceof ArtifactVersionDeleted deleted) {
            json.put("version", deleted.getVersion());
        } else if (change instanceof ArtifactPurged purged) {
            json.put("version", purged.getVersion().getVersion())
                    .put("checksum", Resources.checksum(purged.getVersion().getDigest()));
        } else if (change instanceof RoleGranted granted) {
            json.put("role", granted.getGrant().getRole().name());
        } else if (change instanceof TokenIssued issued) {
            json.put("holder", issued.getToken().getPrincipal());
        } else if (change instanceof FunctionRegistered registered) {
            addCode(json, registered.getFunction());
        } else if (change instanceof FunctionReplaced replaced) {
            addCode(json, replaced.getFunction());
        }
    }

    private static void addCode(ObjectNode json, CatalogFunction function) {
        json.put("className", function.getSpec().getClassName())
                .set("artifacts", Resources.artifacts(function.getArtifacts()));
    }
}
