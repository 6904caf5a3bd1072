package com.example;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.types.Row;

/** A table function: one row for each item of a comma-separated list. */
@FunctionHint(output = @DataTypeHint("ROW<item STRING>"))
public class SplitList extends TableFunction<Row> {
    public void eval(String list) {
        if (list == null) {
            return;
        }
        for (String item : list.split(",", -1)) {
            if (!item.isBlank()) {
                collect(Row.of(item.strip()));
            }
        }
    }
}
