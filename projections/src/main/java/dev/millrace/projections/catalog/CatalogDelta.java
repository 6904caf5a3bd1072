package dev.millrace.projections.catalog;

import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.event.ArtifactDeleted;
import dev.millrace.schemas.event.ArtifactLabelled;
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
import dev.millrace.schemas.event.TableAltered;
import dev.millrace.schemas.event.TableCreated;
import dev.millrace.schemas.event.TableDropped;
import dev.millrace.schemas.event.TableRenamed;
import dev.millrace.schemas.event.ViewAltered;
import dev.millrace.schemas.event.ViewCreated;
import dev.millrace.schemas.event.ViewDropped;
import dev.millrace.schemas.event.ViewRenamed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** The objects that one catalog event writes and removes. The first written is the one that the event is about. */
public record CatalogDelta(List<SpecificRecord> written, List<ObjectRef> removed) {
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
        throw new IllegalArgumentException("Not a catalog change: " + change.getClass());
    }

    /** The object that the event is about. */
    public ObjectRef subject() {
        return written.isEmpty() ? removed.get(0) : CatalogObjects.refOf(written.get(0));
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
