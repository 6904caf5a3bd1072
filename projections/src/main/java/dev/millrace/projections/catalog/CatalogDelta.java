package dev.millrace.projections.catalog;

import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.event.ArtifactDeleted;
import dev.millrace.schemas.event.ArtifactLabelled;
import dev.millrace.schemas.event.ArtifactPurged;
import dev.millrace.schemas.event.ArtifactUploaded;
import dev.millrace.schemas.event.ArtifactVersionDeleted;
import dev.millrace.schemas.event.ComputePoolCreated;
import dev.millrace.schemas.event.ComputePoolDeleted;
import dev.millrace.schemas.event.ComputePoolUpdated;
import dev.millrace.schemas.event.DatabaseAltered;
import dev.millrace.schemas.event.DatabaseCreated;
import dev.millrace.schemas.event.DatabaseDropped;
import dev.millrace.schemas.event.EnvironmentCreated;
import dev.millrace.schemas.event.EnvironmentDeleted;
import dev.millrace.schemas.event.EnvironmentUpdated;
import dev.millrace.schemas.event.FunctionDropped;
import dev.millrace.schemas.event.FunctionRegistered;
import dev.millrace.schemas.event.FunctionReplaced;
import dev.millrace.schemas.event.KeyAdded;
import dev.millrace.schemas.event.RoleGranted;
import dev.millrace.schemas.event.RoleRevoked;
import dev.millrace.schemas.event.SecretDeleted;
import dev.millrace.schemas.event.SecretMapped;
import dev.millrace.schemas.event.SecretSaved;
import dev.millrace.schemas.event.SecretUnmapped;
import dev.millrace.schemas.event.TableAltered;
import dev.millrace.schemas.event.TableCreated;
import dev.millrace.schemas.event.TableDropped;
import dev.millrace.schemas.event.TableRenamed;
import dev.millrace.schemas.event.TokenIssued;
import dev.millrace.schemas.event.TokenRevoked;
import dev.millrace.schemas.event.ViewAltered;
import dev.millrace.schemas.event.ViewCreated;
import dev.millrace.schemas.event.ViewDropped;
import dev.millrace.schemas.event.ViewRenamed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** The objects that one catalog event writes and removes. The subject is the one that the event is about. */
public record CatalogDelta(List<SpecificRecord> written, List<ObjectRef> removed, ObjectRef subject) {
    private CatalogDelta(List<SpecificRecord> written, List<ObjectRef> removed) {
        this(written, removed, written.isEmpty() ? removed.get(0) : CatalogObjects.refOf(written.get(0)));
    }

    public static CatalogDelta of(Object change) {
        if (change instanceof EnvironmentCreated event) {
            return writes(event.getEnvironment(), new Database(ObjectRefs.DEFAULT_DATABASE, null, Map.of()));
        } else if (change instanceof EnvironmentUpdated event) {
            return writes(event.getEnvironment());
        } else if (change instanceof EnvironmentDeleted) {
            return removes(ObjectRefs.environment());
        } else if (change instanceof ComputePoolCreated event) {
            return writes(event.getPool());
        } else if (change instanceof ComputePoolUpdated event) {
            return writes(event.getPool());
        } else if (change instanceof ComputePoolDeleted event) {
            return removes(ObjectRefs.pool(event.getName()));
        } else if (change instanceof ArtifactUploaded event) {
            List<SpecificRecord> written = new ArrayList<>(List.of(event.getArtifact()));
            written.addAll(event.getMovedFunctions());
            return new CatalogDelta(written, List.of());
        } else if (change instanceof ArtifactLabelled event) {
            return writes(event.getArtifact());
        } else if (change instanceof ArtifactVersionDeleted event) {
            return writes(event.getArtifact());
        } else if (change instanceof ArtifactDeleted event) {
            return removes(ObjectRefs.artifact(event.getName()));
        } else if (change instanceof DatabaseCreated event) {
            return writes(event.getDatabase());
        } else if (change instanceof DatabaseAltered event) {
            return writes(event.getDatabase());
        } else if (change instanceof DatabaseDropped event) {
            return removes(ObjectRefs.database(event.getName()));
        } else if (change instanceof TableCreated event) {
            return writes(event.getTable());
        } else if (change instanceof TableAltered event) {
            return writes(event.getTable());
        } else if (change instanceof TableRenamed event) {
            return renames(event.getTable(), event.getOldName());
        } else if (change instanceof TableDropped event) {
            return removes(ObjectRefs.table(event.getDatabase(), event.getName()));
        } else if (change instanceof ViewCreated event) {
            return writes(event.getView());
        } else if (change instanceof ViewAltered event) {
            return writes(event.getView());
        } else if (change instanceof ViewRenamed event) {
            return renames(event.getView(), event.getOldName());
        } else if (change instanceof ViewDropped event) {
            return removes(ObjectRefs.view(event.getDatabase(), event.getName()));
        } else if (change instanceof FunctionRegistered event) {
            return writes(event.getFunction());
        } else if (change instanceof FunctionReplaced event) {
            return writes(event.getFunction());
        } else if (change instanceof FunctionDropped event) {
            return removes(ObjectRefs.function(event.getDatabase(), event.getName()));
        }
        return ofAdministration(change);
    }

    private static CatalogDelta ofAdministration(Object change) {
        if (change instanceof ArtifactPurged event) {
            return new CatalogDelta(
                    List.of(), List.of(), ObjectRefs.artifact(event.getVersion().getName()));
        } else if (change instanceof RoleGranted event) {
            return writes(event.getGrant());
        } else if (change instanceof RoleRevoked event) {
            return removes(ObjectRefs.grant(event.getPrincipal()));
        } else if (change instanceof SecretMapped event) {
            return writes(event.getMapping());
        } else if (change instanceof SecretUnmapped event) {
            return removes(ObjectRefs.secretMapping(event.getName()));
        } else if (change instanceof TokenIssued event) {
            return writes(event.getToken());
        } else if (change instanceof TokenRevoked event) {
            return removes(ObjectRefs.token(event.getId()));
        } else if (change instanceof SecretSaved event) {
            return writes(event.getSecret());
        } else if (change instanceof SecretDeleted event) {
            return removes(ObjectRefs.secret(event.getName()));
        } else if (change instanceof KeyAdded event) {
            return writes(event.getCheck());
        }
        throw new IllegalArgumentException("Not a catalog change: " + change.getClass());
    }

    private static CatalogDelta writes(SpecificRecord... objects) {
        return new CatalogDelta(List.of(objects), List.of());
    }

    private static CatalogDelta removes(ObjectRef ref) {
        return new CatalogDelta(List.of(), List.of(ref));
    }

    private static CatalogDelta renames(SpecificRecord object, String oldName) {
        ObjectRef renamed = CatalogObjects.refOf(object);
        return new CatalogDelta(
                List.of(object), List.of(ObjectRefs.of(renamed.getKind(), renamed.getDatabase(), oldName)));
    }
}
