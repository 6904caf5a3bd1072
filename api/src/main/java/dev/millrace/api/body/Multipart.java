package dev.millrace.api.body;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import com.google.common.io.ByteStreams;
import dev.millrace.schemas.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.util.SearchPattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a multipart body, one after the other as they arrive. The servlet API would first copy them all to
 * temporary files, and Jetty's streaming parser adds a line break to some contents that straddle two buffers.
 */
public final class Multipart {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int MAX_HEADER_BYTES = 8 << 10;

    /** The content is valid until the next part is asked for. It throws {@link Refusal} if the body is cut short. */
    public record Part(String name, @Nullable String contentType, InputStream content) {}

    private final InputStream body;
    private final SearchPattern delimiter;
    private final InputStream content = new Content();
    private final byte[] buffer;
    private int position;
    private int limit;
    /** The bytes from the position up to here are known to be content. */
    private int contentEnd;

    private int headerBytes;

    public Multipart(InputStream body, String contentType) {
        this(body, contentType, BUFFER_BYTES);
    }

    Multipart(InputStream body, String contentType, int bufferBytes) {
        String boundary = parameter(contentType, "boundary");
        if (boundary.isEmpty()) {
            throw new Refusal(
                    INVALID, "The Content-Type has no boundary. Let the client set that header, as curl -F does.");
        }
        this.body = body;
        this.delimiter = SearchPattern.compile(("\r\n--" + boundary).getBytes(ISO_8859_1));
        this.buffer = new byte[delimiter.getLength() + bufferBytes];
        // With the line break that it lacks, the first delimiter is found like any other.
        buffer[limit++] = '\r';
        buffer[limit++] = '\n';
    }

    /** Empty at the end of the body, after which it must not be called again. */
    public Optional<Part> next() throws IOException {
        ByteStreams.exhaust(content);
        position += delimiter.getLength();
        headerBytes = 0;
        String rest = "" + headerChar() + headerChar();
        if (rest.equals("--")) {
            return Optional.empty();
        }
        if (!line(rest).isEmpty()) {
            throw malformed();
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(""); !line.isEmpty(); line = line("")) {
            int colon = line.indexOf(':');
            if (colon < 0) {
                throw malformed();
            }
            headers.put(line.substring(0, colon), line.substring(colon + 1).strip());
        }
        contentEnd = position;
        String name = parameter(headers.getOrDefault("Content-Disposition", ""), "name");
        return Optional.of(new Part(name, headers.get("Content-Type"), content));
    }

    private String line(String start) throws IOException {
        StringBuilder line = new StringBuilder(start);
        while (line.isEmpty() || line.charAt(line.length() - 1) != '\n') {
            line.append(headerChar());
        }
        return line.toString().strip();
    }

    private char headerChar() throws IOException {
        if (++headerBytes > MAX_HEADER_BYTES) {
            throw malformed();
        }
        if (position == limit) {
            fill();
        }
        return (char) Byte.toUnsignedInt(buffer[position++]);
    }

    /** How many bytes of content can be taken now; 0 at a delimiter. */
    private int contentAhead() throws IOException {
        while (contentEnd <= position) {
            int found = delimiter.match(buffer, position, limit - position);
            if (found >= 0) {
                contentEnd = found;
                break;
            }
            // The last few bytes could be the start of a delimiter.
            contentEnd = limit - delimiter.getLength() + 1;
            if (contentEnd <= position) {
                fill();
            }
        }
        return contentEnd - position;
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        contentEnd = 0;
        int count = body.read(buffer, limit, buffer.length - limit);
        if (count < 0) {
            throw malformed();
        }
        limit += count;
    }

    private static String parameter(String header, String name) {
        Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try {
            HttpField.getValueParameters(header, parameters);
        } catch (RuntimeException e) {
            throw malformed();
        }
        return Strings.nullToEmpty(parameters.get(name));
    }

    private static Refusal malformed() {
        return new Refusal(INVALID, "The multipart body is malformed or cut short. Nothing was stored.");
    }

    private final class Content extends InputStream {
        @Override
        public int read() throws IOException {
            return contentAhead() == 0 ? -1 : Byte.toUnsignedInt(buffer[position++]);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int ahead = contentAhead();
            if (ahead == 0) {
                return -1;
            }
            int count = Math.min(length, ahead);
            System.arraycopy(buffer, position, target, offset, count);
            position += count;
            return count;
        }
    }
}
