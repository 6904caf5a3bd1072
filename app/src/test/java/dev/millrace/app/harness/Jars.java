package dev.millrace.app.harness;

import dev.millrace.testkit.TestJar;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Function JARs that several tests use. */
public final class Jars {
    public static final String TAG = "com.example.Tag";

    private static final Map<String, byte[]> TAGS = new ConcurrentHashMap<>();

    private Jars() {}

    /** Its scalar function {@link #TAG} appends "-word" to a string. */
    public static byte[] tag(String word) {
        return TAGS.computeIfAbsent(
                word,
                unused -> new TestJar()
                        .example(
                                "public class Tag extends ScalarFunction { public String eval(String s) { return s + \"-%s\"; } }"
                                        .formatted(word))
                        .bytes());
    }
}
