package dev.millrace.engine.internals;

import static dev.millrace.engine.internals.PlannerClasses.call;

import com.google.common.collect.Lists;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** One of Calcite's typed expressions. Two are equal if they are written alike. */
record Rex(Object node) {
    // Every expression of a statement comes by here, so these are looked up once.
    private static final Method KIND = getter("RexNode", "getKind");
    private static final Method OPERANDS = getter("RexCall", "getOperands");

    /** Such as OR, EQUALS or LITERAL. */
    String kind() {
        return Failable.call(() -> KIND.invoke(node)).toString();
    }

    List<Rex> operands() {
        return Lists.transform((List<?>) Failable.call(() -> OPERANDS.invoke(node)), Rex::new);
    }

    Rex withOperands(List<Rex> operands) {
        return new Rex(call(node, "clone", call(node, "getType"), nodesOf(operands)));
    }

    LogicalType type() {
        return (LogicalType) PlannerClasses.callStatic(
                "org.apache.flink.table.planner.calcite.FlinkTypeFactory", "toLogicalType", call(node, "getType"));
    }

    boolean isDeterministic() {
        return (Boolean) PlannerClasses.callStatic("org.apache.calcite.rex.RexUtil", "isDeterministic", node);
    }

    /** A literal's value as a function would get one of the type. Empty for NULL, and if that type cannot hold it exactly. */
    Optional<Object> valueAs(LogicalType type) {
        String own = call(node, "getTypeName").toString();
        Object value = call(node, "getValueAs", Comparable.class);
        if (value == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (type.getTypeRoot()) {
                    case CHAR, VARCHAR -> own.equals("CHAR") ? call(value, "getValue") : null;
                    case TINYINT -> whole(value, Byte.SIZE);
                    case SMALLINT -> whole(value, Short.SIZE);
                    case INTEGER -> whole(value, Integer.SIZE);
                    case BIGINT -> whole(value, Long.SIZE);
                    case DECIMAL ->
                        value instanceof BigDecimal number && fits(number, (DecimalType) type) ? number : null;
                    case DATE -> own.equals("DATE") ? LocalDate.parse(value.toString()) : null;
                    default -> null;
                });
    }

    static List<Object> nodesOf(List<Rex> expressions) {
        return expressions.stream().map(Rex::node).toList();
    }

    private static @Nullable Long whole(Object value, int bits) {
        return value instanceof BigDecimal number
                        && number.scale() == 0
                        && number.toBigInteger().bitLength() < bits
                ? number.longValue()
                : null;
    }

    private static boolean fits(BigDecimal number, DecimalType type) {
        return number.scale() <= type.getScale()
                && number.precision() - number.scale() <= type.getPrecision() - type.getScale();
    }

    private static Method getter(String type, String name) {
        return MethodUtils.getAccessibleMethod(PlannerClasses.named("org.apache.calcite.rex." + type), name);
    }
}
