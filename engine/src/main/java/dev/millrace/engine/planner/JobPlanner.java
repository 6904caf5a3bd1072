package dev.millrace.engine.planner;

import static java.util.stream.Collectors.joining;

import dev.millrace.calls.planner.CompareState;
import dev.millrace.calls.planner.DescribeState;
import dev.millrace.calls.planner.PlannedJob;
import dev.millrace.calls.planner.StateLayout;
import dev.millrace.calls.planner.UseUids;
import dev.millrace.engine.compare.FindingsSink;
import dev.millrace.engine.gate.FunctionGates;
import dev.millrace.engine.internals.ChangeableViews;
import dev.millrace.engine.internals.Libraries;
import dev.millrace.engine.internals.PlannerStatics;
import dev.millrace.engine.internals.PlanningEnvironment;
import dev.millrace.engine.internals.QueryTree;
import dev.millrace.engine.internals.ResumableDatagen;
import dev.millrace.engine.internals.ResumableValues;
import dev.millrace.engine.internals.job.OnceCompiledOperator;
import dev.millrace.engine.kafka.KafkaSources;
import dev.millrace.engine.kafka.QuickFormats;
import dev.millrace.engine.planner.letters.LetterInserts;
import dev.millrace.engine.planner.meaning.LayoutTracer;
import dev.millrace.engine.planner.meaning.StateAssignment;
import dev.millrace.engine.planner.meaning.UserFunctions;
import dev.millrace.engine.sink.ResultSink;
import dev.millrace.engine.state.FinishMarker;
import dev.millrace.engine.state.SpillingBackend;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Traits;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.util.InstantiationUtil;

/** Turns queries and inserts into job graphs. */
final class JobPlanner {
    private final PlanningSession session;
    private final PlanningEnvironment flink;
    private final LetterInserts letters;

    JobPlanner(PlanningSession session) {
        this.session = session;
        this.flink = session.flink;
        this.letters = session.letterInserts();
    }

    PlannedJob query(QueryOperation query) {
        var sink = QuerySink.of(query, flink.getConfig().getLocalTimeZone());
        var tree = new QueryTree(query);
        List<Transformation<?>> plan = flink.optimize(List.of(sink.operation()));
        // Batch mode gives each row once, and never tells the sink so.
        boolean appendOnly = !session.settings.isStreaming() || sink.results().isAppendOnly();
        Traits traits = Traits.newBuilder()
                .setSqlKind("SELECT")
                .setExecution(Execution.QUERY)
                .setBounded(isBounded(plan))
                .setAppendOnly(appendOnly)
                .setUpsertColumns(appendOnly ? List.of() : tree.upsertColumns())
                .setOrderBy(appendOnly ? List.of() : tree.sortKeys())
                .setResultSchema(ResultSchemas.toJson(query.getResolvedSchema()))
                .build();
        StreamGraph graph = flink.toStreamGraph(plan, "query");
        if (!traits.getBounded() && traits.getAppendOnly()) {
            tree.mostRows().ifPresent(rows -> graph.getJobConfiguration().set(ResultSink.LIMIT, rows));
        }
        QuickFormats.install(graph);
        KafkaSources.explainMistakes(graph);
        session.connectors.standIns().ifPresent(standIns -> standIns.completeQuery(graph, query.getResolvedSchema()));
        reuseRowsIfSafe(graph, plan, gate(graph, List.of(sink.operation())));
        OnceCompiledOperator.install(
                graph,
                session.code.jars().stream()
                        .map(jar -> jar.getArtifact().getDigest())
                        .toList());
        return job(traits, graph, plan, List.of(JobMetering.RESULTS));
    }

    /** A query that reads a sample of each table, and whose rows are what its sink has found. */
    PlannedJob comparison(
            List<QueryOperation> queries, FindingsSink findings, int records, Consumer<StreamGraph> lastly) {
        List<ModifyOperation> sinks =
                queries.stream().map(query -> QuerySink.into(findings, query)).toList();
        List<Transformation<?>> plan = flink.optimize(sinks);
        StreamGraph graph = flink.toStreamGraph(plan, "comparison");
        if (!isBounded(plan)) {
            throw new Refusal(
                    ErrorCode.UNSUPPORTED,
                    "A table's connector never ends, and a comparison cannot stop it. Compare on a query over a bounded table.");
        }
        graph.setAllVerticesInSameSlotSharingGroupByDefault(true);
        QuickFormats.install(graph);
        KafkaSources.explainMistakes(graph);
        KafkaSources.readNewest(graph, records);
        gate(graph, sinks);
        lastly.accept(graph);
        Traits traits = Traits.newBuilder()
                .setSqlKind("SELECT")
                .setExecution(Execution.QUERY)
                .setResultSchema(ResultSchemas.toJson(DataTypeUtils.expandCompositeTypeToSchema(FindingsSink.ROW)))
                .build();
        return job(traits, graph, plan, Collections.nCopies(sinks.size(), JobMetering.RESULTS));
    }

    boolean isAppendOnly(QueryOperation query) {
        var sink = QuerySink.of(query, flink.getConfig().getLocalTimeZone());
        flink.optimize(List.of(sink.operation()));
        return !session.settings.isStreaming() || sink.results().isAppendOnly();
    }

    /** The job, or what the service has asked about its state. */
    SpecificRecord insert(String sqlKind, List<ModifyOperation> inserts) {
        Object asked = session.aboutState;
        if (asked instanceof DescribeState describe) {
            return layoutOf(inserts, describe);
        } else if (asked instanceof CompareState compare) {
            return StateAssignment.of(compare.getSaved(), layoutOf(inserts, new DescribeState(Map.of(), false)));
        }
        return insert(sqlKind, inserts, asked instanceof UseUids use ? use.getOperatorUids() : Map.of());
    }

    private StateLayout layoutOf(List<ModifyOperation> inserts, DescribeState job) {
        if (!session.settings.isStreaming()) {
            return new StateLayout(List.of());
        }
        InternalPlan plan = flink.compileForReading(inserts);
        List<Transformation<?>> transformations = flink.getPlanner().translatePlan(plan);
        var steps = new PlanSteps(plan);
        StreamGraph graph = flink.toStreamGraph(transformations, "layout");
        OperatorUids.assign(graph, Map.of(), Map.of());
        var functions = new UserFunctions(flink, job.getOtherCode());
        return LayoutTracer.of(steps.in(graph, job.getOperatorUids()), functions, flink.getConfig());
    }

    private PlannedJob insert(String sqlKind, List<ModifyOperation> inserts, Map<String, String> renamed) {
        List<Transformation<?>> plan = flink.optimize(inserts);
        boolean bounded = isBounded(plan);
        if (bounded) {
            session.settings.limitRestarts(flink.getConfig().getConfiguration());
        }
        StreamGraph graph = flink.toStreamGraph(
                letters.addTo(plan),
                "insert into " + targetsOf(inserts).stream().distinct().collect(joining(", ")));
        if (session.settings.isStreaming()) {
            ResumableValues.install(graph);
            ResumableDatagen.install(graph);
            OperatorUids.assign(graph, renamed, letters.operatorsIn(graph));
        }
        QuickFormats.install(graph);
        KafkaSources.explainMistakes(graph);
        ExactlyOnce.install(graph, session.settings, writer -> Totals.mayBeFolded(graph, writer, session.settings));
        FinishMarker.install(graph);
        session.connectors.standIns().ifPresent(standIns -> standIns.completeInsert(graph, inserts));
        reuseRowsIfSafe(graph, plan, gate(graph, inserts));
        Traits traits = Traits.newBuilder()
                .setSqlKind(sqlKind)
                .setExecution(Execution.INSERT)
                .setBounded(bounded)
                .setBatch(!session.settings.isStreaming())
                .build();
        return job(traits, graph, plan, targetsOf(inserts));
    }

    private FunctionGates gate(StreamGraph graph, List<ModifyOperation> sinks) {
        var gates = new FunctionGates(session.code, session.functions, session.errorHandlings.ofFunctions(), flink);
        gates.install(graph, sinks);
        return gates;
    }

    private PlannedJob job(Traits traits, StreamGraph graph, List<Transformation<?>> sinks, List<String> targets) {
        // Making the job graph compiles operators, which would look as if their functions had run.
        boolean repeatable = isRepeatable();
        if (ChangeableViews.areIn(graph)) {
            SpillingBackend.leaveOut(graph);
        }
        var metering = new JobMetering(graph);
        // This overload serialises on the calling thread; the others start a pool for each job.
        JobGraph job = StreamingJobGraphGenerator.createJobGraph(graph);
        metering.install(job, sinks, targets);
        Libraries.neededBy(graph).forEach(job::addJar);
        byte[] serialized = Failable.call(() -> InstantiationUtil.serializeObject(job));
        Compilation compilation = session.compilation(traits);
        compilation.setDeadLetterTables(letters.tables());
        return new PlannedJob(
                compilation,
                ByteBuffer.wrap(serialized),
                session.code.jars(),
                repeatable,
                letters.missingTables(),
                false);
    }

    /** A batch plan holds the time at which it was made, and choices based on the sizes of files. */
    private boolean isRepeatable() {
        return session.settings.isStreaming()
                && session.connectors.isRepeatable()
                && !session.functions.carryState()
                && !PlannerStatics.ranUserFunction();
    }

    private static boolean isBounded(List<Transformation<?>> plan) {
        return plan.stream()
                .flatMap(sink -> sink.getTransitivePredecessors().stream())
                .noneMatch(JobPlanner::isEndless);
    }

    /** Flink declares input formats endless in streaming mode, though they end. VALUES is one. */
    private static boolean isEndless(Transformation<?> step) {
        boolean inputFormat = step instanceof LegacySourceTransformation<?> legacy
                && legacy.getOperatorFactory() instanceof InputFormatOperatorFactory;
        return !inputFormat
                && step instanceof WithBoundedness source
                && source.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED;
    }

    /** A user's connector or format may keep the rows that it gets. */
    private void reuseRowsIfSafe(StreamGraph graph, List<Transformation<?>> plan, FunctionGates gates) {
        if (flink.getConfig().getOptional(PipelineOptions.OBJECT_REUSE).isEmpty()
                && session.code.factoryJars().isEmpty()
                && !gates.exposeRows()
                && RowReuse.isSafeIn(graph, plan)) {
            graph.getExecutionConfig().enableObjectReuse();
        }
    }

    private static List<String> targetsOf(List<ModifyOperation> inserts) {
        return inserts.stream()
                .map(insert -> ((SinkModifyOperation) insert)
                        .getContextResolvedTable()
                        .getIdentifier()
                        .getObjectName())
                .toList();
    }
}
