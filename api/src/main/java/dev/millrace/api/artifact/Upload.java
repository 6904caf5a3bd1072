package dev.millrace.api.artifact;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.TOO_LARGE;

import com.google.common.io.ByteStreams;
import com.google.common.math.LongMath;
import dev.millrace.api.body.Documents;
import dev.millrace.api.body.Field;
import dev.millrace.api.body.Multipart;
import dev.millrace.api.http.Exchange;
import dev.millrace.api.http.Resources;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.schemas.Refusal;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two parts of an upload, in either order. Closing it discards a file that was not committed. */
final class Upload implements AutoCloseable {
    /** Room beside the file for the document and the multipart framing. */
    private static final long ENVELOPE_BYTES = 3 << 20;

    private static final String USAGE = "Send it as curl -F artifact=@artifact.json -F file=@udfs.jar does.";

    private final BlobStore blobs;
    private final long maxBytes;
    private @Nullable Field document;
    private BlobStore.@Nullable Staged file;

    Upload(BlobStore blobs, long maxBytes) {
        this.blobs = blobs;
        this.maxBytes = maxBytes;
    }

    void receive(Exchange exchange) throws IOException {
        if (!exchange.contentType().toLowerCase(Locale.ROOT).startsWith("multipart/")) {
            throw new Refusal(INVALID, "An upload must be multipart/form-data. " + USAGE);
        }
        long maxRequestBytes = LongMath.saturatedAdd(maxBytes, ENVELOPE_BYTES);
        if (exchange.contentLength() > maxRequestBytes) {
            throw new Refusal(
                    TOO_LARGE,
                    "The upload has %d bytes, and the limit for a file is %d. Shrink it, or raise the upload limit."
                            .formatted(exchange.contentLength(), maxBytes));
        }
        var parts = new Multipart(ByteStreams.limit(exchange.content(), maxRequestBytes), exchange.contentType());
        for (var part = parts.next(); part.isPresent(); part = parts.next()) {
            accept(part.get());
        }
    }

    Field document() {
        if (document == null) {
            throw missing("artifact");
        }
        return document;
    }

    Optional<BlobStore.Staged> file() {
        return Optional.ofNullable(file);
    }

    static Refusal missing(String part) {
        return new Refusal(INVALID, "The upload has no part named '%s'. %s".formatted(part, USAGE));
    }

    @Override
    public void close() {
        file().ifPresent(BlobStore.Staged::close);
    }

    /** An unknown part is refused: were a misspelt 'file' skipped, a PUT would succeed and change nothing. */
    private void accept(Multipart.Part part) throws IOException {
        if (part.name().equals("artifact") && document == null) {
            document = Resources.ofKind(Documents.read(part.content(), part.contentType()), ArtifactJson.KIND);
            document.get("spec").allowOnly();
        } else if (part.name().equals("file") && file == null) {
            file = blobs.stage(part.content(), maxBytes);
        } else {
            throw new Refusal(
                    INVALID,
                    "Part '%s' is unknown or given twice. An upload has one 'artifact' and one 'file'. %s"
                            .formatted(part.name(), USAGE));
        }
    }
}
