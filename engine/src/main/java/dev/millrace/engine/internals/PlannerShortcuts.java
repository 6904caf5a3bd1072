package dev.millrace.engine.internals;

import static dev.millrace.engine.internals.PlannerClasses.call;

/** The places where Flink's planner would take the square or the cube of a statement's size, and what is done there instead. */
final class PlannerShortcuts {
    private static final String CONVERTER = "org.apache.calcite.sql2rel.SqlToRelConverter";

    private PlannerShortcuts() {}

    static void install() {
        Detour.install(
                new Detour(
                        CONVERTER,
                        "substituteSubQuery",
                        "SqlRexContext",
                        "convertInToOr",
                        true,
                        PlannerShortcuts::shortened),
                new Detour(
                        CONVERTER + "$Blackboard",
                        "visit",
                        "SqlRexContext",
                        "convertCall",
                        true,
                        PlannerShortcuts::shortened),
                new Detour(
                        "org.apache.flink.table.planner.functions.inference.CallBindingCallContext",
                        "<init>",
                        "TypeInferenceReturnInference",
                        "getGroupCount",
                        false,
                        (arguments, none) -> groupKeys(arguments[0])));
    }

    private static Object shortened(Object[] arguments, Object expression) {
        return LongLists.shorten(new Rex(expression), arguments[1]).node();
    }

    /**
     * Flink asks this several times for each call of a function, only to see whether it is over 0. Without a GROUP BY, Calcite would
     * look up every function of the select list each time, to choose between 0 and -1.
     */
    private static Object groupKeys(Object binding) {
        Object select = PlannerClasses.callStatic(
                "org.apache.calcite.sql.validate.SqlValidatorUtil",
                "getEnclosingSelectScope",
                call(binding, "getScope"));
        return select == null || call(call(select, "getNode"), "getGroup") == null ? 0 : call(binding, "getGroupCount");
    }
}
