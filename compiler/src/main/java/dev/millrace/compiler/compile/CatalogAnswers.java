package dev.millrace.compiler.compile;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.millrace.schemas.command.ErrorCode.UNAVAILABLE;

import dev.millrace.artifacts.BlobStore;
import dev.millrace.calls.CallTable;
import dev.millrace.calls.Channel;
import dev.millrace.calls.planner.Absent;
import dev.millrace.calls.planner.ArtifactFile;
import dev.millrace.calls.planner.ArtifactFiles;
import dev.millrace.calls.planner.GetObject;
import dev.millrace.calls.planner.ListFactoryJars;
import dev.millrace.calls.planner.ListObjects;
import dev.millrace.calls.planner.LocateJar;
import dev.millrace.calls.planner.Names;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.calls.planner.ResolveJar;
import dev.millrace.calls.planner.ResolveOptions;
import dev.millrace.calls.planner.ViewOutline;
import dev.millrace.commands.artifact.Purges;
import dev.millrace.commands.sealing.Disclosure;
import dev.millrace.commands.sealing.InheritedSecrets;
import dev.millrace.commands.sealing.MappedSecrets;
import dev.millrace.commands.sealing.Revealer;
import dev.millrace.compiler.topic.StillAsking;
import dev.millrace.compiler.topic.TopicAnswers;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.catalog.TopicSnapshot;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.request.PutTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Answers one plan's questions from the catalog at one revision. */
final class CatalogAnswers implements Channel.Handler {
    private static final Set<ObjectKind> SQL_KINDS =
            Set.of(ObjectKind.DATABASE, ObjectKind.TABLE, ObjectKind.VIEW, ObjectKind.FUNCTION);

    private static final long MAX_SNAPSHOT_KILOBYTES = 512;

    private final Catalog catalog;
    private final Map<ObjectRef, ViewOutline> outlines;
    private final BlobStore blobs;
    private final Revealer revealer;
    private final Disclosure disclosure;
    private final InheritedSecrets inherited;
    private final TopicAnswers topics;
    private final CallTable questions;
    private final Map<SpecificRecord, SpecificRecord> toldOfTopics = Collections.synchronizedMap(new LinkedHashMap<>());
    private final List<String> purgesOfFactories = new CopyOnWriteArrayList<>();
    private volatile boolean resolvedReferences;

    /** A blob store that is down or a registry that is slow, which the planner would take for the statement's fault. */
    private volatile @Nullable RuntimeException interruption;

    CatalogAnswers(PlanBasis basis, BlobStore blobs, Revealer revealer, Disclosure disclosure, String sealedSql) {
        this.catalog = basis.catalog();
        this.outlines = basis.outlines();
        this.topics = basis.topicAnswers(revealer);
        this.blobs = blobs;
        this.revealer = revealer;
        this.disclosure = disclosure;
        this.inherited = new InheritedSecrets(revealer, sealedSql);
        this.questions = new CallTable()
                .on(GetObject.class, this::object)
                .on(ListObjects.class, this::names)
                .on(ResolveJar.class, resolve -> jar(catalog.resolve(resolve.getUri())))
                .on(LocateJar.class, locate -> LocalJarFiles.of(blobs, locate.getJar()))
                .on(ResolveOptions.class, this::resolve)
                .on(ListFactoryJars.class, list -> factoryJars());
    }

    @Override
    public SpecificRecord answer(SpecificRecord call) throws Exception {
        try {
            Optional<SpecificRecord> ofTopics = topics.answer(call);
            ofTopics.ifPresent(answer -> toldOfTopics.put(call, answer));
            return ofTopics.isPresent() ? ofTopics.get() : questions.answer(call);
        } catch (StillAsking asking) {
            interruption = asking;
            return new Rejected("", null);
        } catch (Refusal refusal) {
            if (refusal.code() == UNAVAILABLE) {
                interruption = refusal;
            }
            if (call instanceof ResolveJar || call instanceof LocateJar || call instanceof ResolveOptions) {
                return new Rejected(refusal.getMessage(), null);
            }
            throw refusal;
        }
    }

    private SpecificRecord object(GetObject get) {
        checkArgument(SQL_KINDS.contains(get.getObject().getKind()), "A planner sees only SQL objects");
        Optional<SpecificRecord> stored = catalog.object(get.getObject());
        stored.ifPresent(inherited::note);
        ViewOutline outline = outlines.get(get.getObject());
        // An outline's column names may hold a secret of the view too.
        return stored.map(disclosure::reveal)
                .map(object -> outline == null ? object : outline)
                .orElseGet(Absent::new);
    }

    private Names names(ListObjects list) {
        checkArgument(SQL_KINDS.contains(list.getKind()), "A planner sees only SQL objects");
        return new Names(catalog.refs(list.getKind(), list.getDatabase()).stream()
                .map(ObjectRef::getName)
                .toList());
    }

    /** Whether the plan holds a value of a mapped secret, which can change with no new revision of this catalog. */
    boolean resolvedReferences() {
        return resolvedReferences;
    }

    /** Whether a secret has been opened for the request, or for an answer so far. */
    boolean openedSecrets() {
        return revealer.hasOpenedAny();
    }

    /** In the order of asking. */
    Map<SpecificRecord, SpecificRecord> toldOfTopics() {
        return toldOfTopics;
    }

    /** The planner's answer, judged by what only the service knows. */
    SpecificRecord review(SpecificRecord answer) {
        RuntimeException cause = interruption;
        if (cause != null) {
            throw cause;
        }
        if (answer instanceof PlannedJob job) {
            requireRecordable(job.getCompilation().getTopics());
        }
        if (answer instanceof PlannedChange change && change.getRequest() instanceof PutTable put) {
            inherited.check(put.getTable().getOptions());
        } else if (answer instanceof Rejected rejected && !purgesOfFactories.isEmpty()) {
            return new Rejected(rejected.getMessage() + " " + String.join(" ", purgesOfFactories), null);
        }
        return answer;
    }

    private static void requireRecordable(List<TopicSnapshot> used) {
        if (used.stream().mapToLong(topic -> Binary.encode(topic).length).sum() > MAX_SNAPSHOT_KILOBYTES << 10) {
            throw new Refusal(
                    ErrorCode.TOO_LARGE,
                    "The schemas of the statement's topics have more than %d KB, which is all that a statement can record. Split it into statements that use fewer topics."
                            .formatted(MAX_SNAPSHOT_KILOBYTES));
        }
    }

    private ResolveOptions resolve(ResolveOptions table) {
        Map<String, String> resolved = new HashMap<>(table.getOptions());
        resolved.replaceAll((key, value) -> disclosure.forConnector(value));
        inherited.check(resolved);
        var mapped = new MappedSecrets(catalog.history());
        resolved.replaceAll((key, value) -> revealer.resolve(value, mapped));
        if (!resolved.equals(table.getOptions())) {
            resolvedReferences = true;
        }
        return new ResolveOptions(table.getTable(), resolved);
    }

    private ArtifactFile jar(ResolvedArtifact artifact) {
        Purges.requireKept(catalog.history(), artifact.getName(), artifact.getVersion());
        return LocalJarFiles.of(blobs, artifact);
    }

    /** A purged one is left out, since the statement may well need only the others. */
    private ArtifactFiles factoryJars() {
        List<ArtifactFile> jars = new ArrayList<>();
        catalog.artifacts().stream()
                .map(artifact -> catalog.requireArtifactVersion(artifact.getName(), OptionalInt.empty()))
                .filter(version -> version.getContents().getDeclaresFactories())
                .map(version -> new ResolvedArtifact(version.getArtifact(), version.getVersion(), version.getDigest()))
                .forEach(artifact -> Purges.explain(catalog.history(), artifact.getName(), artifact.getVersion())
                        .ifPresentOrElse(purgesOfFactories::add, () -> jars.add(LocalJarFiles.of(blobs, artifact))));
        return new ArtifactFiles(jars);
    }
}
