package dev.millrace.engine.gate;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.function.UserCode;
import dev.millrace.engine.internals.GeneratedCode;
import dev.millrace.engine.internals.GeneratedCode.FunctionField;
import dev.millrace.engine.internals.PlanningEnvironment;
import dev.millrace.engine.internals.UpdatingSteps;
import dev.millrace.engine.isolation.IsolatedFunction;
import dev.millrace.engine.letters.ErrorHandling;
import dev.millrace.engine.planner.catalog.StatementFunctions;
import dev.millrace.engine.task.Copies;
import dev.millrace.engine.task.FunctionCalls;
import dev.millrace.engine.task.FunctionLabel;
import dev.millrace.engine.task.RowSkipper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.operations.ModifyOperation;

/**
 * Puts a {@link GateClass} before each function of a plan that comes from a user's JAR. Only generated code changes: operators,
 * their ids and the serializers of their state stay as Flink made them, so savepoints fit as before.
 */
public final class FunctionGates {
    private static final String SKIPPING = """
            %1$s skipper = ((%2$s) references[%3$d]).skipper();
            skipper.begin(output);
            try { processRow(element); skipper.rowPassed(); }
            catch (Exception thrown) { if (!skipper.leavesOutRow(thrown)) { throw thrown; } }
            """;

    private final UserCode code;
    private final StatementFunctions functions;
    private final ErrorHandling handling;
    private final PlanningEnvironment flink;
    private final List<GateClass> gates = new ArrayList<>();
    private boolean skipsRows;

    public FunctionGates(
            UserCode code, StatementFunctions functions, ErrorHandling handling, PlanningEnvironment flink) {
        this.code = code;
        this.functions = functions;
        this.handling = handling;
        this.flink = flink;
    }

    /**
     * Changes a plan that was made of these sinks.
     *
     * @throws Refusal if rows are to be left out where that cannot be done safely
     */
    public void install(StreamGraph plan, List<ModifyOperation> sinks) {
        if (!code.jars().isEmpty()) {
            for (StreamNode operator : plan.getStreamNodes()) {
                GeneratedCode.in(operator.getOperatorFactory()).forEach(generated -> addTo(generated, operator));
            }
        }
        if (skipsRows) {
            SkippingRules.refuseOnUpdates(UpdatingSteps.of(sinks, flink), functions);
        }
    }

    /** Whether a function could keep a part of a row for which it gets no copy. */
    public boolean exposeRows() {
        return gates.stream().anyMatch(GateClass::takesInternalViews);
    }

    private void addTo(GeneratedCode generated, StreamNode operator) {
        Map<String, GateClass> byField = new LinkedHashMap<>();
        // Each call assigns its function's field anew, and these two take a look at the whole operator.
        Map<String, Optional<FunctionLabel>> labels = new HashMap<>();
        Map<String, Copies> copies = new HashMap<>();
        Map<FunctionField, String> gated = new LinkedHashMap<>();
        RowSkipper skipper = new RowSkipper(handling, subjectOf(operator));
        List<FunctionField> skipped = new ArrayList<>();
        for (FunctionField field : generated.functionFields()) {
            if (generated.references()[field.reference()] instanceof UserDefinedFunction function
                    && isUsers(function)) {
                gated.put(
                        field,
                        byField.computeIfAbsent(field.name(), name -> newGate(function, generated, field))
                                .name());
                Optional<FunctionLabel> label = labels.computeIfAbsent(
                        field.name(), name -> functions.labelOf(function, operator.getOperatorDescription()));
                boolean skips = handling.skips()
                        && label.isPresent()
                        && SkippingRules.skips(function, label.get(), generated, operator);
                if (skips) {
                    skipped.add(field);
                }
                generated.references()[field.reference()] = new FunctionCalls(
                        function,
                        label.orElseGet(() -> FunctionLabel.ofClass(function.getClass())),
                        copies.computeIfAbsent(
                                field.name(),
                                name -> new Copies(
                                        generated.rawSerializers(), generated.neverInAColumn(code.loader()))),
                        skips ? skipper : null);
            }
        }
        generated.reroute(
                gated, byField.values().stream().map(GateClass::source).collect(joining()), flink.getConfig());
        if (!skipped.isEmpty()) {
            generated.surroundEachRow(SKIPPING.formatted(
                    RowSkipper.class.getName(),
                    FunctionCalls.class.getName(),
                    skipped.get(0).reference()));
            skipsRows = true;
        }
    }

    private String subjectOf(StreamNode operator) {
        return functions
                .calledIn(operator.getOperatorDescription())
                .map(function -> "'" + function.name + "'")
                .collect(joining(" or ", "function ", " (operator " + operator.getOperatorName() + ")"));
    }

    private GateClass newGate(UserDefinedFunction function, GeneratedCode generated, FunctionField field) {
        int stateEntries = switch (function.getKind()) {
            case AGGREGATE, TABLE_AGGREGATE -> 1;
            case PROCESS_TABLE ->
                function instanceof IsolatedFunction isolated
                        ? isolated.instance().stateEntries()
                        : function.getTypeInference(flink.types())
                                .getStateTypeStrategies()
                                .size();
            default -> 0;
        };
        var gate =
                new GateClass("FunctionGate$" + gates.size(), function, generated.methodsCalledOn(field), stateEntries);
        gates.add(gate);
        return gate;
    }

    private static boolean isUsers(UserDefinedFunction function) {
        return function instanceof IsolatedFunction
                || function.getClass().getClassLoader() != UserDefinedFunction.class.getClassLoader();
    }
}
