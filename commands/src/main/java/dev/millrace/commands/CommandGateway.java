package dev.millrace.commands;

import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static dev.millrace.schemas.command.ErrorCode.STALE;
import static dev.millrace.schemas.command.ErrorCode.TOO_LARGE;
import static dev.millrace.schemas.command.ErrorCode.UNAVAILABLE;
import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;

import com.google.common.hash.Hashing;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.commands.admission.Admission;
import dev.millrace.commands.admission.Names;
import dev.millrace.commands.admission.Senders;
import dev.millrace.commands.secret.Secrets;
import dev.millrace.projections.Projections;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.log.Log;
import dev.millrace.schemas.Keys;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.Wire;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.Origin;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.Problem;
import dev.millrace.schemas.command.RefusedRequest;
import dev.millrace.schemas.command.Reply;
import dev.millrace.schemas.request.AddArtifactVersion;
import dev.millrace.schemas.request.PutEnvironment;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only writer of the admitted topic. Every method returns once what the command changed can be read. */
public final class CommandGateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommandGateway.class);
    private static final Duration REPLY_LIMIT = Duration.ofSeconds(20);
    private static final int ADMISSIONS = 50;

    private final Log log;
    private final Projections projections;
    private final Admission admission;
    private final Secrets secrets;
    private final Clock clock;
    private final Producer<String, byte[]> producer;
    private final List<Consumer<AdmittedCommand>> listeners = new CopyOnWriteArrayList<>();
    private final List<ObjLongConsumer<Optional<Reply>>> timers = new CopyOnWriteArrayList<>();

    public CommandGateway(Log log, Projections projections, Admission admission, Secrets secrets, Clock clock) {
        this.log = log;
        this.projections = projections;
        this.admission = admission;
        this.secrets = secrets;
        this.clock = clock;
        this.producer = log.producer(Map.of(
                ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5_000,
                // A command must not arrive long after its sender has been told that the outcome is unknown.
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) REPLY_LIMIT.toMillis()));
    }

    /** The listener hears of each command as it is sent, before it is decided, and must not block. */
    public void onAdmitted(Consumer<AdmittedCommand> listener) {
        listeners.add(listener);
    }

    /** The timer hears the reply to each lone command, if one came, and how many nanoseconds it took. */
    public void onAnswered(ObjLongConsumer<Optional<Reply>> timer) {
        timers.add(timer);
    }

    /** Returns the reply to an accepted request of request.avdl, and throws the {@link Refusal} of any other. */
    public Reply send(String environment, SpecificRecord request, Caller caller) {
        return accepted(reply(environment, request, caller));
    }

    /** Like {@link #send}, for bytes that are not in the blob store yet. */
    public Reply upload(String environment, AddArtifactVersion add, BlobStore.Staged bytes, Caller caller) {
        var stored = new AtomicBoolean();
        Function<Catalog, SpecificRecord> admit = catalog -> {
            // The decider is sure to refuse an outdated expectation, and the bytes would be left behind.
            Long expected = caller.expectedRevision();
            if (!stored.get() && (expected == null || expected >= catalog.revision())) {
                admission.store(catalog, add, bytes);
                stored.set(true);
            }
            return admission.admit(catalog, add);
        };
        return accepted(admission.custody().whileAdding(bytes, () -> reply(environment, add, caller, admit)));
    }

    /** Returns the reply, accepted or refused. Throws a {@link Refusal} only where none is on record. */
    public Reply reply(String environment, SpecificRecord request, Caller caller) {
        Supplier<Reply> reply = () -> reply(environment, request, caller, catalog -> admission.admit(catalog, request));
        return request instanceof AddArtifactVersion add
                ? admission.custody().whileAdding(add.getDigest(), reply)
                : reply.get();
    }

    private Reply reply(
            String environment, SpecificRecord request, Caller caller, Function<Catalog, SpecificRecord> admit) {
        checkAddress(environment, request, caller);
        for (int attempt = 0; attempt < ADMISSIONS; attempt++) {
            Optional<Reply> earlier =
                    projections.awaitReply(environment, caller.commandId(), caller.commandId(), Duration.ZERO);
            if (earlier.isPresent() && isAnothers(earlier.get(), fingerprint(environment, request, caller))) {
                throw new Refusal(
                        UNPROCESSABLE,
                        "Idempotency-Key %s was used for another request, so this one changed nothing. Give each request a key of its own."
                                .formatted(caller.commandId()));
            }
            Reply reply = earlier.orElseGet(() -> decide(admit(environment, request, caller, admit)));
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
        try {
            for (var entry : requests) {
                SpecificRecord request = entry.getValue();
                AdmittedCommand command =
                        admit(environment, request, entry.getKey(), catalog -> admission.admit(catalog, request));
                command.setAfter(
                        sent.isEmpty() ? null : sent.get(sent.size() - 1).getId());
                produce(command);
                sent.add(command);
            }
        } catch (RuntimeException e) {
            LOG.debug("A run of commands ends after {}", sent.size(), e);
        }
        return (int) sent.stream()
                .takeWhile(command -> awaitReply(command)
                        .filter(reply -> reply.getCommandId().equals(command.getId()))
                        .isPresent())
                .count();
    }

    /** Puts the refusal of a request that admission never saw on record. An id that has a reply gets that one again. */
    public Reply refuse(String environment, String requestType, Problem problem, Caller caller) {
        return decide(command(environment, caller, List.of(), new RefusedRequest(requestType, problem)));
    }

    /** Sends an outcome that only Millrace may report. The reply is STALE if the outcome has been overtaken. */
    public Reply report(String environment, SpecificRecord outcome, Collection<ObjectRead> reads) {
        return decide(command(environment, Caller.system(), reads, outcome));
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(1));
    }

    private static boolean isAnothers(Reply reply, long fingerprint) {
        return fingerprint != 0 && reply.getFingerprint() != fingerprint;
    }

    private static Reply accepted(Reply reply) {
        if (reply.getProblem() != null) {
            throw new Refusal(reply.getProblem());
        }
        return reply;
    }

    private static void checkAddress(String environment, SpecificRecord request, Caller caller) {
        Names.COMMAND_ID.check(caller.commandId());
        if (request instanceof PutEnvironment) {
            Names.ENVIRONMENT.check(environment);
        } else if (!Names.ENVIRONMENT.allows(environment) && !Senders.addressesInstallation(environment, request)) {
            throw new Refusal(NOT_FOUND, "Environment '%s' does not exist. Check the name.".formatted(environment));
        }
    }

    private AdmittedCommand admit(
            String environment, SpecificRecord request, Caller caller, Function<Catalog, SpecificRecord> admit) {
        Set<ObjectRead> reads = new LinkedHashSet<>();
        SpecificRecord action;
        try {
            Senders.check(caller.actor(), request, projections.state());
            action = admit.apply(projections.state().catalog(environment).noting(reads));
        } catch (Refusal refusal) {
            if (refusal.code() == UNAVAILABLE) {
                throw refusal; // Not a verdict, so it must not be remembered under the command's id.
            }
            String message = secrets.revealer(environment).scrub(refusal.getMessage());
            action = new RefusedRequest(request.getSchema().getName(), new Problem(refusal.code(), message));
        }
        AdmittedCommand command = command(environment, caller, reads, action);
        command.setFingerprint(fingerprint(environment, request, caller));
        return command;
    }

    /** Secrets are left out, since a hash in the log would let them be guessed. */
    private long fingerprint(String environment, SpecificRecord request, Caller caller) {
        if (caller.actor().getOrigin() != Origin.HTTP || !Names.ENVIRONMENT.allows(environment)) {
            return 0;
        }
        String masked = secrets.revealer(environment).scrub(request.getSchema().getName() + request);
        return Hashing.farmHashFingerprint64().hashUnencodedChars(masked).asLong();
    }

    private AdmittedCommand command(
            String environment, Caller caller, Collection<ObjectRead> reads, SpecificRecord action) {
        return new AdmittedCommand(
                caller.commandId(),
                environment,
                Instant.ofEpochMilli(clock.millis()),
                caller.actor(),
                caller.expectedRevision(),
                List.copyOf(reads),
                action,
                null,
                0L);
    }

    private void produce(AdmittedCommand command) {
        projections.knownStaleness().ifPresent(reason -> {
            throw new Refusal(UNAVAILABLE, reason + " The request changed nothing; send it again later.");
        });
        String environment = command.getEnvironment();
        byte[] record = Wire.ADMITTED.encode(command);
        if (record.length > Wire.MAX_RECORD_BYTES) {
            throw new Refusal(
                    TOO_LARGE,
                    "The request takes %d bytes, and the limit is %d. Split it, or narrow what it asks for."
                            .formatted(record.length, Wire.MAX_RECORD_BYTES));
        }
        var unused = producer.send(
                new ProducerRecord<>(log.topics().admitted(), log.partitionOf(environment), environment, record),
                (written, failure) -> {
                    if (failure != null) {
                        LOG.warn("Command {} may not have reached Kafka: {}", command.getId(), failure.toString());
                    }
                });
        listeners.forEach(listener -> listener.accept(command));
    }

    private Optional<Reply> awaitReply(AdmittedCommand command) {
        return projections.awaitReply(
                command.getEnvironment(), command.getId(), Keys.staleAttempt(command), REPLY_LIMIT);
    }

    private Reply decide(AdmittedCommand command) {
        long start = System.nanoTime();
        produce(command);
        Optional<Reply> reply = awaitReply(command);
        timers.forEach(timer -> timer.accept(reply, System.nanoTime() - start));
        return reply.orElseThrow(() -> new Refusal(
                UNAVAILABLE,
                "Kafka did not confirm the request within %d s, so whether it took effect is unknown. Send it again with the Idempotency-Key %s."
                        .formatted(REPLY_LIMIT.toSeconds(), command.getId())));
    }
}
