package dev.millrace.engine.task;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.jspecify.annotations.Nullable;

/** Tells whether a value is in a long list of constants, as {@code IN} does. */
public final class ValueList extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final HashSet<Object> keys = new HashSet<>();

    /** Each is of the class that Flink gives a function for the tested type, but any whole number will do for another. */
    public ValueList(Collection<?> members) {
        members.forEach(member -> keys.add(keyOf(member)));
    }

    public @Nullable Boolean eval(@Nullable Object value) {
        return value == null ? null : keys.contains(keyOf(value));
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(InputTypeStrategies.sequence(InputTypeStrategies.ANY))
                .outputTypeStrategy(TypeStrategies.nullableIfArgs(
                        TypeStrategies.explicit(DataTypes.BOOLEAN().notNull())))
                .build();
    }

    @SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
    private static Object keyOf(Object value) {
        if (value instanceof BigDecimal) {
            return ((BigDecimal) value).stripTrailingZeros();
        }
        boolean whole = value instanceof Integer || value instanceof Short || value instanceof Byte;
        return whole ? (Object) ((Number) value).longValue() : value;
    }
}
