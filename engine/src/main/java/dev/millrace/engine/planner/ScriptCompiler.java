package dev.millrace.engine.planner;

import static dev.millrace.schemas.command.ErrorCode.UNSUPPORTED;

import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.engine.planner.catalog.Ddl;
import dev.millrace.engine.planner.catalog.FunctionDdl;
import dev.millrace.engine.planner.script.Sql;
import dev.millrace.engine.planner.script.StatementScript;
import dev.millrace.engine.task.Causes;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Traits;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.UseCatalogOperation;
import org.apache.flink.table.operations.UseDatabaseOperation;
import org.apache.flink.table.operations.command.AddJarOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogFunctionOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateTempSystemFunctionOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;

/**
 * Takes a script through one session. Whatever is wrong with it comes out as a {@link Refusal}.
 *
 * @param queriesOnly whether all that an analyst may not do is refused
 * @param targetCreated whether CREATE TABLE AS has its table already
 */
record ScriptCompiler(PlanningSession session, boolean queriesOnly, boolean targetCreated) {
    SpecificRecord run(StatementScript script) {
        return run(script, operation -> plan(script.main(), operation));
    }

    /** {@code planner} gets the last statement. */
    SpecificRecord run(StatementScript script, Function<Operation, SpecificRecord> planner) {
        for (Sql sql : script.prelude()) {
            if (!sql.startsWith("SET")) {
                attempt(sql, operation -> prepare(sql, operation));
            }
        }
        return attempt(script.main(), planner);
    }

    private <T> T attempt(Sql sql, Function<Operation, T> work) {
        try {
            if (queriesOnly) {
                AnalystRules.watchHints(sql, session);
            }
            Operation operation = session.parse(sql);
            if (queriesOnly) {
                AnalystRules.check(operation);
            }
            return work.apply(operation);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) { // User code can throw anything, and Scala hides checked exceptions.
            throw new PlanningFailures(session, sql).refusalFor(Causes.harmless(e));
        }
    }

    private Operation prepare(Sql sql, Operation operation) {
        var functionDdl = new FunctionDdl(session.client, session.functions);
        if (operation instanceof AddJarOperation add) {
            session.functions.addJar(add.getPath());
        } else if (operation instanceof CreateCatalogFunctionOperation create) {
            functionDdl.declareTemporary(create, sql.replacesTemporary());
        } else if (operation instanceof CreateTempSystemFunctionOperation create) {
            functionDdl.declareTemporary(create, sql.replacesTemporary());
        } else if (operation instanceof UseCatalogOperation use) {
            session.topics.use(use.getCatalogName(), Optional.empty());
        } else if (operation instanceof UseDatabaseOperation use) {
            session.topics.use(use.getCatalogName(), Optional.of(use.getDatabaseName()));
        } else if (operation instanceof CreateTableOperation || operation instanceof CreateViewOperation) {
            if (sql.replacesTemporary()) {
                dropTemporary(operation);
            }
            session.flink.executeInternal(operation);
        } else {
            throw new Refusal(UNSUPPORTED, "CREATE TEMPORARY TABLE AS is not supported. Use CREATE TEMPORARY VIEW.");
        }
        return operation;
    }

    private void dropTemporary(Operation replacement) {
        CatalogManager catalogs = session.flink.getCatalogManager();
        if (replacement instanceof CreateViewOperation view) {
            catalogs.dropTemporaryView(view.getViewIdentifier(), true);
        } else {
            catalogs.dropTemporaryTable(((CreateTableOperation) replacement).getTableIdentifier(), true);
        }
    }

    private SpecificRecord plan(Sql sql, Operation operation) {
        if (operation instanceof CreateTableASOperation create) {
            return new TableFromQuery(session, sql, create).plan(targetCreated);
        } else if (sql.statement().isDdl()) {
            Ddl.Translation ddl = session.topicDdl()
                    .requestFor(operation)
                    .map(request -> new Ddl.Translation(request, null))
                    .orElseGet(() -> session.ddl().translate(sql, operation));
            Traits traits = Traits.newBuilder()
                    .setSqlKind(SqlKinds.of(sql, operation))
                    .setExecution(Execution.CATALOG)
                    .build();
            return new PlannedChange(session.compilation(traits), ddl.request(), false, ddl.outline());
        } else if (operation instanceof QueryOperation query) {
            return new JobPlanner(session).query(query);
        } else if (operation instanceof ModifyOperation insert) {
            return new JobPlanner(session).insert("INSERT_INTO", List.of(insert));
        } else if (operation instanceof StatementSetOperation set) {
            return new JobPlanner(session).insert("STATEMENT_SET", set.getOperations());
        }
        return new ImmediateAnswers(session).answer(sql, operation);
    }
}
