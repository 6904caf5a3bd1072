package dev.millrace.api.body;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a multipart body, one after the other as they arrive. The servlet API would first copy them all to
 * temporary files; this turns Jetty's push parser into streams instead.
 */
public final class Multipart {
    private static final int BUFFER_BYTES = 128 << 10;
    private static final int MAX_HEADER_BYTES = 8 << 10;

    /** The content is valid until the next part is asked for. It throws {@link Refusal} if the body is cut short. */
    public record Part(String name, @Nullable String contentType, InputStream content) {}

    private sealed interface Event {}

    private record Begun(String name, @Nullable String contentType) implements Event {}

    private record Bytes(ByteBuffer buffer) implements Event {}

    private enum End implements Event {
        OF_PART,
        OF_BODY,
        MALFORMED
    }

    private final InputStream body;
    private final MultiPart.Parser parser;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    // Events point into the buffer, so it is refilled only once they are all used.
    private final Deque<Event> events = new ArrayDeque<>();

    public Multipart(InputStream body, String contentType) {
        String boundary = MultiPart.extractBoundary(contentType);
        if (boundary == null || boundary.isEmpty()) {
            throw new Refusal(
                    INVALID, "The Content-Type has no boundary. Let the client set that header, as curl -F does.");
        }
        this.body = body;
        this.parser = new MultiPart.Parser(boundary, new Listener());
        parser.setPartHeadersMaxLength(MAX_HEADER_BYTES);
    }

    public Optional<Part> next() throws IOException {
        while (peek() != End.OF_BODY) {
            if (events.remove() instanceof Begun part) {
                return Optional.of(new Part(part.name(), part.contentType(), new PartContent()));
            }
        }
        return Optional.empty();
    }

    private Event peek() throws IOException {
        while (events.isEmpty()) {
            int length = body.readNBytes(buffer, 0, buffer.length);
            parser.parse(Content.Chunk.from(ByteBuffer.wrap(buffer, 0, length), length < buffer.length));
            if (length < buffer.length) {
                // Reached only if the parser has not reported the body's end before it.
                events.add(End.MALFORMED);
            }
        }
        if (events.element() == End.MALFORMED) {
            throw new Refusal(INVALID, "The multipart body is malformed or cut short. Nothing was stored.");
        }
        return events.element();
    }

    private final class PartContent extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (!(peek() instanceof Bytes bytes)) {
                return -1;
            }
            int count = Math.min(length, bytes.buffer().remaining());
            bytes.buffer().get(target, offset, count);
            if (!bytes.buffer().hasRemaining()) {
                events.remove();
            }
            return count;
        }
    }

    private final class Listener extends MultiPart.AbstractPartsListener {
        private @Nullable String contentType;

        @Override
        public void onPartHeader(String name, String value) {
            super.onPartHeader(name, value);
            if (HttpHeader.CONTENT_TYPE.is(name)) {
                contentType = value;
            }
        }

        @Override
        public void onPartHeaders() {
            events.add(new Begun(Objects.requireNonNullElse(getName(), ""), contentType));
            contentType = null;
        }

        @Override
        public void onPartContent(Content.Chunk chunk) {
            if (chunk.hasRemaining()) {
                events.add(new Bytes(chunk.getByteBuffer().slice()));
            }
        }

        @Override
        public void onPart(String name, String fileName, HttpFields headers) {
            events.add(End.OF_PART);
        }

        @Override
        public void onComplete() {
            events.add(End.OF_BODY);
        }

        @Override
        public void onFailure(Throwable failure) {
            events.add(End.MALFORMED);
        }
    }
}
