package dev.millrace.commands.project;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.UNSUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.graph.Traverser;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.commands.admission.PlanningLook;
import dev.millrace.commands.admission.TrialCopy;
import dev.millrace.commands.function.FunctionAdmission;
import dev.millrace.commands.project.ProjectPlan.Change;
import dev.millrace.commands.project.ProjectPlan.ObjectStep;
import dev.millrace.commands.project.ProjectSources.Declaration;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.CatalogObjects;
import dev.millrace.projections.catalog.FunctionCode;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.ObjectRef;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.request.Labelling;
import dev.millrace.schemas.request.PutDatabase;
import dev.millrace.schemas.request.PutFunctions;
import dev.millrace.schemas.request.PutTable;
import dev.millrace.schemas.request.PutView;
import dev.millrace.schemas.request.SubmitStatement;
import dev.millrace.schemas.request.WriteMode;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.secrets.Masker;
import dev.millrace.secrets.SecretFinder;
import dev.millrace.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.avro.specific.SpecificRecord;

/** Makes the trial's databases, functions, tables and views match those that a project declares, each after what it reads. */
final class Declarations {
    /** Planned in the place of a masked secret, since a mask is refused wherever it could be stored. */
    private static final String HIDDEN = "hidden-secret";

    private static final List<ObjectKind> USUAL_ORDER =
            List.of(ObjectKind.DATABASE, ObjectKind.FUNCTION, ObjectKind.TABLE);

    private final TrialCopy trial;
    private final SettledViews views;
    private final JarSteps jars;
    private final Pruning pruning;
    private final ProjectPlan plan;
    private final Map<ObjectRef, Declaration> unplanned;
    private final Set<ObjectRef> waiting = new HashSet<>();
    private final Set<ObjectRef> failed = new HashSet<>();

    Declarations(
            TrialCopy trial,
            PlanningLook planner,
            JarSteps jars,
            Pruning pruning,
            ProjectPlan plan,
            ProjectSources sources) {
        this.trial = trial;
        this.views = new SettledViews(planner);
        this.jars = jars;
        this.pruning = pruning;
        this.plan = plan;
        this.unplanned = new LinkedHashMap<>(sources.declarations);
    }

    /** Words only suggest an order. What the planner reads settles it, at the price of planning a statement again. */
    void planAll() {
        Deque<ObjectRef> next = new ArrayDeque<>(likelyOrder());
        while (!next.isEmpty()) {
            Declaration declaration = unplanned.get(next.getFirst());
            if (declaration == null) {
                next.removeFirst();
                continue;
            }
            List<ObjectRef> needed = new ArrayList<>();
            if (!plan.attempt(declaration.script()::placeOf, () -> needed.addAll(tryToPut(declaration)))) {
                failed.add(declaration.name());
            }
            if (needed.isEmpty()) {
                unplanned.remove(declaration.name());
            }
            needed.forEach(next::addFirst);
        }
    }

    /** Whether a mistake that is already noted may be why a statement with these reads does not compile. */
    boolean spoil(Collection<ObjectRead> reads) {
        return reads.stream().anyMatch(read -> failed.contains(ProjectSources.nameOf(read.getObject())));
    }

    private List<ObjectRef> likelyOrder() {
        ListMultimap<String, ObjectRef> byName = Multimaps.index(unplanned.keySet(), ObjectRef::getName);
        Traverser<ObjectRef> mentions = Traverser.forGraph(name -> name.getKind() != ObjectKind.TABLE
                ? List.of()
                : requireNonNull(unplanned.get(name)).script().main().tokens().stream()
                        .filter(SqlToken::isName)
                        .flatMap(token -> byName.get(token.name()).stream())
                        .toList());
        return ImmutableList.copyOf(mentions.depthFirstPostOrder(unplanned.keySet().stream()
                .sorted(Comparator.comparing(name -> USUAL_ORDER.indexOf(name.getKind())))
                .toList()));
    }

    /** Returns the declarations that have to be planned first, if there are any. */
    private List<ObjectRef> tryToPut(Declaration declaration) {
        String written = jars.localized(declaration.script().sql());
        String sql = SecretFinder.replaceAll(written, secret -> secret.equals(Masker.MASK) ? HIDDEN : secret);
        Set<ObjectRead> reads = new HashSet<>();
        var submission = (SubmitStatement) trial.admit(new SubmitStatement(
                "declaration", StatementSpec.newBuilder().setSql(sql).build(), new Labelling(), null));
        SpecificRecord answer = views.plan(declaration.script(), submission.getSpec(), reads);
        List<ObjectRef> needed = reads.stream()
                .map(read -> ProjectSources.nameOf(read.getObject()))
                .filter(name -> unplanned.containsKey(name) && !name.equals(declaration.name()))
                .distinct()
                .sorted()
                .toList();
        if (!needed.isEmpty()) {
            needed.stream().filter(waiting::contains).findFirst().ifPresent(other -> {
                throw new Refusal(
                        INVALID,
                        "'%s' and '%s' need each other, directly or through others. Base one of them on something else."
                                .formatted(declaration.name().getName(), other.getName()));
            });
            waiting.add(declaration.name());
        } else if (spoil(reads)) {
            failed.add(declaration.name());
        } else {
            put(requestIn(ProjectScript.accepted(answer)), !sql.equals(written), declaration.script(), reads);
            views.add(declaration.script(), answer);
        }
        return needed;
    }

    private SpecificRecord requestIn(SpecificRecord answer) {
        Object request = answer instanceof PlannedChange change ? change.getRequest() : null;
        if (request instanceof PutDatabase put) {
            return new PutDatabase(put.getDatabase(), WriteMode.CREATE_OR_REPLACE);
        } else if (request instanceof PutTable put) {
            return new PutTable(put.getTable(), WriteMode.CREATE_OR_REPLACE);
        } else if (request instanceof PutView put) {
            return new PutView(put.getView(), WriteMode.CREATE_OR_REPLACE);
        } else if (request instanceof PutFunctions put) {
            return new PutFunctions(
                    List.of(jars.pinned(put.getFunctions().get(0))), WriteMode.CREATE_OR_REPLACE, List.of());
        }
        throw new Refusal(
                UNSUPPORTED,
                "A project cannot declare a table of a Kafka catalog, since all environments share it and no transaction covers it. Create it with millrace sql, and use it here by its full name.");
    }

    private void put(SpecificRecord request, boolean masked, ProjectScript script, Set<ObjectRead> reads) {
        if (request instanceof PutFunctions put && hasCodeOf(put.getFunctions().get(0))) {
            return;
        }
        SpecificRecord action = trial.admit(request);
        SpecificRecord object = Definitions.in(action);
        ObjectRef ref = CatalogObjects.refOf(object);
        Optional<SpecificRecord> stored = trial.catalog().object(ref);
        UnaryOperator<SpecificRecord> opened =
                masked ? Definitions.MASKING::rewrite : trial.secrets().revealer(trial.environment())::reveal;
        if (stored.isPresent() && isSame(opened.apply(stored.get()), opened.apply(object), reads)) {
            return;
        } else if (masked) {
            throw new Refusal(
                    INVALID,
                    "The %s has %s for a secret, which stands only for the value in an unchanged definition. Write ${secret:mapping/key} in its place."
                            .formatted(ObjectRefs.describe(ref), Masker.MASK));
        }
        pruning.makeWayFor(object);
        trial.draft().apply(action);
        plan.actions().getCatalogChanges().add(action);
        plan.objects()
                .add(new ObjectStep(
                        ref,
                        stored.isPresent() ? Change.CHANGE : Change.CREATE,
                        script.place(),
                        stored.map(Definitions::shown).orElse(null),
                        Definitions.shown(object)));
    }

    /** Derived types are stored anew with the change that causes them. Any that were out of date before are no change. */
    private boolean isSame(SpecificRecord stored, SpecificRecord declared, Set<ObjectRead> reads) {
        SpecificRecord before = Definitions.meaning(stored);
        SpecificRecord after = Definitions.meaning(declared);
        return before.equals(after)
                || (Definitions.withoutDerivedTypes(before).equals(Definitions.withoutDerivedTypes(after))
                        && reads.stream().map(ObjectRead::getObject).noneMatch(this::isChanged));
    }

    private boolean isChanged(ObjectRef object) {
        return plan.objects().stream().anyMatch(step -> step.object().equals(object));
    }

    /** Under whichever version number, and pinned or not. */
    private boolean hasCodeOf(FunctionSpec spec) {
        Catalog catalog = trial.catalog();
        List<ResolvedArtifact> wanted = FunctionAdmission.resolveJars(catalog, spec);
        return catalog.function(ObjectRefs.function(spec))
                .map(FunctionCode::of)
                .equals(Optional.of(
                        new FunctionCode(spec.getClassName(), Lists.transform(wanted, ResolvedArtifact::getDigest))));
    }
}
