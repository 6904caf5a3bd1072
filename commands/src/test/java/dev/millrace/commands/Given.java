package dev.millrace.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.commands.decide.Decision;
import dev.millrace.projections.LogState;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.store.Stores;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.ObjectRead;
import dev.millrace.schemas.catalog.Origin;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Given commands that were accepted, when one more is decided, then... The environment is "prod". */
final class Given {
    static final String PROD = "prod";
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    static {
        Binary.trustGeneratedRecords();
    }

    final LogState state;
    final List<Decision> log = new ArrayList<>();
    private Instant start = START;

    /** An action that needs to know the state, such as a statement's uid. */
    interface Later extends Function<Given, Object> {}

    Given() {
        this(Stores.inMemory());
    }

    Given(Stores stores) {
        state = new LogState(stores);
    }

    /** In an environment that has just been created. */
    static Given given(Object... actions) {
        return new Given().and(Actions.putEnvironment("flink")).and(actions);
    }

    Given and(Object... actions) {
        for (Object action : actions) {
            assertThat(when(action).decision.reply().getProblem())
                    .as("given %s", action)
                    .isNull();
        }
        return this;
    }

    Then when(Object action) {
        return when(command(action));
    }

    /** Later commands come after it. */
    Given at(Instant time) {
        start = time.minusSeconds(log.size());
        return this;
    }

    Then when(AdmittedCommand command) {
        Decision decision = Decider.decide(state, command);
        decision.applyTo(state);
        log.add(decision);
        return new Then(decision);
    }

    Then whenCheckedOn(Collection<ObjectRead> reads, Object action) {
        AdmittedCommand command = command(action);
        command.setReads(List.copyOf(reads));
        return when(command);
    }

    /** Each comes a second after the last. */
    AdmittedCommand command(Object action) {
        return new AdmittedCommand(
                "command-" + log.size(),
                PROD,
                start.plusSeconds(log.size()),
                new Actor("user-" + log.size(), Origin.HTTP, false),
                null,
                List.of(),
                action instanceof Later later ? later.apply(this) : action,
                null,
                0L,
                null);
    }

    Catalog catalog() {
        return state.catalog(PROD);
    }

    /** The last one submitted under the name, even if it has been deleted. */
    Statement statement(String name) {
        return state.statements(PROD)
                .byName(name)
                .or(() -> state.statements(PROD)
                        .onRecord(any -> true)
                        .filter(found -> found.getName().equals(name))
                        .findFirst())
                .orElseThrow();
    }

    List<Savepoint> savepoints(String name) {
        return state.statements(PROD).savepoints().of(statement(name));
    }

    String uid(String name) {
        return Lifecycle.uid(statement(name));
    }

    record Then(Decision decision) {
        void thenEvents(String... types) {
            assertThat(decision.reply().getProblem()).isNull();
            assertThat(decision.reply().getEventTypes()).containsExactly(types);
        }

        void thenNothingChanges() {
            thenEvents();
        }

        void thenRefused(ErrorCode code, String... mentioned) {
            assertThat(decision.reply().getProblem())
                    .as(decision.reply()::toString)
                    .isNotNull();
            assertThat(decision.reply().getProblem().getCode())
                    .as(decision.reply()::toString)
                    .isEqualTo(code);
            for (String text : mentioned) {
                assertThat(decision.reply().getProblem().getMessage()).contains(text);
            }
            assertThat(decision.catalogEvents()).isEmpty();
            assertThat(decision.statementEvents()).isEmpty();
        }
    }
}
