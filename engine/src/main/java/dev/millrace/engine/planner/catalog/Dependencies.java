package dev.millrace.engine.planner.catalog;

import dev.millrace.schemas.catalog.ObjectRef;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Records the catalog objects that Flink resolves, for the statement and for each object being resolved within it. */
public final class Dependencies {
    /** A value, and every object that making it used, directly or through others. */
    record Traced<T>(T value, List<ObjectRef> used) {}

    private final Deque<Set<ObjectRef>> scopes = new ArrayDeque<>(List.of(new LinkedHashSet<>()));

    public List<ObjectRef> ofStatement() {
        return List.copyOf(scopes.getLast());
    }

    void add(Collection<ObjectRef> objects) {
        scopes.getFirst().addAll(objects);
    }

    <T> Traced<T> trace(Supplier<T> work) {
        var used = new LinkedHashSet<ObjectRef>();
        scopes.push(used);
        try {
            return new Traced<>(work.get(), List.copyOf(used));
        } finally {
            scopes.pop();
            add(used);
        }
    }
}
