package dev.millrace.projections.store;

/** One store per topic that the decider writes. */
public record Stores(OrderedStore catalog, OrderedStore statements, OrderedStore replies) {
    public static Stores inMemory() {
        return new Stores(new MemoryStore(), new MemoryStore(), new MemoryStore());
    }
}
