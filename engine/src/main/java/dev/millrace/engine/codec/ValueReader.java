package dev.millrace.engine.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one value, as Flink holds it in a row. */
@FunctionalInterface
public interface ValueReader<I> {
    @Nullable
    Object read(I in) throws IOException;
}
