package dev.millrace.projections.audit;

import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.CatalogObjects;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** What tells two revisions of a catalog apart. */
public final class CatalogDiff {
    private static final Comparator<ObjectRef> ORDER = Comparator.comparing(ObjectRef::getKind)
            .thenComparing(ObjectRef::getDatabase)
            .thenComparing(ObjectRef::getName);

    private CatalogDiff() {}

    /** The objects that only one has, or that they define differently. One that changed and changed back is not among them. */
    public static List<ObjectRef> between(Catalog one, Catalog other) {
        return Stream.concat(objects(one), objects(other))
                .map(CatalogObjects::refOf)
                .distinct()
                .filter(ref -> differs(one, other, ref))
                .sorted(ORDER)
                .toList();
    }

    /** Everything that the catalog holds, kind by kind. */
    public static Stream<SpecificRecord> objects(Catalog catalog) {
        return Stream.<List<? extends SpecificRecord>>of(
                        catalog.environment().stream().toList(),
                        catalog.pools(),
                        catalog.artifacts(),
                        catalog.databases(),
                        catalog.functions(),
                        catalog.tables(),
                        catalog.views())
                .flatMap(List::stream);
    }

    private static boolean differs(Catalog one, Catalog other, ObjectRef ref) {
        return !one.object(ref).equals(other.object(ref))
                || (ref.getKind() == ObjectKind.ARTIFACT
                        && !one.artifactVersions(ref.getName()).equals(other.artifactVersions(ref.getName())));
    }
}
