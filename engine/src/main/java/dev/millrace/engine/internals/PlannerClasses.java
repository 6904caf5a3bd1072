package dev.millrace.engine.internals;

import dev.millrace.sql.TextPosition;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.table.planner.loader.PlannerModule;

/** Reaches Flink's planner and Calcite, which hide behind a class loader of their own. */
public final class PlannerClasses {
    static {
        PlannerShortcuts.install();
    }

    private PlannerClasses() {}

    /** Where Calcite's parser or validator found a mistake, if the exception is of either. */
    public static Optional<TextPosition> positionOf(Throwable mistake) {
        return switch (mistake.getClass().getName()) {
            case "org.apache.calcite.sql.parser.SqlParseException" ->
                Optional.of(Optional.ofNullable(call(mistake, "getPos"))
                        .map(place -> position(place, "getLineNum", "getColumnNum"))
                        .orElse(TextPosition.START));
            case "org.apache.calcite.runtime.CalciteContextException" ->
                Optional.of(position(mistake, "getPosLine", "getPosColumn")).filter(place -> place.line() > 0);
            default -> Optional.empty();
        };
    }

    private static TextPosition position(Object holder, String line, String column) {
        return new TextPosition((Integer) call(holder, line), (Integer) call(holder, column));
    }

    /** The only way to the planner, so that none of its classes is loaded before the shortcuts are in. */
    static PlannerModule module() {
        return PlannerModule.getInstance();
    }

    static Class<?> named(String name) {
        return Failable.call(() -> Class.forName(name, true, module().getSubmoduleClassLoader()));
    }

    static Object staticField(String className, String field) {
        return Failable.call(() -> FieldUtils.readStaticField(named(className), field, true));
    }

    static boolean is(Object node, String calciteClass) {
        return node.getClass().getSimpleName().equals(calciteClass);
    }

    static Object field(Object holder, String field) {
        return Failable.call(() -> FieldUtils.readField(holder, field));
    }

    static Object callStatic(String className, String method, Object... arguments) {
        return Failable.call(() -> MethodUtils.invokeStaticMethod(named(className), method, arguments));
    }

    /** Calls a public method, also on an object whose class is not public. */
    static Object call(Object target, String method, Object... arguments) {
        return Failable.call(() -> MethodUtils.invokeMethod(target, method, arguments));
    }
}
