package dev.millrace.compiler.compile;

import static dev.millrace.schemas.command.ErrorCode.UNAVAILABLE;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.calls.planner.Answered;
import dev.millrace.calls.planner.ArtifactFile;
import dev.millrace.calls.planner.PlanStatement;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.commands.artifact.Purges;
import dev.millrace.commands.sealing.PlanRequests;
import dev.millrace.commands.sealing.Revealer;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.commands.sealing.StandIns;
import dev.millrace.compiler.planner.Planner;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.statement.StatementSpec;
import dev.millrace.sql.SqlStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Has statements planned against a catalog. An earlier plan is used only for the same request, and only if this catalog
 * and these topics would have given the planner the same answers.
 */
public final class StatementCompiler {
    private static final long CACHE_BYTES = 32 << 20;

    private record Reusable(Plan plan, Map<SpecificRecord, SpecificRecord> toldOfTopics) {}

    private final Planner planner;
    private final BlobStore blobs;
    private final SecretSealer secrets;
    private final @Nullable RememberedDdl remembered;
    private final Cache<PlanStatement, Reusable> repeatable = CacheBuilder.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<PlanStatement, Reusable>weigher(
                    (request, known) -> request.getSql().length() + known.plan().weight())
            .build();
    private final Cache<String, CompletableFuture<Plan>> aheadByUid =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    public StatementCompiler(Planner planner, BlobStore blobs, SecretSealer secrets) {
        this(planner, blobs, secrets, null);
    }

    StatementCompiler(Planner planner, BlobStore blobs, SecretSealer secrets, @Nullable RememberedDdl remembered) {
        this.remembered = remembered;
        this.planner = planner;
        this.blobs = blobs;
        this.secrets = secrets;
    }

    /** Plans a statement while its submission is still being committed. Planning changes nothing, so this is safe. */
    public void planAhead(String uid, StatementSpec spec, PlanBasis likely, Executor executor) {
        aheadByUid.put(uid, CompletableFuture.supplyAsync(() -> plan(spec, likely), executor));
    }

    /** The plan made ahead for a statement as it was submitted, if that is right for this catalog. Given out once. */
    public Optional<Plan> takePlanMadeAhead(String uid, Catalog catalog) {
        return Optional.ofNullable(aheadByUid.asMap().remove(uid))
                .map(ahead -> ahead.exceptionally(failure -> null).join())
                .filter(plan -> catalog.agreesWith(plan.reads()) && !plan.altersTopic());
    }

    /** Throws {@link StillAsking}, and a {@link Refusal} only as UNAVAILABLE. Anything wrong with the statement is a Rejected plan. */
    public Plan plan(StatementSpec spec, PlanBasis basis) {
        return plan(spec, basis, null);
    }

    /** {@code aboutState} is what {@link PlanStatement} takes. */
    public Plan plan(StatementSpec spec, PlanBasis basis, @Nullable SpecificRecord aboutState) {
        Set<ObjectRead> reads = ConcurrentHashMap.newKeySet();
        Catalog catalog = basis.catalog();
        PlanBasis noted = basis.with(catalog.noting(reads));
        Revealer revealer = secrets.revealer(catalog.environmentName());
        try {
            Optional<SpecificRecord> description = describe(spec, noted, revealer);
            if (description.isPresent()) {
                return new Plan(description.get(), reads);
            }
            PlanStatement request = PlanRequests.of(spec, noted.catalog(), revealer);
            request.setTargetCreated(basis.targetCreated());
            request.setAboutState(aboutState);
            Reusable known = repeatable.getIfPresent(request);
            if (known != null
                    && catalog.agreesWith(known.plan().reads())
                    && basis.topicAnswers(revealer).agreeWith(known.toldOfTopics())) {
                for (ArtifactFile jar : ((PlannedJob) known.plan().answer()).getJars()) {
                    Purges.requireKept(
                            catalog.history(),
                            jar.getArtifact().getName(),
                            jar.getArtifact().getVersion());
                }
                return known.plan();
            }
            var answers = new CatalogAnswers(noted, blobs, revealer, revealer, spec.getSql());
            SpecificRecord answer = answers.review(
                    remembered == null ? planner.call(request, answers) : remembered.plan(planner, request, answers));
            var plan = new Plan(Scrubbing.scrub(answer, revealer), reads);
            if (plan.isRepeatable() && !answers.resolvedReferences()) {
                repeatable.put(request, new Reusable(plan, answers.toldOfTopics()));
            }
            return plan;
        } catch (Refusal refusal) {
            if (refusal.code() == UNAVAILABLE) {
                throw refusal;
            }
            return new Plan(new Rejected(revealer.scrub(refusal.getMessage()), null), reads);
        }
    }

    /**
     * Answers SHOW, DESCRIBE and EXPLAIN with stand-ins for the secrets, so that these are masked in their places and
     * nowhere else. Empty for other statements, and if the stand-ins may be why there is no answer.
     */
    private Optional<SpecificRecord> describe(StatementSpec spec, PlanBasis basis, Revealer revealer) {
        List<SqlStatement> script = SqlStatement.split(revealer.reveal(spec.getSql()));
        if (script.isEmpty() || !script.get(script.size() - 1).describes()) {
            return Optional.empty();
        }
        var standIns = new StandIns(revealer);
        var answers = new CatalogAnswers(basis, blobs, revealer, standIns, spec.getSql());
        SpecificRecord answer = answers.review(planner.call(PlanRequests.of(spec, basis.catalog(), standIns), answers));
        if (answer instanceof Answered answered) {
            return Optional.of(new Answered(
                    answered.getCompilation(),
                    answered.getRows().stream().map(StandIns::mask).toList()));
        }
        return standIns.wereGiven() ? Optional.empty() : Optional.of(Scrubbing.scrub(answer, revealer));
    }
}
