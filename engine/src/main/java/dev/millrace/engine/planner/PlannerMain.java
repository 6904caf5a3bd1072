package dev.millrace.engine.planner;

import dev.millrace.calls.CallTable;
import dev.millrace.calls.Channel;
import dev.millrace.calls.planner.CheckPlannerHealth;
import dev.millrace.calls.planner.CheckReconfiguration;
import dev.millrace.calls.planner.DescribeTopic;
import dev.millrace.calls.planner.InspectFunction;
import dev.millrace.calls.planner.ListKafkaCatalogs;
import dev.millrace.calls.planner.PlanStatement;
import dev.millrace.engine.ParentLink;
import dev.millrace.engine.function.FunctionInspector;
import dev.millrace.engine.function.PlannerHealth;
import dev.millrace.engine.planner.topic.TopicTables;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The planner process. It warms up, then answers the service's calls one at a time. */
public final class PlannerMain {
    private static final Logger LOG = LoggerFactory.getLogger(PlannerMain.class);

    /** Calcite recurses over expressions, and generated SQL has long chains of OR and UNION. */
    private static final long STACK_BYTES = 32 << 20;

    private final BlockingQueue<Runnable> calls = new LinkedBlockingQueue<>();
    private final CallTable answers = new CallTable()
            .on(PlanStatement.class, this::plan)
            .on(CheckReconfiguration.class, StatementPlanner::check)
            .on(DescribeTopic.class, TopicTables::describe)
            .on(InspectFunction.class, FunctionInspector::answer)
            .on(CheckPlannerHealth.class, check -> PlannerHealth.check());
    private final Channel service;

    private PlannerMain() throws IOException {
        service = ParentLink.connect(this::answer, calls::add);
    }

    public static void main(String[] args) throws IOException {
        var planner = new PlannerMain();
        new Thread(null, planner::serve, "planner", STACK_BYTES).start();
    }

    /** However this ends, so does the process, and the service starts another. */
    private void serve() {
        try {
            PlannerWarmUp.run();
            while (true) {
                calls.take().run();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            LOG.error("The planner cannot go on", e);
            service.close();
        }
    }

    private SpecificRecord plan(PlanStatement statement) {
        // Every plan needs this answer, which comes while Flink is being set up.
        CompletableFuture<SpecificRecord> catalogs = service.call(new ListKafkaCatalogs());
        try {
            return StatementPlanner.plan(
                    statement,
                    question -> (question instanceof ListKafkaCatalogs ? catalogs : service.call(question)).join());
        } finally {
            // A question must not reach the service as part of its next call.
            var unused = catalogs.exceptionally(failure -> null).join();
        }
    }

    private SpecificRecord answer(SpecificRecord call) throws Exception {
        try {
            return answers.answer(call);
        } finally {
            // User code may have interrupted this thread, which must not end the process.
            var unused = Thread.interrupted();
        }
    }
}
