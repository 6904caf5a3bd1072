package dev.millrace.bench.jobs;

import dev.millrace.bench.measure.Trial;
import dev.millrace.bench.rig.Contender;
import dev.millrace.bench.rig.ContenderSession;
import dev.millrace.bench.rig.Workspace;
import java.util.List;

/** The cheapest job that calls a function: it copies records of one number from a topic to another, through "same". */
public final class CopyJob implements AutoCloseable {
    private final ObservedBroker broker;
    private final JobTables tables;

    public CopyJob(Workspace workspace) throws Exception {
        broker = new ObservedBroker(workspace);
        tables = new JobTables(broker, () -> {
            throw new IllegalStateException("JSON needs no registry.");
        });
    }

    /** Returns the address of the broker, which does not sync. */
    public String create(String topic) throws Exception {
        broker.create(topic);
        return broker.address();
    }

    /** In records a second. The session has the table, with a column "id". */
    public Trial from(String table, int records, Contender server, ContenderSession session) {
        var timer = new JobTimer(Entrant.MILLRACE, server, session, broker, tables);
        return round -> {
            String topic = tables.newOutputTopic();
            session.define("""
                    CREATE TABLE `%1$s` (id INT) WITH ('connector' = 'kafka', 'topic' = '%1$s', 'format' = 'json',
                      'properties.bootstrap.servers' = '%2$s')""".formatted(topic, broker.address()));
            JobTimer.Run run =
                    timer.run("INSERT INTO `%s` SELECT same(id) FROM %s".formatted(topic, table), records, topic);
            return new Trial.Outcome(
                    run.pace().perSecond(), List.of(run.output().toString()));
        };
    }

    @Override
    public void close() {
        broker.close();
    }
}
