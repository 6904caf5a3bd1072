package dev.millrace.bench.alone;

import dev.millrace.bench.rig.Millrace;
import dev.millrace.client.EnvironmentClient;
import dev.millrace.client.model.V1Phase;
import dev.millrace.client.model.V1Statement;
import dev.millrace.client.model.V1StatementMetrics;
import dev.millrace.client.model.V1StatementSpec;
import dev.millrace.client.model.V1StatementStatus;
import dev.millrace.client.model.V1StatementUpdate;
import dev.millrace.client.model.V1StatementUpdateSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** An insert that counts the visits of each key and keeps a text for it, and the check of every row that it writes. */
final class VisitCounter implements AutoCloseable {
    private final EnvironmentClient environment;
    private final String name;
    private final int[] visits;
    private final KafkaConsumer<String, String> output;
    private long rows;

    /** A visit whose text is not the one that its key has kept gives no row. */
    VisitCounter(Millrace server, Millrace.Environment session, String name, String input, int keys, String text) {
        this.environment = session.client();
        this.name = name;
        this.visits = new int[keys];
        session.execute("""
                CREATE TABLE %1$s (line STRING) WITH ('connector' = 'kafka', 'topic' = '%1$s', 'format' = 'raw',
                  'properties.bootstrap.servers' = '%2$s', 'sink.partitioner' = 'fixed')""".formatted(name, server.bootstrapServers()));
        environment.start(name, new V1StatementSpec().statement("""
                INSERT INTO %s SELECT CAST(k AS STRING) || ' ' || CAST(visit AS STRING) FROM (
                  SELECT k, COUNT(*) OVER w visit, MAX(kept) OVER w = kept intact
                  FROM (SELECT MOD(id, %d) k, %s kept, PROCTIME() t FROM %s) WINDOW w AS (PARTITION BY k ORDER BY t))
                WHERE intact""".formatted(name, keys, text, input)));
        this.output = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        server.bootstrapServers(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        100_000),
                new StringDeserializer(),
                new StringDeserializer());
        output.assign(List.of(new TopicPartition(name, 0)));
    }

    String name() {
        return name;
    }

    /** How many it has committed. Throws at one that is repeated or comes after a lost one, and if the job has failed. */
    long readRows() {
        for (ConsumerRecord<String, String> record : output.poll(Duration.ofMillis(100))) {
            int key = Integer.parseInt(StringUtils.substringBefore(record.value(), " "));
            if (!record.value().equals(key + " " + ++visits[key])) {
                throw new IllegalStateException(
                        "%s wrote '%s' for visit %d".formatted(name, record.value(), visits[key]));
            }
            rows++;
        }
        V1StatementStatus status = environment.getStatement(name).send().status();
        if (status.phase() == V1Phase.FAILING || status.phase() == V1Phase.FAILED) {
            throw new IllegalStateException("%s did not keep running: %s".formatted(name, status.detail()));
        }
        return rows;
    }

    V1StatementMetrics metrics() {
        return environment.getStatementMetrics(name).send();
    }

    int runs() {
        return environment.listRuns(name).all().size();
    }

    boolean isStopped() {
        return environment.getStatement(name).send().status().phase() == V1Phase.STOPPED;
    }

    void setStopped(boolean stopped) {
        var spec =
                new V1StatementUpdateSpec(environment.getStatement(name).send().field(V1Statement.SPEC));
        environment
                .updateStatement(name, new V1StatementUpdate().spec(spec.stopped(stopped)))
                .send();
    }

    @Override
    public void close() {
        output.close();
    }
}
