package dev.millrace.engine.internals;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Preconditions;
import dev.millrace.engine.internals.job.PrivateField;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.codesplit.JavaCodeSplitter;
import org.apache.flink.table.data.conversion.RawObjectConverter;
import org.apache.flink.table.runtime.generated.GeneratedClass;

/** One class that Flink has generated, and all that is assumed here of how Flink writes it. */
public record GeneratedCode(GeneratedClass<?> generated) {
    private static final Pattern FUNCTION_FIELD =
            Pattern.compile("(function_\\S+) = \\(\\(\\((\\S+)\\) references\\[(\\d+)]\\)\\);");
    private static final Pattern FIELD_OR_ASSIGNMENT =
            Pattern.compile("transient \\S+ function_[^\\s;]+;|" + FUNCTION_FIELD.pattern());
    private static final Pattern RESULT_CLASS =
            Pattern.compile("externalResult\\$\\d+ = \\(([^\\s()\\[]+\\.[^\\s()\\[]+)\\)");

    private static final Pattern ROW_BY_ROW = Pattern.compile("(Stream|Batch)Exec(Calc|Correlate)\\$\\d+");
    private static final Pattern ROW_METHOD = Pattern.compile("public void processElement\\((\\S+) element\\)");

    /** A statement that gives a field one of the objects that come with the code. A field can be given several in turn. */
    public record FunctionField(String assignment, String name, String type, int reference) {}

    public static List<GeneratedCode> in(StreamOperatorFactory<?> operator) {
        return Reachable.from(operator).ofType(GeneratedClass.class).stream()
                .map(GeneratedCode::new)
                .toList();
    }

    public List<FunctionField> functionFields() {
        return functionFieldsIn(generated.getCode());
    }

    private static List<FunctionField> functionFieldsIn(String code) {
        return FUNCTION_FIELD
                .matcher(code)
                .results()
                .map(match -> new FunctionField(
                        match.group(), match.group(1), match.group(2), Integer.parseInt(match.group(3))))
                .toList();
    }

    public Object[] references() {
        return generated.getReferences();
    }

    public Set<String> methodsCalledOn(FunctionField field) {
        return Pattern.compile(Pattern.quote(field.name()) + "\\s*\\.(\\w+)\\(")
                .matcher(generated.getCode())
                .results()
                .map(match -> match.group(1))
                .collect(toSet());
    }

    /** Gives each field the class that is named for it, whose source is among {@code classes}. */
    public void reroute(Map<FunctionField, String> gates, String classes, ReadableConfig config) {
        String code = rerouted(generated.getCode(), gates);
        // Flink keeps a second text, which it has split to fit the JVM's limits.
        String split = PrivateField.GENERATED_SPLIT_CODE.of(generated);
        // Where a class has very many fields, splitting has gathered them into arrays.
        boolean hasItsFields = Set.copyOf(functionFieldsIn(split)).containsAll(gates.keySet());
        String splitCode = hasItsFields
                ? rerouted(split, gates)
                : JavaCodeSplitter.split(
                        code,
                        config.get(TableConfigOptions.MAX_LENGTH_GENERATED_CODE),
                        config.get(TableConfigOptions.MAX_MEMBERS_GENERATED_CODE));

        PrivateField.GENERATED_CODE.set(generated, code + classes);
        PrivateField.GENERATED_SPLIT_CODE.set(generated, splitCode + classes);
    }

    /** Whether it is an operator that makes its output of one row at a time, and keeps nothing of it. */
    public boolean worksRowByRow() {
        return ROW_BY_ROW.matcher(generated.getClassName()).matches();
    }

    /**
     * For code that {@link #worksRowByRow}. Each row then runs these statements, which have the operator's {@code output} and
     * {@code references}, and do its own work by {@code processRow(element)}.
     */
    public void surroundEachRow(String statements) {
        for (PrivateField text : List.of(PrivateField.GENERATED_CODE, PrivateField.GENERATED_SPLIT_CODE)) {
            Matcher method = ROW_METHOD.matcher(text.<String>of(generated));
            Preconditions.checkState(method.find(), "%s takes no rows", generated.getClassName());
            // It may have been surrounded before.
            String inner = "processRow" + StringUtils.countMatches(text.<String>of(generated), "void processRow");
            text.set(
                    generated,
                    method.replaceFirst("$0 throws Exception {"
                            + Matcher.quoteReplacement(statements.replace("processRow", inner))
                            + "} void " + inner + "($1 element)"));
        }
    }

    private static String rerouted(String code, Map<FunctionField, String> gates) {
        Map<String, String> changes = new HashMap<>();
        gates.forEach((field, gate) -> {
            changes.put(
                    "transient %s %s;".formatted(field.type(), field.name()),
                    "transient %s %s;".formatted(gate, field.name()));
            changes.put(
                    field.assignment(),
                    "%s = new %s(references[%d]);".formatted(field.name(), gate, field.reference()));
        });
        // In one pass, since both the code and the changes grow with the number of calls.
        return FIELD_OR_ASSIGNMENT
                .matcher(code)
                .replaceAll(match -> Matcher.quoteReplacement(changes.getOrDefault(match.group(), match.group())));
    }

    /** Those that RAW types declare in place of Kryo, by the class that each copies. */
    public Map<Class<?>, TypeSerializer<?>> rawSerializers() {
        Map<Class<?>, TypeSerializer<?>> serializers = new HashMap<>();
        for (Object converter : rawConverters()) {
            TypeSerializer<?> serializer = PrivateField.RAW_SERIALIZER.of(converter);
            for (Method copy : serializer.getClass().getMethods()) {
                if (copy.getName().equals("copy")
                        && copy.getParameterCount() == 1
                        && copy.getReturnType() != Object.class) {
                    serializers.put(copy.getReturnType(), serializer.duplicate());
                }
            }
        }
        return serializers;
    }

    /** The classes of results that no converter turns into a column, or makes of one. */
    public List<Class<?>> neverInAColumn(ClassLoader jars) {
        if (rawConverters().isEmpty()) {
            return List.of();
        }
        String code = generated.getCode();
        List<Class<?>> classes = new ArrayList<>();
        for (MatchResult result : RESULT_CLASS.matcher(code).results().toList()) {
            String type = result.group(1);
            boolean converted =
                    code.contains("toInternalOrNull((" + type + ")") || code.contains("(" + type + ") converter$");
            if (!converted
                    && !type.equals(Object.class.getName())
                    && !type.startsWith("org.apache.flink.table.data.")) {
                classes.add(Failable.call(() -> ClassUtils.getClass(jars, type, false)));
            }
        }
        return classes;
    }

    private List<?> rawConverters() {
        return Reachable.from(references()).ofType(RawObjectConverter.class);
    }
}
