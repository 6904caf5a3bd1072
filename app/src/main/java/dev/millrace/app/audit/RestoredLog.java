package dev.millrace.app.audit;

import dev.millrace.commands.Caller;
import dev.millrace.commands.decide.Decider;
import dev.millrace.commands.decide.Decision;
import dev.millrace.projections.LogState;
import dev.millrace.projections.log.Log;
import dev.millrace.projections.store.MemoryStore;
import dev.millrace.projections.store.PresentStore;
import dev.millrace.projections.store.Stores;
import dev.millrace.schemas.Keys;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.request.UpdateStatement;
import dev.millrace.schemas.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes an archive's records in one transaction, so a restore that is cut short leaves the topics empty. */
final class RestoredLog implements AutoCloseable {
    /** The most that a broker allows by default. */
    private static final Duration TRANSACTION_LIMIT = Duration.ofMinutes(15);

    private static final String PLACE = "its place in the archive";

    private final Log log;
    private final KafkaProducer<String, byte[]> producer;
    private final LogState state = new LogState(new Stores(new PresentStore(), new MemoryStore(), new MemoryStore()));

    RestoredLog(Log log) {
        this.log = log;
        this.producer = log.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                log.memberId("restore"),
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                (int) TRANSACTION_LIMIT.toMillis(),
                ProducerConfig.LINGER_MS_CONFIG,
                20,
                ProducerConfig.BATCH_SIZE_CONFIG,
                512 << 10));
        producer.initTransactions();
        producer.beginTransaction();
    }

    void addCatalogEvent(String key, byte @Nullable [] record) {
        state.foldCatalogEvent(key, record, PLACE);
        send(log.topics().catalogEvents(), key, record);
    }

    void addStatementEvent(String key, byte @Nullable [] record) {
        state.foldStatementEvent(key, record, PLACE);
        send(log.topics().statementEvents(), key, record);
    }

    /**
     * Adds the events of a stop, and returns whom for. Left alone, a live insert would start again by itself: beside its
     * old job if that still runs, and from the beginning if its checkpoints are elsewhere.
     */
    List<String> stopLiveStatements(Instant now) {
        List<String> stopped = new ArrayList<>();
        for (String environment : state.environmentNames()) {
            for (Statement statement : state.statements(environment).open()) {
                if (!statement.getSpec().getStopped() && stop(statement, now)) {
                    stopped.add("'%s' of environment '%s'".formatted(statement.getName(), environment));
                }
            }
        }
        return stopped;
    }

    void commit() {
        producer.commitTransaction();
    }

    /** Aborts the transaction unless it was committed. */
    @Override
    public void close() {
        producer.close(Duration.ofSeconds(10));
    }

    private boolean stop(Statement statement, Instant now) {
        Caller restore = Caller.system();
        Decision decision = Decider.decide(
                state,
                AdmittedCommand.newBuilder()
                        .setId(restore.commandId())
                        .setEnvironment(statement.getEnvironment())
                        .setTimestamp(now)
                        .setActor(restore.actor())
                        .setExpectedRevision(null)
                        .setReads(List.of())
                        .setAction(UpdateStatement.newBuilder()
                                .setName(statement.getName())
                                .setStopped(true)
                                .build())
                        .build());
        decision.statementEvents().forEach(event -> addStatementEvent(event.key(), event.value()));
        return !decision.statementEvents().isEmpty();
    }

    /** A failure surfaces at the commit. */
    private void send(String topic, String key, byte @Nullable [] value) {
        var unused = producer.send(new ProducerRecord<>(topic, log.partitionOf(Keys.environmentOf(key)), key, value));
    }
}
