package dev.millrace.projections.statement;

import static dev.millrace.projections.store.OrderedStore.key;
import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.store.OrderedStore;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Environment;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.event.StatementSubmitted;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One environment's statements. */
public final class Statements {
    private final OrderedStore store;
    private final String environment;
    private final History history;
    private final String byUid;
    private final String uidByName;
    private final String unsettledUids;
    private final PendingIndex pending;

    public Statements(OrderedStore store, String environment, History history) {
        this.store = store;
        this.environment = environment;
        this.history = history;
        this.byUid = key("statement", environment);
        this.uidByName = key("name", environment);
        this.unsettledUids = key("unsettled", environment);
        this.pending = new PendingIndex(store, environment);
    }

    /** The position of the last event; 0 before the first. */
    public long position() {
        byte[] stored = store.get(key("position", environment));
        return stored == null ? 0 : Longs.fromByteArray(stored);
    }

    /** Finds deleted statements too, until they are purged. */
    public Optional<Statement> byUid(String uid) {
        return Optional.ofNullable(store.get(byUid + uid)).map(bytes -> Binary.decode(Statement.class, bytes));
    }

    public Optional<Statement> byName(String name) {
        return named(Stream.ofNullable(store.get(uidByName + name))).findFirst();
    }

    public Statement require(String name) {
        return byName(name).orElseThrow(() -> {
            history.latest().requireEnvironment();
            return new Refusal(
                    NOT_FOUND,
                    "Statement '%s' does not exist in environment '%s'. Check the name.".formatted(name, environment));
        });
    }

    /** In name order. */
    public List<Statement> all() {
        return named(store.scan(uidByName).values().stream()).toList();
    }

    /** Every statement that has not been purged, deleted ones too. Each is decoded as the stream reaches it. */
    public Stream<Statement> onRecord() {
        return store.scan(byUid).values().stream().map(bytes -> Binary.decode(Statement.class, bytes));
    }

    /** Those that are open or need work. The cost does not grow with the number of finished ones. */
    public List<Statement> unsettled() {
        return withUids(store.scan(unsettledUids).values().stream()).toList();
    }

    /** Those that are live or can be resumed. */
    public List<Statement> open() {
        return unsettled().stream().filter(Lifecycle::isOpen).toList();
    }

    public int pendingCount() {
        return pending.count();
    }

    /** Folds in the next event. One that is already here, or that a purged statement left behind, is ignored. */
    public void append(StatementEvent event) {
        if (event.getPosition() <= position()) {
            return;
        }
        Optional<Statement> known = byUid(event.getUid());
        if (known.isEmpty() && event.getChange() instanceof StatementSubmitted submitted) {
            store.put(uidByName + submitted.getName(), event.getUid().getBytes(UTF_8));
            save(StatementFold.submitted(event, submitted));
        } else if (known.isPresent() && known.get().getEventCount() < event.getSequence()) {
            StatementFold.evolve(known.get(), event);
            save(known.get());
        }
        store.put(key("position", environment), Longs.toByteArray(event.getPosition()));
    }

    /** Folds in a tombstone of any of the statement's events. */
    public void purge(String uid) {
        byUid(uid).ifPresent(statement -> {
            releaseName(statement);
            store.put(unsettledUids + uid, null);
            pending.set(uid, false);
            store.put(byUid + uid, null);
        });
    }

    /** The indexes go first: a restart repeats an event only if the statement itself lacks it. */
    private void save(Statement statement) {
        String uid = Lifecycle.uid(statement);
        if (statement.getDeleted()) {
            releaseName(statement);
        }
        boolean unsettled = Lifecycle.isOpen(statement) || Lifecycle.needsWork(statement);
        store.put(unsettledUids + uid, unsettled ? uid.getBytes(UTF_8) : null);
        pending.set(uid, statement.getPhase() == Phase.PENDING);
        store.put(byUid + uid, Binary.encode(statement));
    }

    private void releaseName(Statement statement) {
        String key = uidByName + statement.getName();
        if (Arrays.equals(store.get(key), Lifecycle.uid(statement).getBytes(UTF_8))) {
            store.put(key, null);
        }
    }

    /** Leaves out those of a deleted environment of the same name. */
    private Stream<Statement> named(Stream<byte[]> uids) {
        long since = history.latest()
                .environment()
                .map(Environment::getCreatedRevision)
                .orElse(Long.MAX_VALUE);
        return withUids(uids).filter(statement -> !statement.getDeleted() && statement.getSubmittedRevision() >= since);
    }

    private Stream<Statement> withUids(Stream<byte[]> uids) {
        return uids.flatMap(uid -> byUid(new String(uid, UTF_8)).stream());
    }
}
