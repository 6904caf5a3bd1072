package dev.millrace.projections.catalog;

import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.ApiToken;
import dev.millrace.schemas.catalog.Artifact;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.ComputePool;
import dev.millrace.schemas.catalog.Database;
import dev.millrace.schemas.catalog.Environment;
import dev.millrace.schemas.catalog.Grant;
import dev.millrace.schemas.catalog.KeyCheck;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.Secret;
import dev.millrace.schemas.catalog.SecretMapping;
import dev.millrace.schemas.catalog.Table;
import dev.millrace.schemas.catalog.View;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** What the records of the catalog's objects have in common, which Avro cannot express. */
public final class CatalogObjects {
    private CatalogObjects() {}

    static Class<? extends SpecificRecord> typeOf(ObjectKind kind) {
        return switch (kind) {
            case ENVIRONMENT -> Environment.class;
            case COMPUTE_POOL -> ComputePool.class;
            case ARTIFACT -> Artifact.class;
            case DATABASE -> Database.class;
            case TABLE -> Table.class;
            case VIEW -> View.class;
            case FUNCTION -> CatalogFunction.class;
            case GRANT -> Grant.class;
            case SECRET_MAPPING -> SecretMapping.class;
            case TOKEN -> ApiToken.class;
            case SECRET -> Secret.class;
            case KEY -> KeyCheck.class;
        };
    }

    public static ObjectRef refOf(SpecificRecord object) {
        if (object instanceof Environment) {
            return ObjectRefs.environment();
        } else if (object instanceof ComputePool pool) {
            return ObjectRefs.pool(pool.getName());
        } else if (object instanceof Artifact artifact) {
            return ObjectRefs.artifact(artifact.getName());
        } else if (object instanceof Database database) {
            return ObjectRefs.database(database.getName());
        } else if (object instanceof Table table) {
            return ObjectRefs.table(table.getDatabase(), table.getName());
        } else if (object instanceof View view) {
            return ObjectRefs.view(view.getDatabase(), view.getName());
        } else if (object instanceof Grant grant) {
            return ObjectRefs.grant(grant.getPrincipal());
        } else if (object instanceof SecretMapping mapping) {
            return ObjectRefs.secretMapping(mapping.getName());
        } else if (object instanceof ApiToken token) {
            return ObjectRefs.token(token.getId());
        } else if (object instanceof Secret secret) {
            return ObjectRefs.secret(secret.getName());
        } else if (object instanceof KeyCheck check) {
            return ObjectRefs.key(check.getKeyId());
        }
        return ObjectRefs.function(((CatalogFunction) object).getSpec());
    }

    public static List<ObjectRef> dependenciesOf(SpecificRecord object) {
        if (object instanceof Table table) {
            return table.getDependencies();
        } else if (object instanceof View view) {
            return view.getDependencies();
        } else if (object instanceof CatalogFunction function) {
            return function.getArtifacts().stream()
                    .map(artifact -> ObjectRefs.artifact(artifact.getName()))
                    .toList();
        }
        return List.of();
    }
}
