package dev.millrace.commands;

import static dev.millrace.schemas.command.ErrorCode.STALE;
import static dev.millrace.schemas.command.ErrorCode.UNAVAILABLE;
import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.millrace.artifacts.StagedBlob;
import dev.millrace.commands.access.Sender;
import dev.millrace.commands.admission.NameRule;
import dev.millrace.commands.artifact.ArtifactAdmission;
import dev.millrace.commands.artifact.BlobCustody;
import dev.millrace.commands.project.ProjectPlan;
import dev.millrace.commands.project.ProjectPlanner;
import dev.millrace.commands.project.SecretGuesses;
import dev.millrace.projections.Projections;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.log.Log;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.Wire;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.Origin;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.Problem;
import dev.millrace.schemas.command.RefusedRequest;
import dev.millrace.schemas.command.Reply;
import dev.millrace.schemas.request.AddArtifactVersion;
import dev.millrace.schemas.request.ApplyProject;
import dev.millrace.schemas.request.ProjectJar;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way to change anything: it has requests admitted and decided. Every method returns once what the command changed can be read. */
public final class CommandGateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommandGateway.class);
    private static final int ADMISSIONS = 50;
    private static final long NO_FINGERPRINT = 0;

    /** JavaScript's Avro readers refuse a number near 2^53. The replies that 0.1.0 stored have all 64 bits. */
    private static final long FINGERPRINT_BITS = (1L << 48) - 1;

    private final Projections projections;
    private final Admission admission;
    private final BlobCustody custody;
    private final Clock clock;
    private final Dispatcher dispatcher;

    public CommandGateway(Log log, Projections projections, Admission admission, Clock clock) {
        this.projections = projections;
        this.admission = admission;
        this.custody = new BlobCustody(projections.state(), admission.blobs());
        this.clock = clock;
        this.dispatcher = new Dispatcher(log, projections);
    }

    /** The listener hears of each command as it is sent, before it is decided, and must not block. */
    public void onAdmitted(Consumer<AdmittedCommand> listener) {
        dispatcher.onAdmitted(listener);
    }

    /** The timer hears the reply to each lone command, if one came, and how many nanoseconds it took. */
    public void onAnswered(ObjLongConsumer<Optional<Reply>> timer) {
        dispatcher.onAnswered(timer);
    }

    /** Returns the reply to an accepted request of request.avdl, and throws the {@link Refusal} of any other. */
    public Reply send(String environment, SpecificRecord request, Caller caller) {
        return accepted(reply(environment, request, caller));
    }

    /** Like {@link #send}, for bytes that are not in the blob store yet. */
    public Reply upload(String environment, AddArtifactVersion add, StagedBlob bytes, Caller caller) {
        var stored = new AtomicBoolean();
        Consumer<Catalog> store = catalog -> {
            // The decider is sure to refuse an outdated expectation, and the bytes would be left behind.
            Long expected = caller.expectedRevision();
            if (!stored.get() && (expected == null || expected >= catalog.revision())) {
                ArtifactAdmission.store(catalog, add, bytes);
                stored.set(true);
            }
        };
        return accepted(custody.whileAdding(bytes, () -> reply(environment, add, caller, store)));
    }

    /** Returns the reply, accepted or refused. Throws a {@link Refusal} only where none is on record. */
    public Reply reply(String environment, SpecificRecord request, Caller caller) {
        Supplier<Reply> reply = () -> reply(environment, request, caller, catalog -> {});
        for (String digest : digestsAddedBy(request)) {
            Supplier<Reply> held = reply;
            reply = () -> custody.whileAdding(digest, held);
        }
        return reply.get();
    }

    /** What applying the project would do. It changes nothing, and is on record only if it may test a secret. */
    public ProjectPlan plan(String environment, ApplyProject project, Sender sender) {
        NameRule.ENVIRONMENT.check(environment);
        Catalog catalog = projections.state().catalog(environment);
        ProjectPlan plan = ProjectPlanner.plan(admission.context(catalog, sender), project);
        SecretGuesses.in(project, plan)
                .ifPresent(guess -> refuse(environment, "PlanProject", guess, Caller.of(sender)));
        return plan;
    }

    private static List<String> digestsAddedBy(SpecificRecord request) {
        if (request instanceof ApplyProject project && project.getJars().size() <= ProjectPlanner.MAX_JARS) {
            return Lists.transform(project.getJars(), ProjectJar::getDigest);
        }
        return request instanceof AddArtifactVersion add ? List.of(add.getDigest()) : List.of();
    }

    private Reply reply(String environment, SpecificRecord request, Caller caller, Consumer<Catalog> preparation) {
        NameRule.COMMAND_ID.check(caller.commandId());
        Admission.checkAddress(environment, request);
        long fingerprint = fingerprint(environment, request, caller);
        for (int attempt = 0; attempt < ADMISSIONS; attempt++) {
            Reply reply = projections
                    .awaitReply(environment, caller.commandId(), caller.commandId(), Duration.ZERO)
                    .orElseGet(() -> dispatcher.decide(admit(environment, request, caller, preparation, fingerprint)));
            if (fingerprint != NO_FINGERPRINT && (reply.getFingerprint() & FINGERPRINT_BITS) != fingerprint) {
                throw new Refusal(
                        UNPROCESSABLE,
                        "Idempotency-Key %s was used for another request, so this one changed nothing. Give each request a key of its own."
                                .formatted(caller.commandId()));
            }
            if (reply.getProblem() == null || reply.getProblem().getCode() != STALE) {
                return reply;
            }
        }
        throw new Refusal(
                UNAVAILABLE,
                "Others keep changing what this request depends on, and it changed nothing. Send it again.");
    }

    /**
     * Sends requests with valid addresses without waiting in between. Returns how many, from the first on, got their
     * reply. The rest have not overtaken each other; {@link #reply} settles the first of them, or says what stops it.
     */
    public int sendInOrder(String environment, List<Map.Entry<Caller, SpecificRecord>> requests) {
        List<AdmittedCommand> sent = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        String lastNew = null;
        try {
            for (var entry : requests) {
                AdmittedCommand command =
                        admit(environment, entry.getValue(), entry.getKey(), catalog -> {}, NO_FINGERPRINT);
                command.setAfter(lastNew);
                // One that is sent again has its reply whatever became of those before it.
                if (ids.add(command.getId()) && !projections.state().replies().has(environment, command.getId())) {
                    lastNew = command.getId();
                }
                dispatcher.produce(command);
                sent.add(command);
            }
        } catch (RuntimeException e) {
            LOG.debug("A run of commands ends after {}", sent.size(), e);
        }
        return (int) sent.stream()
                .takeWhile(command -> dispatcher
                        .awaitReply(command)
                        .filter(reply -> reply.getCommandId().equals(command.getId()))
                        .isPresent())
                .count();
    }

    /** Puts the refusal of a request that admission never saw on record. An id that has a reply gets that one again. */
    public Reply refuse(String environment, String requestType, Problem problem, Caller caller) {
        return dispatcher.decide(command(environment, caller, List.of(), new RefusedRequest(requestType, problem)));
    }

    /** Sends an outcome that only Millrace may report. False if it has been overtaken, and so changed nothing. */
    public boolean report(String environment, SpecificRecord outcome, Collection<ObjectRead> reads) {
        return report(environment, UUID.randomUUID().toString(), outcome, reads);
    }

    /** The same for an outcome that must be recorded once, however often it is sent under that id. */
    public boolean report(String environment, String commandId, SpecificRecord outcome, Collection<ObjectRead> reads) {
        Problem problem = dispatcher
                .decide(command(environment, new Caller(Caller.system().sender(), commandId, null), reads, outcome))
                .getProblem();
        if (problem != null && problem.getCode() != STALE) {
            throw new Refusal(problem);
        }
        return problem == null;
    }

    @Override
    public void close() {
        dispatcher.close();
    }

    private static Reply accepted(Reply reply) {
        if (reply.getProblem() != null) {
            throw new Refusal(reply.getProblem());
        }
        return reply;
    }

    private AdmittedCommand admit(
            String environment,
            SpecificRecord request,
            Caller caller,
            Consumer<Catalog> preparation,
            long fingerprint) {
        Set<ObjectRead> reads = new LinkedHashSet<>();
        SpecificRecord action;
        try {
            // The decider would refuse too, and the key would keep that answer after a repair.
            if (caller.actor().getOrigin() == Origin.HTTP) {
                projections.state().halt(environment).ifPresent(reason -> {
                    throw new Refusal(UNAVAILABLE, reason);
                });
            }
            Catalog catalog = projections.state().catalog(environment).noting(reads);
            preparation.accept(catalog);
            action = admission.admit(catalog, request, caller.sender());
        } catch (Refusal refusal) {
            if (refusal.code() == UNAVAILABLE) {
                throw refusal; // Not a verdict, so it must not be remembered under the command's id.
            }
            String message = admission.secrets().revealer(environment).scrub(refusal.getMessage());
            action = new RefusedRequest(request.getSchema().getName(), new Problem(refusal.code(), message));
        }
        AdmittedCommand command = command(environment, caller, reads, action);
        command.setFingerprint(fingerprint);
        return command;
    }

    /**
     * Tells apart HTTP requests under one key. Secrets are left out, since a hash in the log would let them be guessed;
     * an installation-wide request is little else, so only its type counts. The hash is stored, and a
     * request may be repeated after an upgrade, so new fields must not change it.
     */
    private long fingerprint(String environment, SpecificRecord request, Caller caller) {
        if (caller.actor().getOrigin() != Origin.HTTP) {
            return NO_FINGERPRINT;
        }
        String type = request.getSchema().getName();
        String masked = NameRule.ENVIRONMENT.allows(environment)
                ? admission.secrets().revealer(environment).scrub(type + Wire.stableText(request))
                : type;
        return Hashing.farmHashFingerprint64().hashUnencodedChars(masked).asLong() & FINGERPRINT_BITS;
    }

    private AdmittedCommand command(
            String environment, Caller caller, Collection<ObjectRead> reads, SpecificRecord action) {
        return AdmittedCommand.newBuilder()
                .setId(caller.commandId())
                .setEnvironment(environment)
                .setTimestamp(Instant.ofEpochMilli(clock.millis()))
                .setActor(caller.actor())
                .setGroup(caller.sender().group())
                .setExpectedRevision(caller.expectedRevision())
                .setReads(List.copyOf(reads))
                .setAction(action)
                .build();
    }
}
