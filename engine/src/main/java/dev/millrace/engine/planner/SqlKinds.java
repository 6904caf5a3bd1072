package dev.millrace.engine.planner;

import dev.millrace.engine.planner.script.Sql;
import java.util.Locale;
import org.apache.flink.table.operations.DescribeTableOperation;
import org.apache.flink.table.operations.Operation;

/** Names the kind of a statement that runs no job, as in CREATE_FUNCTION or SHOW_TABLES. */
final class SqlKinds {
    private SqlKinds() {}

    static String of(Sql sql, Operation operation) {
        if (sql.startsWith("ALTER TABLE")) {
            return "ALTER_TABLE";
        }
        if (sql.startsWith("ALTER VIEW")) {
            return "ALTER_VIEW";
        }
        if (operation instanceof DescribeTableOperation) {
            return "DESCRIBE";
        }
        return operation
                .getClass()
                .getSimpleName()
                .replace("Operation", "")
                .replace("CatalogFunction", "Function")
                .replaceAll("(?<=.)(?=[A-Z])", "_")
                .toUpperCase(Locale.ROOT);
    }
}
