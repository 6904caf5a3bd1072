package dev.millrace.api.deploy;

import dev.millrace.api.http.Resources;
import dev.millrace.client.model.V1FunctionChange;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.CatalogFunction;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a deployment does to one function. {@code before} is null for a new one. */
record FunctionStep(
        V1FunctionChange change,
        FunctionSpec after,
        @Nullable CatalogFunction before) {
    ObjectRef function() {
        return ObjectRefs.function(after);
    }

    boolean writes() {
        return change == V1FunctionChange.REGISTERED || change == V1FunctionChange.UPDATED;
    }

    boolean drops() {
        return change == V1FunctionChange.DROPPED;
    }

    Optional<ResolvedArtifact> predecessor(Release release) {
        return Optional.ofNullable(before).flatMap(release::predecessorIn);
    }

    /** A function that moves to another version with the same bytes does not. */
    boolean changesCode(Release release) {
        boolean same = before != null
                && before.getSpec().getClassName().equals(after.getClassName())
                && predecessor(release)
                        .filter(jar -> release.checksum().equals(Resources.checksum(jar.getDigest())))
                        .isPresent();
        return drops() || (writes() && !same);
    }
}
