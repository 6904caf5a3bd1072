package dev.millrace.engine.planner;

import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.engine.internals.QueryTree;
import dev.millrace.engine.planner.script.Sql;
import dev.millrace.engine.planner.topic.TopicCatalog;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Traits;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE AS. It is planned as DDL until its table exists, and as an insert into that table from then on. */
record TableFromQuery(PlanningSession session, Sql sql, CreateTableASOperation operation) {
    private static final String SQL_KIND = "CREATE_TABLE_AS";

    SpecificRecord plan(boolean targetCreated) {
        CatalogManager catalogs = session.flink.getCatalogManager();
        if (targetCreated) {
            SinkModifyOperation insert = operation.toSinkModifyOperation(catalogs);
            requireSameColumns(insert.getContextResolvedTable());
            return new JobPlanner(session).insert(SQL_KIND, List.of(insert));
        }
        CreateTableOperation create = operation.getCreateTableOperation();
        ObjectIdentifier name = create.getTableIdentifier();
        Optional<TopicCatalog> kafka = session.topics.named(name.getCatalogName());
        if (kafka.isPresent()) {
            SpecificRecord request = session.topicDdl().createFor(kafka.get(), create, resultKey());
            return checked(request, catalogs.getTableOrError(name));
        } else if (create.isIgnoreIfExists() && catalogs.getTable(name).isPresent()) {
            return change(null);
        }
        return checked(
                session.ddl().translate(sql, create).request(),
                ContextResolvedTable.permanent(
                        name,
                        catalogs.getCatalogOrThrowException(name.getCatalogName()),
                        catalogs.resolveCatalogTable(create.getCatalogTable())));
    }

    /** What Flink can explain. A topic's table gets its columns and its connector only from its catalog. */
    Operation explainable() {
        CreateTableOperation create = operation.getCreateTableOperation();
        return session.topics
                .named(create.getTableIdentifier().getCatalogName())
                .<Operation>map(kafka -> {
                    session.topicDdl().createFor(kafka, create, resultKey());
                    return operation.toSinkModifyOperation(session.flink.getCatalogManager());
                })
                .orElse(operation);
    }

    /** An insert fills columns by their place, and a new schema can make a {@code *} stand for others of the same types. */
    private void requireSameColumns(ContextResolvedTable target) {
        List<String> given = writtenColumns(session.flink
                .getCatalogManager()
                .resolveCatalogTable(operation.getCreateTableOperation().getCatalogTable())
                .getResolvedSchema());
        List<String> taken = writtenColumns(target.getResolvedSchema());
        if (!given.equals(taken)) {
            throw new Refusal(
                    ErrorCode.INVALID,
                    "The query now gives the columns %s, and its table '%s' has %s. Make them agree, or replace the statement with an INSERT that names its columns."
                            .formatted(given, target.getIdentifier().getObjectName(), taken));
        }
    }

    private static List<String> writtenColumns(ResolvedSchema schema) {
        return DataType.getFieldNames(schema.toSinkRowDataType());
    }

    /** An insert that cannot be planned must leave no table behind. */
    private PlannedChange checked(@Nullable SpecificRecord request, ContextResolvedTable target) {
        new JobPlanner(session).insert(SQL_KIND, List.of(new SinkModifyOperation(target, operation.getChild())));
        return change(request);
    }

    private PlannedChange change(@Nullable SpecificRecord request) {
        Traits traits = Traits.newBuilder()
                .setSqlKind(SQL_KIND)
                .setExecution(Execution.CATALOG)
                .build();
        return new PlannedChange(session.compilation(traits), request, request != null, null);
    }

    private List<String> resultKey() {
        List<String> columns = operation.getChild().getResolvedSchema().getColumnNames();
        List<Integer> key = new QueryTree(operation.getChild()).upsertColumns();
        return key.isEmpty() || new JobPlanner(session).isAppendOnly(operation.getChild())
                ? List.of()
                : key.stream().map(columns::get).toList();
    }
}
