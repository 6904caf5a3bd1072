package dev.millrace.api.http;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.millrace.api.body.Documents;
import dev.millrace.api.body.Field;
import dev.millrace.commands.Caller;
import dev.millrace.schemas.Refusal;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its reply. */
public final class Exchange {
    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

    private static final int FILE_BUFFER_BYTES = 256 << 10;

    private final Context context;
    private final Query query;
    private final Identity identity;
    private final Role role;
    private @Nullable Caller caller;

    Exchange(Context context, Identity identity, Role role) {
        this.identity = identity;
        this.role = role;
        this.context = context;
        this.query = Query.parse(context.queryString());
    }

    public String path(String parameter) {
        return context.pathParam(parameter);
    }

    public String environment() {
        return path("env");
    }

    public Query query() {
        return query;
    }

    public Identity identity() {
        return identity;
    }

    /** The sender's role in the environment of the path. */
    public Role role() {
        return role;
    }

    public Caller caller() {
        if (caller == null) {
            String key = context.header("Idempotency-Key");
            caller = new Caller(
                    identity.actor(), key == null ? UUID.randomUUID().toString() : unquoted(key), expectedRevision());
        }
        return caller;
    }

    public String contentType() {
        return Objects.requireNonNullElse(context.header("Content-Type"), "");
    }

    /** Whether the client already holds the reply that has this ETag. */
    public boolean holds(String entityTag) {
        return entityTag.equals(context.header("If-None-Match"));
    }

    /** Negative if the client has not said. */
    public long contentLength() {
        return context.req().getContentLengthLong();
    }

    public InputStream content() throws IOException {
        return new RequestBody(context.req().getInputStream());
    }

    public Field body() throws IOException {
        return Documents.read(content(), contentType());
    }

    public Field optionalBody() throws IOException {
        PushbackInputStream content = new PushbackInputStream(content());
        int first = content.read();
        if (first < 0) {
            return Field.none();
        }
        content.unread(first);
        return Documents.read(content, contentType());
    }

    public Format format() {
        return Format.accepted(context.header("Accept"));
    }

    public void header(String name, String value) {
        context.header(name, value);
    }

    /** Tells the client which revision the reply shows, in the form that If-Match takes. */
    public void revision(long revision) {
        header("ETag", "\"" + revision + "\"");
    }

    public void reply(JsonNode body) {
        reply(200, body);
    }

    public void reply(int status, JsonNode body) {
        send(context, status, body);
    }

    public void replyEmpty(int status) {
        context.status(status);
        context.res().setContentType(null);
    }

    /** For a reply that is not a tree, and so is not masked. The caller writes exactly that many bytes. */
    public OutputStream replyBytes(String mediaType, long length) throws IOException {
        context.contentType(mediaType);
        context.res().setContentLengthLong(length);
        return context.res().getOutputStream();
    }

    public void replyFile(Path file, long length) throws IOException {
        try (FileChannel content = FileChannel.open(file)) {
            OutputStream out = replyBytes("application/octet-stream", length);
            // Jetty writes a buffer of this size straight to the socket, where it would copy smaller ones first.
            ByteBuffer buffer = ByteBuffer.allocate(FILE_BUFFER_BYTES);
            while (content.read(buffer.clear()) >= 0) {
                out.write(buffer.array(), 0, buffer.position());
            }
        }
    }

    static void send(Context context, int status, JsonNode body) {
        Format format = Format.accepted(context.header("Accept"));
        byte[] bytes = format.write(body);
        context.status(status).contentType(format.mediaType());
        context.res().setContentLength(bytes.length);
        try {
            context.res().getOutputStream().write(bytes);
        } catch (IOException e) {
            LOG.debug("The client of {} {} has gone", context.method(), context.path(), e);
        }
    }

    private @Nullable Long expectedRevision() {
        String header = context.header("If-Match");
        if (header == null || header.equals("*")) {
            return null;
        }
        Long revision = Longs.tryParse(unquoted(header));
        if (revision == null || revision < 0) {
            throw new Refusal(INVALID, "If-Match must hold one catalog revision, as an ETag gives it: \"12\".");
        }
        return revision;
    }

    private static String unquoted(String header) {
        return CharMatcher.is('"').trimFrom(header);
    }
}
