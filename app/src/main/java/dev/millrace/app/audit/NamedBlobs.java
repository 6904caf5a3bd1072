package dev.millrace.app.audit;

import dev.millrace.app.CommandFailure;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.schemas.catalog.ArtifactVersion;
import dev.millrace.schemas.event.ArtifactUploaded;
import dev.millrace.schemas.event.CatalogEvent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The blobs that events name. Deleted versions count: earlier revisions still use them. */
final class NamedBlobs {
    private final Map<String, String> firstUses = new LinkedHashMap<>();

    void note(CatalogEvent event) {
        if (event.getChange() instanceof ArtifactUploaded upload) {
            ArtifactVersion version = upload.getVersion();
            firstUses.computeIfAbsent(
                    version.getDigest(),
                    unused -> "version %d of artifact '%s' in environment '%s'"
                            .formatted(version.getVersion(), version.getArtifact(), event.getEnvironment()));
        }
    }

    Set<String> digests() {
        return firstUses.keySet();
    }

    void requireIntact(BlobStore store) {
        firstUses.forEach((digest, use) -> {
            if (!store.matches(digest)) {
                throw new CommandFailure("The blob of %s %s. Put the original file at %s."
                        .formatted(
                                use,
                                store.localFile(digest).isPresent()
                                        ? "is corrupted: its SHA-256 is not its name"
                                        : "is missing",
                                store.uri(digest)));
            }
        });
    }
}
