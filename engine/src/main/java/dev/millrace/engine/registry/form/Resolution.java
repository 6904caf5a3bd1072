package dev.millrace.engine.registry.form;

import static java.util.stream.Collectors.toList;

import dev.millrace.engine.codec.ValueReader;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes the reader that takes a value of the schema that wrote it to a column of the table's schema. Where the two
 * disagree, only a record that has such a value fails.
 *
 * @param <I> what the format reads from
 */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
public abstract class Resolution<S, I> {
    /** Yields a value of the form's own type, or null if there is none. */
    protected abstract ValueReader<I> scalar(Form<S> written);

    protected abstract ValueReader<I> record(Form<S> written, Form<S> declared, LogicalType columns);

    protected abstract ValueReader<I> union(Form<S> written, List<ValueReader<I>> branches);

    /** Flink hands the array to functions as it is, so it must be made by the given means, which know its class. */
    protected abstract ValueReader<I> array(
            Form<S> written, ValueReader<I> element, IntFunction<@Nullable Object[]> newArray);

    protected abstract ValueReader<I> map(Form<S> written, ValueReader<I> key, ValueReader<I> value);

    /** Says what it means that the format's library could not read on. */
    protected abstract FieldException malformed();

    protected ValueReader<I> nothing() {
        return in -> null;
    }

    /** The form by which to read a value, for a format in which one text can be read as several types. */
    protected Form<S> readAs(Form<S> written, Form<S> declared, LogicalType column) {
        return written;
    }

    /** For a value that is no field of a record. If it was one of several kinds of record, its name must match. */
    public final ValueReader<I> reader(Form<S> written, Form<S> declared, LogicalType column, boolean oneOfSeveral) {
        return guarded("", resolve(written, declared, column, oneOfSeveral), column);
    }

    protected final ValueReader<I> field(Form<S> written, FieldPair<S> field) {
        String name = field.declared.name;
        return guarded(
                name,
                FieldException.naming(name, () -> resolve(written, field.declared.form, field.column, false)),
                field.column);
    }

    private ValueReader<I> guarded(String name, ValueReader<I> reader, LogicalType column) {
        boolean nullable = column.isNullable();
        return in -> {
            FieldException problem;
            try {
                Object value = reader.read(in);
                if (value != null || nullable) {
                    return value;
                }
                problem = new FieldException("is null, but the table has it as NOT NULL");
            } catch (FieldException e) {
                problem = e;
            } catch (IOException | IndexOutOfBoundsException e) {
                problem = malformed();
            }
            throw name.isEmpty() ? problem : problem.within(name);
        };
    }

    private ValueReader<I> resolve(Form<S> stated, Form<S> declared, LogicalType column, boolean oneOfSeveral) {
        Form<S> written = readAs(stated, declared, column);
        if (written.kind == Form.Kind.NULL) {
            return nothing();
        } else if (written.kind == Form.Kind.UNION) {
            boolean choice = written.isChoice();
            return union(
                    written,
                    written.parts.stream()
                            .map(branch -> resolve(branch.form, declared, column, choice))
                            .collect(toList()));
        } else if (declared.kind == Form.Kind.UNION) {
            return intoUnion(written, declared, column, oneOfSeveral);
        } else if (written.kind != declared.kind
                || (oneOfSeveral
                        && written.kind == Form.Kind.RECORD
                        && Collections.disjoint(written.identities, declared.identities))) {
            return unfit(column);
        }
        switch (written.kind) {
            case SCALAR:
                return converted(written, column);
            case RECORD:
                return record(written, declared, column);
            case ARRAY:
                LogicalType element = ColumnTypes.elementOf(column);
                Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(element);
                return array(written, reader(written.part(0), declared.part(0), element, false), length ->
                        (Object[]) Array.newInstance(elementClass, length));
            case MAP:
                MapType entries = ColumnTypes.mapOf(column);
                return map(
                        written,
                        reader(written.part(0), declared.part(0), entries.getKeyType(), false),
                        reader(written.part(1), declared.part(1), entries.getValueType(), false));
            default:
                return unfit(column);
        }
    }

    private ValueReader<I> converted(Form<S> written, LogicalType column) {
        Optional<UnaryOperator<Object>> found = Conversions.between(written.type(), column);
        if (found.isEmpty()) {
            return unfit(column);
        }
        UnaryOperator<Object> conversion = found.get();
        ValueReader<I> reader = scalar(written);
        return conversion == Conversions.NONE
                ? reader
                : in -> {
                    Object value = reader.read(in);
                    return value == null ? null : conversion.apply(value);
                };
    }

    private ValueReader<I> intoUnion(Form<S> written, Form<S> declared, LogicalType column, boolean oneOfSeveral) {
        List<Form.Part<S>> branches = declared.valueBranches();
        if (branches.size() == 1) {
            return resolve(written, branches.get(0).form, column, oneOfSeveral);
        }
        Form.Part<S> branch = branchFor(written, branches);
        if (branch == null) {
            return unfit(column);
        }
        RowType columns = ColumnTypes.rowFor(declared, column);
        int position = columns.getFieldIndex(branch.name);
        if (position < 0
                || columns.getFields().stream()
                        .anyMatch(other -> !other.getName().equals(branch.name)
                                && !other.getType().isNullable())) {
            return unfit(column);
        }
        LogicalType type = columns.getTypeAt(position);
        ValueReader<I> reader = guarded(branch.name, resolve(written, branch.form, type, false), type);
        return in -> {
            var row = new GenericRowData(columns.getFieldCount());
            row.setField(position, reader.read(in));
            return row.isNullAt(position) ? null : row;
        };
    }

    /** The very same, or else the one of its name, or else the first that can take its values. */
    private static <S> Form.@Nullable Part<S> branchFor(Form<S> written, List<Form.Part<S>> branches) {
        List<Predicate<Form<S>>> tests = new ArrayList<>();
        tests.add(branch -> branch.source.equals(written.source));
        if (written.kind == Form.Kind.RECORD) {
            written.identities.forEach(identity -> tests.add(branch -> branch.identities.contains(identity)));
        } else if (written.kind == Form.Kind.SCALAR) {
            tests.add(branch -> branch.type().is(written.type().getTypeRoot()));
            tests.add(
                    branch -> Conversions.between(written.type(), branch.type()).isPresent());
        } else {
            tests.add(branch -> true);
        }
        return tests.stream()
                .flatMap(test -> branches.stream()
                        .filter(branch -> branch.form.kind == written.kind && test.test(branch.form))
                        .limit(1))
                .findFirst()
                .orElse(null);
    }

    private ValueReader<I> unfit(LogicalType column) {
        String type = StringUtils.abbreviate(ExactValues.nameOf(column), 80);
        return unlessAbsent(in -> {
            throw new FieldException(
                    "has a type that the table's " + type
                            + " cannot take. If the subject has a newer version, submit the statement anew. Otherwise register a version that can read this record");
        });
    }

    /** For a format in which a value of any type may be missing or null. */
    protected ValueReader<I> unlessAbsent(ValueReader<I> reader) {
        return reader;
    }
}
