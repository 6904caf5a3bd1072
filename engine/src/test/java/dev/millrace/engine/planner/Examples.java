package dev.millrace.engine.planner;

import dev.millrace.testkit.TestJar;

/** Functions that several tests call. */
final class Examples {
    static final String SPLIT = """
            @FunctionHint(output = @DataTypeHint("ROW<word STRING>"))
            public class Split extends TableFunction<Row> {
              public void eval(String line) { for (String word : line.split(" ")) collect(Row.of(word)); }
            }""";

    static final String LETTERS = """
            public class Letters extends AggregateFunction<Long, Letters.Count> {
              public static class Count { public long n; }
              public Count createAccumulator() { return new Count(); }
              public void accumulate(Count count, String s) { count.n += s.length(); }
              public Long getValue(Count count) { return count.n; }
            }""";

    private Examples() {}

    static String scalar(String className, String body) {
        return "public class %s extends ScalarFunction { %s }".formatted(className, body);
    }

    /** Class Tag, which appends the word. */
    static TestJar tag(String word) {
        return new TestJar().example(scalar("Tag", "public String eval(String s) { return s + \"-" + word + "\"; }"));
    }

    /** Classes Wrap and Open, which pass a RAW type between them. */
    static TestJar boxes(String word) {
        String box = "@DataTypeHint(value = \"RAW\", bridgedTo = Box.class) Box";
        return new TestJar()
                .example(
                        "public class Box { public String text; }",
                        scalar(
                                "Wrap",
                                "public " + box + " eval(String s) { Box b = new Box(); b.text = s; return b; }"),
                        scalar("Open", "public String eval(" + box + " b) { return b.text + \"-" + word + "\"; }"));
    }
}
