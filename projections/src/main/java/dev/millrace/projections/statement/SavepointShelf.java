package dev.millrace.projections.statement;

import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.projections.store.OrderedStore;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The savepoints of an environment's statements, each under a key of its own. Only inserts have any, so no purge comes here. */
public record SavepointShelf(OrderedStore store, String prefix, String namesByUid) {
    /** Oldest first. */
    public List<Savepoint> of(Statement statement) {
        return under(prefixOf(statement));
    }

    /** Oldest first. The others are not read. */
    public List<Savepoint> scheduledOf(Statement statement) {
        return under(prefixOf(statement) + SavepointNames.SCHEDULED);
    }

    public Optional<Savepoint> find(Statement statement, String name) {
        return Optional.ofNullable(store.get(prefixOf(statement) + name))
                .map(bytes -> Binary.decode(Savepoint.class, bytes));
    }

    public Optional<Savepoint> byUid(Statement statement, String uid) {
        return Optional.ofNullable(store.get(uidKey(statement, uid)))
                .flatMap(name -> find(statement, new String(name, UTF_8)));
    }

    public Savepoint require(Statement statement, String name) {
        return find(statement, name)
                .orElseThrow(() -> new Refusal(
                        NOT_FOUND,
                        "Statement '%s' has no savepoint '%s'. Check the name.".formatted(statement.getName(), name)));
    }

    void put(Statement statement, Savepoint savepoint) {
        store.put(
                uidKey(statement, savepoint.getMetadata().getUid()),
                savepoint.getName().getBytes(UTF_8));
        store.put(prefixOf(statement) + savepoint.getName(), Binary.encode(savepoint));
    }

    void remove(Statement statement, String name) {
        find(statement, name)
                .ifPresent(
                        gone -> store.put(uidKey(statement, gone.getMetadata().getUid()), null));
        store.put(prefixOf(statement) + name, null);
    }

    private List<Savepoint> under(String keys) {
        return store.values(keys)
                .map(bytes -> Binary.decode(Savepoint.class, bytes))
                .sorted(Comparator.comparing(
                        savepoint -> savepoint.getMetadata().getCreatedAt()))
                .toList();
    }

    private String uidKey(Statement statement, String uid) {
        return namesByUid + OrderedStore.key(Lifecycle.uid(statement)) + uid;
    }

    private String prefixOf(Statement statement) {
        return prefix + OrderedStore.key(Lifecycle.uid(statement));
    }
}
