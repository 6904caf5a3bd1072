package dev.millrace.projections.store;

import java.util.Optional;
import java.util.function.Supplier;

/** A store on the heap for a replay that wants only its last revision. It drops the past, so it is as large as the catalog. */
public final class PresentStore extends MemoryStore {
    @Override
    public void putPast(Supplier<String> key, byte[] value) {}

    @Override
    public Optional<byte[]> first(String prefix, String from) {
        throw new IllegalStateException("A store of the present was asked about the past");
    }
}
