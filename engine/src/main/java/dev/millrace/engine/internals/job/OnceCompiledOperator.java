package dev.millrace.engine.internals.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.generated.GeneratedOperator;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader;
import org.codehaus.janino.SimpleCompiler;
import org.jspecify.annotations.Nullable;

/**
 * A generated operator whose bytecode serves the next job with the same code and the same JARs. Flink compiles for each job anew,
 * which is a quarter of a short query's start. Each job still gets classes of its own.
 */
public final class OnceCompiledOperator<C extends StreamOperator<?>> extends GeneratedOperator<C> {
    private static final long serialVersionUID = 1L;
    private static final int MOST_KEPT = 32;
    private static final int LONGEST_CODE = 100_000;

    private static final Map<List<?>, Map<String, byte[]>> RECENT =
            Collections.synchronizedMap(new LinkedHashMap<>(MOST_KEPT, 1, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<List<?>, Map<String, byte[]>> eldest) {
                    return size() > MOST_KEPT;
                }
            });

    private final GeneratedClass<C> original;
    private final String jars;
    private transient @Nullable Class<C> compiled;

    /** {@code jars} stands for the content and the order of the job's JARs. */
    OnceCompiledOperator(GeneratedClass<C> original, String jars) {
        super(original.getClassName(), "", original.getReferences(), new Configuration());
        this.original = original;
        this.jars = jars;
    }

    /** For a plan whose code will not change again. Parallel tasks are left to Flink, which has them share one class. */
    public static void install(StreamGraph plan, List<String> jarDigests) {
        for (StreamNode node : plan.getStreamNodes()) {
            if (node.getParallelism() == 1 && node.getOperatorFactory() instanceof CodeGenOperatorFactory) {
                var factory = (CodeGenOperatorFactory<?>) node.getOperatorFactory();
                if (factory.getGeneratedClass().getCode().length() <= LONGEST_CODE) {
                    PrivateField.GENERATED_OPERATOR.set(
                            factory,
                            new OnceCompiledOperator<>(factory.getGeneratedClass(), String.join(",", jarDigests)));
                }
            }
        }
    }

    @Override
    public Class<C> compile(ClassLoader loader) {
        if (compiled == null) {
            compiled = define(loader);
        }
        return compiled;
    }

    @SuppressWarnings("unchecked")
    private Class<C> define(ClassLoader loader) {
        try {
            return (Class<C>) new ByteArrayClassLoader(bytecode(loader), loader).loadClass(getClassName());
        } catch (CompileException | ClassNotFoundException | RuntimeException | Error e) {
            // Flink has a second text to try, and its own words for the failure.
            return original.compile(loader);
        }
    }

    private Map<String, byte[]> bytecode(ClassLoader loader) throws CompileException {
        String code = PrivateField.GENERATED_SPLIT_CODE.of(original);
        List<String> key = List.of(jars, code);
        Map<String, byte[]> bytecode = RECENT.get(key);
        if (bytecode == null) {
            var compiler = new SimpleCompiler();
            compiler.setParentClassLoader(loader);
            compiler.cook(code);
            bytecode = compiler.getBytecodes();
            RECENT.put(key, bytecode);
        }
        return bytecode;
    }
}
