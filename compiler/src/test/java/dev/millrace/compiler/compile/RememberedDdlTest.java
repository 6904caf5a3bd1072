package dev.millrace.compiler.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.GetClientProperties;
import dev.millrace.calls.planner.ListKafkaCatalogs;
import dev.millrace.calls.planner.PlanStatement;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.calls.planner.Rejected;
import dev.millrace.commands.sealing.KeyFile;
import dev.millrace.commands.sealing.Revealer;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.commands.topic.KafkaCatalogs;
import dev.millrace.commands.topic.LocalBroker;
import dev.millrace.compiler.planner.Planner;
import dev.millrace.compiler.topic.RecordedTopics;
import dev.millrace.projections.LogState;
import dev.millrace.projections.store.Stores;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Traits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RememberedDdlTest {
    private static final String TABLE = "CREATE TABLE t (n INT) WITH ('%s' = 'hunter2')";

    private final LogState state = new LogState(Stores.inMemory());
    private final RememberedDdl remembered = new RememberedDdl();
    private SecretSealer secrets;

    @BeforeEach
    void makeAKey(@TempDir Path folder) throws IOException {
        Binary.trustGeneratedRecords();
        secrets = new SecretSealer(KeyFile.open(folder.resolve("key")));
    }

    @Test
    void aDefinitionIsPlannedOnce() {
        assertThat(plansOfTwo(TABLE.formatted("topic"), new ListKafkaCatalogs()))
                .isEqualTo(1);
    }

    @Test
    void oneWithASecretIsNotKept() {
        assertThat(plansOfTwo(TABLE.formatted("password"), new ListKafkaCatalogs()))
                .isEqualTo(2);
    }

    @Test
    void oneThatWasToldHowToReachAClusterIsNotKept() {
        assertThat(plansOfTwo(TABLE.formatted("topic"), new GetClientProperties("local.kafka")))
                .isEqualTo(2);
    }

    /** How often the planner, which asks this question, is called for two like requests. */
    private int plansOfTwo(String sql, SpecificRecord question) {
        var plans = new AtomicInteger();
        Planner planner = (request, catalog) -> {
            plans.incrementAndGet();
            try {
                assertThat(catalog.answer(question)).isNotInstanceOf(Rejected.class);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            var traits = Traits.newBuilder()
                    .setSqlKind("CREATE_TABLE")
                    .setExecution(Execution.CATALOG)
                    .build();
            return new PlannedChange(Compilation.newBuilder().setTraits(traits).build(), null, false, null);
        };
        var kafka = new KafkaCatalogs(state, Optional.of(new LocalBroker("127.0.0.1:1", false)));
        var basis = new PlanBasis(state.catalog("dev"), kafka, RecordedTopics.of(null), false);
        String sealed = secrets.seal("dev", sql);
        for (int i = 0; i < 2; i++) {
            Revealer revealer = secrets.revealer("dev");
            var request = new PlanStatement(
                    "dev",
                    revealer.reveal(sealed),
                    "",
                    "",
                    1,
                    Map.of(),
                    Map.of(),
                    Map.of(),
                    false,
                    null,
                    Map.of(),
                    false);
            remembered.plan(planner, request, new CatalogAnswers(basis, null, revealer, revealer, sealed));
        }
        return plans.get();
    }
}
