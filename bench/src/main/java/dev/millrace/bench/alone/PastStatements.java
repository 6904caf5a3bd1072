package dev.millrace.bench.alone;

import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.bench.rig.Millrace;
import dev.millrace.projections.log.Log;
import dev.millrace.projections.log.LogReader;
import dev.millrace.projections.log.LogSettings;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.RecordKeys;
import dev.millrace.schemas.Topics;
import dev.millrace.schemas.Wire;
import dev.millrace.schemas.event.StatementEvent;
import dev.millrace.schemas.event.StatementSubmitted;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Gives a stopped server a long past by copying its last statement's records. Running them all would take hours. */
final class PastStatements {
    private PastStatements() {}

    static void add(Millrace server, int copies) throws Exception {
        Binary.trustGeneratedRecords();
        try (var broker = EmbeddedBroker.start(server.dataFolder().resolve("kafka"), Ports.free(), Map.of())) {
            Map<String, String> client = Map.of("bootstrap.servers", broker.bootstrapServers());
            Topics topics = Topics.DEFAULT;
            var events = read(client, topics.statementEvents(), Wire.STATEMENT_EVENT::decode);
            var replies = read(client, topics.replies(), Wire.REPLY::decode);
            StatementEvent last = events.get(events.size() - 1);
            String original = last.getUid();
            events.removeIf(event -> !event.getUid().equals(original));
            replies.removeIf(reply -> !reply.getStatementUids().contains(original));
            long position = last.getPosition();
            try (Log log = Log.open(new LogSettings(client, topics, 1, "bench", Path.of("")));
                    var producer = log.producer(Map.of("linger.ms", 50, "batch.size", 512 << 10))) {
                for (int copy = 0; copy < copies; copy++) {
                    String uid = UUID.randomUUID().toString();
                    for (StatementEvent event : events) {
                        event.setUid(uid);
                        event.setPosition(++position);
                        if (event.getChange() instanceof StatementSubmitted submitted) {
                            submitted.setName("past-" + uid);
                        }
                        var unused = producer.send(new ProducerRecord<>(
                                topics.statementEvents(),
                                RecordKeys.statementEvent(event.getEnvironment(), uid, event.getSequence()),
                                Wire.STATEMENT_EVENT.encode(event)));
                    }
                    for (var reply : replies) {
                        reply.setCommandId(UUID.randomUUID().toString());
                        reply.setStatementUids(List.of(uid));
                        var unused = producer.send(
                                new ProducerRecord<>(topics.replies(), reply.getCommandId(), Wire.REPLY.encode(reply)));
                    }
                }
            }
        }
    }

    private static <T> List<T> read(Map<String, String> client, String topic, Function<byte[], T> decode) {
        List<T> records = new ArrayList<>();
        try (var reader = new LogReader(client)) {
            reader.read(topic, record -> records.add(decode.apply(record.value())));
        }
        return records;
    }
}
