package dev.millrace.engine.registry;

import dev.millrace.engine.registry.form.ColumnTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;

/** Makes up columns of every SQL type that a topic can hold, and rows for them that favour the edges. */
public final class GeneratedRows {
    private static final List<String> KEYS =
            List.of("STRING", "VARCHAR(9)", "CHAR(3)", "INT", "BIGINT", "BOOLEAN", "DATE");
    private static final List<String> NAMES = List.of(
            "key", "value", "id", "Value", "entry", "message", "optional", "type", "properties", "google", "_1");
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final Random random;

    public GeneratedRows(Random random) {
        this.random = random;
    }

    public RowType columns() {
        return TestSubject.row(fields(3));
    }

    public Object[] values(RowType row) {
        return row.getChildren().stream().map(this::value).toArray();
    }

    private String fields(int depth) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        return names.stream()
                .limit(random.nextInt(1, 6))
                .map(name -> "`" + name + "` " + type(depth))
                .collect(Collectors.joining(", "));
    }

    private String type(int depth) {
        int precision = random.nextInt(1, 39);
        return maybeRequired(
                switch (random.nextInt(depth > 0 ? 13 : 7)) {
                    case 0, 1 -> oneOf(KEYS);
                    case 2, 3 ->
                        oneOf(List.of(
                                "TINYINT",
                                "SMALLINT",
                                "FLOAT",
                                "DOUBLE",
                                "BYTES",
                                "BINARY(3)",
                                "VARBINARY(5)",
                                "TIME(3)",
                                "TIME(0)"));
                    case 4 -> "DECIMAL(%d, %d)".formatted(precision, random.nextInt(precision + 1));
                    case 5, 6 -> oneOf(List.of("TIMESTAMP", "TIMESTAMP_LTZ")) + "(" + random.nextInt(10) + ")";
                    case 7, 8 -> "ARRAY<" + type(depth - 1) + ">";
                    case 9 -> "MAP<" + maybeRequired(oneOf(KEYS)) + ", " + type(depth - 1) + ">";
                    case 10 -> "MULTISET<" + maybeRequired(oneOf(KEYS)) + ">";
                    default -> "ROW<" + fields(depth - 1) + ">";
                });
    }

    private String maybeRequired(String type) {
        return random.nextBoolean() ? type : type + " NOT NULL";
    }

    private Object value(LogicalType type) {
        return type.isNullable() && random.nextInt(4) == 0 ? null : present(type);
    }

    private Object present(LogicalType type) {
        long number = oneOf(List.of(
                0L,
                -1L,
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                (long) Integer.MIN_VALUE,
                random.nextLong(),
                random.nextLong()));
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) number;
            case SMALLINT -> (short) number;
            case INTEGER -> (int) number;
            case BIGINT -> number;
            case FLOAT -> oneOf(List.of(0f, Float.MIN_VALUE, -Float.MAX_VALUE, random.nextFloat()));
            case DOUBLE -> oneOf(List.of(0d, Double.MIN_VALUE, -Double.MAX_VALUE, random.nextGaussian()));
            case CHAR, VARCHAR -> oneOf(List.of("", "abc", "\"\\\n", "ü\0€", "😀"));
            case BINARY, VARBINARY -> Arrays.copyOf(BigInteger.valueOf(number).toByteArray(), random.nextInt(4));
            case DECIMAL -> decimal((DecimalType) type);
            case DATE -> date();
            case TIME_WITHOUT_TIME_ZONE -> time(type);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> timestamp(type);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(type).toInstant(ZoneOffset.UTC);
            case ARRAY -> array(ColumnTypes.elementOf(type));
            case MAP, MULTISET -> map(ColumnTypes.mapOf(type));
            default -> Row.of(values((RowType) type));
        };
    }

    private BigDecimal decimal(DecimalType type) {
        BigInteger limit = BigInteger.TEN.pow(type.getPrecision());
        BigInteger digits =
                oneOf(List.of(BigInteger.ZERO, limit.subtract(BigInteger.ONE), new BigInteger(130, random).mod(limit)));
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.getScale());
    }

    private LocalDate date() {
        return LocalDate.ofEpochDay(oneOf(List.of(FIRST_DAY, LAST_DAY, 0L, -1L, random.nextLong(FIRST_DAY, LAST_DAY))));
    }

    private LocalTime time(LogicalType type) {
        long nanos = random.nextInt(5) == 0 ? 0 : random.nextLong(LocalTime.MAX.toNanoOfDay());
        return LocalTime.ofNanoOfDay(nanos - nanos % (long) Math.pow(10, 9 - LogicalTypeChecks.getPrecision(type)));
    }

    /** Avro's count of nanoseconds spans less than 600 years. */
    private LocalDateTime timestamp(LogicalType type) {
        return time(type)
                .atDate(
                        LogicalTypeChecks.getPrecision(type) > 6
                                ? LocalDate.ofEpochDay(random.nextInt(-100_000, 100_000))
                                : date());
    }

    private Object array(LogicalType element) {
        Object array = java.lang.reflect.Array.newInstance(classOf(element), random.nextInt(3));
        Arrays.setAll((Object[]) array, index -> value(element));
        return array;
    }

    private static Class<?> classOf(LogicalType type) {
        return type instanceof ArrayType array
                ? classOf(array.getElementType()).arrayType()
                : type.getDefaultConversion();
    }

    private Map<Object, Object> map(MapType type) {
        Map<Object, Object> map = new HashMap<>();
        for (int left = random.nextInt(3); left > 0; left--) {
            map.put(present(type.getKeyType()), value(type.getValueType()));
        }
        return map;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
