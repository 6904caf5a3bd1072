package dev.millrace.engine.internals.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.runtime.generated.GeneratedOperator;
import org.junit.jupiter.api.Test;

class OnceCompiledOperatorTest {
    /** Only compiling looks for the class that the last field has. */
    private static final String CODE = """
            public class Counting extends %s {
              static int made;
              public Counting(Object[] references) { made++; }
              public String toString() { return "made " + made; }
              java.util.BitSet unused;
            }
            """.formatted(AbstractStreamOperator.class.getName());

    @Test
    void theSameCodeWithTheSameJarsIsCompiledOnceAndSharesNoState() {
        var first = new JobLoader();
        var second = new JobLoader();

        assertThat(operator(CODE, "same").newInstance(first)).hasToString("made 1");
        assertThat(operator(CODE, "same").newInstance(second)).hasToString("made 1");

        assertThat(first.hasCompiled()).isTrue();
        assertThat(second.hasCompiled()).isFalse();
    }

    @Test
    void otherJarsOrOtherCodeAreCompiledAgain() {
        operator(CODE, "one").newInstance(new JobLoader());
        var withOtherJars = new JobLoader();

        operator(CODE, "another").newInstance(withOtherJars);

        assertThat(withOtherJars.hasCompiled()).isTrue();
        assertThat(operator(CODE.replace("made++", "made--"), "one").newInstance(new JobLoader()))
                .hasToString("made -1");
    }

    @Test
    void codeThatDoesNotCompileFailsAsInFlink() {
        assertThatThrownBy(() -> operator(CODE.replace("BitSet", "Missing"), "").newInstance(new JobLoader()))
                .hasStackTraceContaining("Table program cannot be compiled");
    }

    private static GeneratedOperator<StreamOperator<?>> operator(String code, String jars) {
        return new OnceCompiledOperator<>(
                new GeneratedOperator<>("Counting", code, new Object[0], new Configuration()), jars);
    }

    private static final class JobLoader extends ClassLoader {
        private final List<String> asked = new ArrayList<>();

        JobLoader() {
            super(OnceCompiledOperatorTest.class.getClassLoader());
        }

        boolean hasCompiled() {
            return asked.contains("java.util.BitSet");
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name, resolve);
        }
    }
}
