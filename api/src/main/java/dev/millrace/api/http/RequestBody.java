package dev.millrace.api.http;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A body that breaks off is the client's fault, and must not be taken for a failure of the disk it is copied to. */
final class RequestBody extends FilterInputStream {
    RequestBody(InputStream socket) {
        super(socket);
    }

    @Override
    public int read() {
        try {
            return in.read();
        } catch (IOException e) {
            throw cutShort();
        }
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        try {
            return in.read(target, offset, length);
        } catch (IOException e) {
            throw cutShort();
        }
    }

    private static Refusal cutShort() {
        return new Refusal(INVALID, "The request's body broke off before its end. Nothing was stored; send it again.");
    }
}
