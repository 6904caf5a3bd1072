package dev.millrace.engine.internals;

import static dev.millrace.engine.internals.PlannerClasses.call;
import static dev.millrace.engine.internals.PlannerClasses.callStatic;

import dev.millrace.engine.task.ValueList;
import dev.millrace.schemas.ListPlanning;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.table.FileSystemTableSource;
import org.apache.flink.shaded.guava33.com.google.common.hash.Hashing;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Turns many comparisons of one value with constants into one call of a {@link ValueList}. Calcite makes such comparisons of IN and
 * NOT IN. It then simplifies each in the light of all others, in rule after rule, and Flink compiles a class for each constant.
 */
public final class LongLists {
    public static final ConfigOption<Integer> LEAST_SIZE =
            ConfigOptions.key(ListPlanning.KEY).intType().defaultValue(50);

    /** A database that is sent the list reads only the rows that are wanted, which is worth seconds of planning. */
    private static final int MOST_PUSHED_DOWN = 1000;

    private static final String FLINK = "org.apache.flink.table.planner.";

    private final Object scope;
    private final Object cluster;
    private final Object context;
    private final int leastSize;

    private LongLists(Object scope) {
        this.scope = scope;
        this.cluster = call(Failable.call(() -> FieldUtils.readField(scope, "this$0", true)), "getCluster");
        this.context = callStatic(FLINK + "utils.ShortcutUtils", "unwrapContext", cluster);
        this.leastSize = ((TableConfig) call(context, "getTableConfig")).get(LEAST_SIZE);
    }

    public static boolean areShortened(ReadableConfig config) {
        return config.get(LEAST_SIZE) != ListPlanning.NEVER;
    }

    /** {@code scope} is the blackboard on which Calcite has just converted the expression. */
    static Rex shorten(Rex expression, Object scope) {
        return switch (expression.kind()) {
            case "OR" -> new LongLists(scope).shorten(expression, "EQUALS", true);
            case "AND" -> new LongLists(scope).shorten(expression, "NOT_EQUALS", false);
            case "NOT" -> {
                Rex negated = expression.operands().get(0);
                yield negated.kind().equals("OR")
                        ? expression.withOperands(List.of(new LongLists(scope).shorten(negated, "EQUALS", false)))
                        : expression;
            }
            default -> expression;
        };
    }

    /** Each list takes the place of its first term, and the other terms keep their order. */
    private Rex shorten(Rex chain, String comparison, boolean selective) {
        List<Rex> terms = chain.operands();
        if (terms.size() < leastSize) {
            return chain;
        }
        Map<Rex, List<Rex>> bySubject = terms.stream()
                .filter(term -> term.kind().equals(comparison)
                        && term.operands().get(1).kind().equals("LITERAL"))
                .collect(Collectors.groupingBy(term -> term.operands().get(0)));
        Map<Rex, Rex> lookups = new HashMap<>();
        bySubject.forEach((subject, ofSubject) -> {
            if (ofSubject.size() >= leastSize && subject.isDeterministic()) {
                Map<Rex, Object> members = membersOf(ofSubject, subject.type());
                Set<Object> values = new LinkedHashSet<>(members.values());
                if (values.size() >= leastSize && !(selective && terms.size() <= MOST_PUSHED_DOWN && isPushedDown())) {
                    Rex lookup = lookUp(subject, values);
                    Rex term = comparison.equals("EQUALS") ? lookup : not(lookup);
                    members.keySet().forEach(member -> lookups.put(member, term));
                }
            }
        });
        if (lookups.isEmpty()) {
            return chain;
        }
        Set<Rex> placed = new HashSet<>();
        List<Rex> rest = terms.stream()
                .filter(term -> !lookups.containsKey(term) || placed.add(lookups.get(term)))
                .map(term -> lookups.getOrDefault(term, term))
                .toList();
        return rest.size() == 1 ? rest.get(0) : chain.withOperands(rest);
    }

    private static Map<Rex, Object> membersOf(List<Rex> comparisons, LogicalType type) {
        Map<Rex, Object> members = new LinkedHashMap<>();
        comparisons.forEach(term -> term.operands().get(1).valueAs(type).ifPresent(value -> members.put(term, value)));
        return members;
    }

    private boolean isPushedDown() {
        Object input = PlannerClasses.field(scope, "root");
        return input != null && takesFilters(input);
    }

    /** Files take a filter too, but Flink itself chooses their partitions, and can call a function for that. */
    private static boolean takesFilters(Object node) {
        Object table = call(node, "getTable");
        if (table != null && PlannerClasses.is(table, "TableSourceTable")) {
            Object source = call(table, "tableSource");
            return source instanceof SupportsFilterPushDown && !(source instanceof FileSystemTableSource);
        }
        return ((List<?>) call(node, "getInputs")).stream().anyMatch(LongLists::takesFilters);
    }

    /**
     * The function is named for its values, since Calcite and Flink tell filters apart by their text. Flink drops underscores
     * from the name when it offers a filter to a source.
     */
    private Rex lookUp(Rex subject, Set<Object> values) {
        var digest = Hashing.sha256()
                .newHasher()
                .putUnencodedChars(values.iterator().next().getClass().getName());
        values.stream()
                .map(Object::toString)
                .sorted()
                .forEach(text -> digest.putInt(text.length()).putUnencodedChars(text));
        String name = "isOneOf%d$%.20s".formatted(values.size(), digest.hash());
        var functions = (FunctionCatalog) call(context, "getFunctionCatalog");
        functions.registerTemporarySystemFunction(name, new ValueList(values), true);
        ContextResolvedFunction registered =
                functions.lookupFunction(UnresolvedIdentifier.of(name)).orElseThrow();
        return callOf(callStatic(FLINK + "functions.bridging.BridgingSqlFunction", "of", cluster, registered), subject);
    }

    private Rex not(Rex test) {
        return callOf(PlannerClasses.staticField("org.apache.calcite.sql.fun.SqlStdOperatorTable", "NOT"), test);
    }

    private Rex callOf(Object operator, Rex operand) {
        return new Rex(call(call(cluster, "getRexBuilder"), "makeCall", operator, List.of(operand.node())));
    }
}
