package dev.millrace.bench.jobs;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** What a job does with the tables "orders" and "customers". */
enum JobKind {
    CLEAN,
    FILTER,
    TOTALS,
    WINDOW,
    JOIN;

    /** The source of each function that the queries call, by its class. */
    static final Map<String, String> FUNCTIONS = Map.of("Mask", """
            public class Mask extends ScalarFunction {
                public String eval(String email) {
                    int at = email == null ? -1 : email.indexOf('@');
                    return at < 1 ? null : email.charAt(0) + "***" + email.substring(at).toLowerCase(Locale.ROOT);
                }
            }""", "Disposable", """
            public class Disposable extends ScalarFunction {
                private static final Set<String> DOMAINS = Set.of("throwaway.example", "tenminutes.example");
                public boolean eval(String email) {
                    return email != null && DOMAINS.contains(email.substring(email.indexOf('@') + 1).toLowerCase(Locale.ROOT));
                }
            }""", "Cents", """
            public class Cents extends ScalarFunction {
                public long eval(@DataTypeHint("DECIMAL(12, 2)") java.math.BigDecimal amount) {
                    return amount.movePointRight(2).longValueExact();
                }
            }""");

    private static final Map<String, String> CLEANED =
            Map.of("email", "mask(email)", "country", "UPPER(country)", "note", "TRIM(note)");

    String query(RecordShape orders) {
        return switch (this) {
            case CLEAN ->
                orders.names().stream()
                        .map(name -> CLEANED.getOrDefault(name, name))
                        .collect(joining(", ", "SELECT ", " FROM orders"));
            case FILTER -> "SELECT * FROM orders WHERE disposable(email)";
            case TOTALS ->
                "SELECT customer_id, COUNT(*), SUM(cents(amount)), MAX(ordered_at) FROM orders GROUP BY customer_id";
            case WINDOW -> """
                    SELECT window_start, product, COUNT(*), SUM(cents(amount)), MAX(amount)
                    FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ordered_at), INTERVAL '1' MINUTE))
                    GROUP BY window_start, window_end, product""";
            case JOIN -> """
                    SELECT o.order_id, mask(o.email), o.amount, o.ordered_at, c.name, c.city, c.tier
                    FROM orders o JOIN customers c ON o.customer_id = c.customer_id
                    WHERE o.status = 'SHIPPED'""";
        };
    }

    String inputColumns(RecordShape orders) {
        return orders.columns()
                + (this == WINDOW ? ", WATERMARK FOR ordered_at AS ordered_at - INTERVAL '5' SECOND" : "");
    }

    String outputColumns(RecordShape orders) {
        return switch (this) {
            case CLEAN, FILTER -> orders.columns();
            case TOTALS ->
                "customer_id INT, placed BIGINT, spent BIGINT, latest TIMESTAMP(3), PRIMARY KEY (customer_id) NOT ENFORCED";
            case WINDOW -> "began TIMESTAMP(3), product STRING, placed BIGINT, spent BIGINT, largest DECIMAL(12, 2)";
            case JOIN ->
                "order_id BIGINT, email STRING, amount DECIMAL(12, 2), ordered_at TIMESTAMP(3), name STRING, city STRING, tier STRING";
        };
    }

    boolean updates() {
        return this == TOTALS;
    }
}
