package dev.millrace.projections.statement;

import static dev.millrace.projections.store.OrderedStore.key;
import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.store.BrokenLogException;
import dev.millrace.projections.store.OrderedStore;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.Environment;
import dev.millrace.schemas.catalog.Metadata;
import dev.millrace.schemas.event.RunRequested;
import dev.millrace.schemas.event.SavepointChanged;
import dev.millrace.schemas.event.SavepointDeleted;
import dev.millrace.schemas.event.StatementCompiled;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.event.StatementSubmitted;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;
import dev.millrace.schemas.statement.StatementEntry;
import dev.millrace.schemas.statement.StatementSpec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One environment's statements. */
public final class Statements {
    private final OrderedStore store;
    private final String environment;
    private final History history;
    private final String byUid;
    private final String uidByName;
    private final String entries;
    private final UidSet unsettled;
    private final UidSet pending;
    private final UidSet scheduled;
    private final UidSet givenState;
    private final UseIndex uses;
    private final RunArchive archive;
    private final SavepointShelf savepoints;

    public Statements(OrderedStore store, String environment, History history) {
        this.store = store;
        this.environment = environment;
        this.history = history;
        this.byUid = key("statement", environment);
        this.uidByName = key("name", environment);
        this.entries = key("entry", environment);
        this.unsettled = new UidSet(store, key("unsettled", environment));
        this.pending = new UidSet(store, key("pending", environment));
        this.scheduled = new UidSet(store, key("scheduled", environment));
        this.givenState = new UidSet(store, key("given-state", environment));
        this.uses = new UseIndex(store, key("use", environment));
        this.archive = new RunArchive(store, key("run", environment));
        this.savepoints = new SavepointShelf(store, key("savepoint", environment), key("savepoint-uid", environment));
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
        return Optional.ofNullable(store.get(uidByName + name))
                .flatMap(uid -> byUid(new String(uid, UTF_8)))
                .filter(statement -> !statement.getDeleted() && statement.getSubmittedRevision() >= firstRevision());
    }

    public Statement require(String name) {
        return byName(name).orElseThrow(() -> {
            history.latest().requireEnvironment();
            return new Refusal(
                    NOT_FOUND,
                    "Statement '%s' does not exist in environment '%s'. Check the name.".formatted(name, environment));
        });
    }

    /** Of those that have a name, in no order. An entry is far cheaper to read than its statement. */
    public Stream<StatementEntry> entries() {
        long since = firstRevision();
        return entriesOnRecord().filter(entry -> !entry.getDeleted() && entry.getSubmittedRevision() >= since);
    }

    /** Of all that have not been purged, deleted ones too. */
    public Stream<StatementEntry> entriesOnRecord() {
        return store.values(entries).map(bytes -> Binary.decode(StatementEntry.class, bytes));
    }

    /** The statement of each entry that has not been purged meanwhile. */
    public Stream<Statement> of(Stream<StatementEntry> chosen) {
        return chosen.flatMap(entry -> byUid(entry.getMetadata().getUid()).stream());
    }

    /** Of all that have not been purged, deleted ones too, those whose entry passes the test. */
    public Stream<Statement> onRecord(Predicate<StatementEntry> wanted) {
        return of(entriesOnRecord().filter(wanted));
    }

    /** Those that are open or need work. The cost does not grow with the number of finished ones. */
    public List<Statement> unsettled() {
        return unsettled.members().flatMap(uid -> byUid(uid).stream()).toList();
    }

    /** Those that are live or can be resumed. */
    public List<Statement> open() {
        return unsettled().stream().filter(Lifecycle::isOpen).toList();
    }

    /** The open ones, and then so many of the finished ones, newest first. */
    public List<Statement> openAndLastFinished(int most) {
        Stream<StatementEntry> finished = entries()
                .filter(entry -> Lifecycle.isFinished(entry.getPhase()))
                .sorted(Comparator.comparing(entry -> entry.getMetadata().getCreatedAt(), Comparator.reverseOrder()))
                .limit(most);
        return Stream.concat(open().stream(), of(finished)).toList();
    }

    /** The open ones that have a savepoint schedule of their own. */
    public Stream<Statement> scheduled() {
        return scheduled.members().flatMap(uid -> byUid(uid).stream());
    }

    /** Those that have a startFromSavepoint, and have neither completed nor been deleted. */
    public Stream<Statement> givenState() {
        long since = firstRevision();
        return givenState
                .members()
                .flatMap(uid -> byUid(uid).stream())
                .filter(statement -> statement.getSubmittedRevision() >= since);
    }

    /** All that it has had, oldest first. Each is read when it is asked for. */
    public List<Run> runs(Statement statement) {
        return archive.all(statement);
    }

    public SavepointShelf savepoints() {
        return savepoints;
    }

    public UseIndex uses() {
        return uses;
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
            requireNoGap(known.get(), event);
            storeBeside(known.get(), event.getChange());
            StatementFold.evolve(known.get(), event);
            if (event.getChange() instanceof StatementCompiled) {
                uses.add(known.get());
            }
            save(known.get());
        }
        store.put(key("position", environment), Longs.toByteArray(event.getPosition()));
    }

    /** Folds in a tombstone of any of the statement's events. */
    public void purge(String uid) {
        byUid(uid).ifPresent(statement -> {
            releaseName(statement);
            store.put(entries + uid, null);
            uses.remove(statement, archive.stored(statement));
            archive.removeAll(statement);
            scheduled.set(uid, false);
            givenState.set(uid, false);
            unsettled.set(uid, false);
            pending.set(uid, false);
            store.put(byUid + uid, null);
        });
    }

    private void storeBeside(Statement before, Object change) {
        if (change instanceof RunRequested) {
            archive.add(before, Lifecycle.currentRun(before));
        } else if (change instanceof SavepointChanged changed) {
            savepoints.put(before, changed.getSavepoint());
        } else if (change instanceof SavepointDeleted deleted) {
            savepoints.remove(before, deleted.getName());
        }
    }

    /** Others can be read with gaps, while compaction is removing them. */
    private static void requireNoGap(Statement statement, StatementEvent event) {
        int next = statement.getEventCount() + 1;
        if (event.getSequence() != next && Lifecycle.mayHaveWritten(statement)) {
            throw new BrokenLogException("event %d of statement %s is missing".formatted(next, event.getUid()));
        }
    }

    /** The indexes go first: a restart repeats an event only if the statement itself lacks it. */
    private void save(Statement statement) {
        String uid = Lifecycle.uid(statement);
        if (statement.getDeleted()) {
            releaseName(statement);
        }
        store.put(entries + uid, Binary.encode(entryOf(statement)));
        unsettled.set(uid, Lifecycle.isOpen(statement) || Lifecycle.needsWork(statement));
        pending.set(uid, statement.getPhase() == Phase.PENDING);
        StatementSpec spec = statement.getSpec();
        scheduled.set(uid, spec.getSavepointSchedule() != null && Lifecycle.isOpen(statement));
        givenState.set(
                uid,
                spec.getStartFromSavepoint() != null
                        && !statement.getDeleted()
                        && statement.getPhase() != Phase.COMPLETED);
        store.put(byUid + uid, Binary.encode(statement));
    }

    private void releaseName(Statement statement) {
        String key = uidByName + statement.getName();
        if (Arrays.equals(store.get(key), Lifecycle.uid(statement).getBytes(UTF_8))) {
            store.put(key, null);
        }
    }

    private static StatementEntry entryOf(Statement statement) {
        Metadata metadata = statement.getMetadata();
        return new StatementEntry(
                statement.getName(),
                new Metadata(
                        metadata.getUid(),
                        metadata.getCreatedAt(),
                        metadata.getUpdatedAt(),
                        metadata.getLabels(),
                        Map.of()),
                statement.getPhase(),
                statement.getSpec().getComputePoolName(),
                statement.getSubmittedRevision(),
                statement.getDeleted(),
                statement.getSavepointTrail().getAny());
    }

    /** Statements from before this revision are those of a deleted environment of the same name. */
    private long firstRevision() {
        return history.latest()
                .environment()
                .map(Environment::getCreatedRevision)
                .orElse(Long.MAX_VALUE);
    }
}
