package com.example;

import java.util.Locale;
import org.apache.flink.table.functions.ScalarFunction;

/** A scalar function: one value in, one value out. */
public class ToUpperCase extends ScalarFunction {
    public String eval(String text) {
        return text == null ? null : text.toUpperCase(Locale.ROOT);
    }
}
