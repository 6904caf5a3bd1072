package dev.millrace.engine.codec;

import java.io.IOException;

/** Writes one value that is not NULL. */
@FunctionalInterface
public interface PresentWriter<O> {
    void write(Object value, O out) throws IOException;
}
