package dev.millrace.engine.registry.form;

import static java.util.stream.Collectors.toList;

import dev.millrace.engine.codec.PresentWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writer that takes a column's values to a form of the table's schema.
 *
 * @param <O> what the format writes to
 */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
public abstract class Encoding<S, O> {
    /** A field of the schema, and the column that it is written from, if the table has one. */
    protected static final class Source<S, O> {
        public final Form.Part<S> field;
        public final boolean inTable;
        private final RowData.FieldGetter getter;
        private final ValueWriter<O> writer;

        private Source(Form.Part<S> field, boolean inTable, RowData.FieldGetter getter, ValueWriter<O> writer) {
            this.field = field;
            this.inTable = inTable;
            this.getter = getter;
            this.writer = writer;
        }

        public @Nullable Object valueIn(Object row) {
            return getter.getFieldOrNull((RowData) row);
        }

        public void write(@Nullable Object value, O out) throws IOException {
            try {
                writer.write(value, out);
            } catch (FieldException e) {
                throw e.within(field.name);
            }
        }
    }

    /** Writes the element of an array at an index. */
    @FunctionalInterface
    protected interface ElementWriter<O> {
        void write(ArrayData elements, int index, O out) throws IOException;
    }

    /** Takes a value of the form's own type. */
    protected abstract PresentWriter<O> scalar(Form<S> form);

    protected abstract PresentWriter<O> record(Form<S> form, List<Source<S, O>> fields);

    protected abstract ValueWriter<O> branch(Form<S> union, int index, ValueWriter<O> value);

    protected abstract PresentWriter<O> array(Form<S> form, ElementWriter<O> element);

    protected abstract PresentWriter<O> map(Form<S> form, ElementWriter<O> key, ElementWriter<O> value);

    protected void writeNull(O out) throws IOException {}

    /** It writes nothing for a NULL that may be left out. */
    public final ValueWriter<O> writer(Form<S> form, LogicalType column) {
        if (form.kind == Form.Kind.NULL) {
            return (value, out) -> {
                if (value != null) {
                    throw new FieldException("has a value, but the schema allows only null");
                }
                writeNull(out);
            };
        }
        if (form.kind == Form.Kind.UNION) {
            return union(form, column);
        }
        PresentWriter<O> writer = present(form, column);
        return (value, out) -> {
            if (value != null) {
                writer.write(value, out);
            } else if (!form.optional) {
                throw nullNotAllowed();
            }
        };
    }

    protected static FieldException nullNotAllowed() {
        return new FieldException("is NULL, which the schema does not allow");
    }

    protected static FieldException severalBranches() {
        return new FieldException("has values in several branches, but the schema allows one. Make the others NULL");
    }

    private PresentWriter<O> present(Form<S> form, LogicalType column) {
        switch (form.kind) {
            case RECORD:
                RowType row = ColumnTypes.rowFor(form, column);
                return record(
                        form,
                        form.parts.stream().map(field -> sourceOf(field, row)).collect(toList()));
            case ARRAY:
                return array(form, elements(form.part(0), ColumnTypes.elementOf(column)));
            case MAP:
                MapType entries = ColumnTypes.mapOf(column);
                return map(
                        form,
                        elements(form.part(0), entries.getKeyType()),
                        elements(form.part(1), entries.getValueType()));
            default:
                UnaryOperator<Object> conversion =
                        Conversions.between(column, form.type()).orElseThrow(() -> ColumnTypes.unlikeTheSchema(column));
                PresentWriter<O> writer = scalar(form);
                return conversion == Conversions.NONE
                        ? writer
                        : (value, out) -> writer.write(conversion.apply(value), out);
        }
    }

    private Source<S, O> sourceOf(Form.Part<S> field, RowType columns) {
        int position = columns.getFieldIndex(field.name);
        LogicalType column = position < 0 ? field.form.type() : columns.getTypeAt(position);
        // The getter of a NOT NULL type would read a null as zero.
        RowData.FieldGetter getter =
                position < 0 ? row -> null : RowData.createFieldGetter(column.copy(true), position);
        return new Source<>(
                field, position >= 0, getter, FieldException.naming(field.name, () -> writer(field.form, column)));
    }

    private ElementWriter<O> elements(Form<S> form, LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        ValueWriter<O> writer = writer(form, type);
        return (elements, index, out) -> writer.write(getter.getElementOrNull(elements, index), out);
    }

    private ValueWriter<O> union(Form<S> form, LogicalType column) {
        List<Form.Part<S>> branches = form.valueBranches();
        if (form.isChoice()) {
            return choice(form, ColumnTypes.rowFor(form, column), noBranch(form));
        }
        int index = branches.isEmpty() ? 0 : form.parts.indexOf(branches.get(0));
        ValueWriter<O> only = branch(form, index, writer(form.part(index), column));
        ValueWriter<O> none = form.optional || form.nullBranch() >= 0 ? noBranch(form) : only;
        return (value, out) -> (value == null ? none : only).write(value, out);
    }

    private ValueWriter<O> noBranch(Form<S> union) {
        if (union.nullBranch() >= 0) {
            return branch(union, union.nullBranch(), (value, out) -> writeNull(out));
        }
        return (value, out) -> {
            if (!union.optional) {
                throw new FieldException("has a value in none of its branches, but the schema needs one");
            }
        };
    }

    private ValueWriter<O> choice(Form<S> form, RowType columns, ValueWriter<O> none) {
        List<Source<S, O>> sources = new ArrayList<>();
        List<ValueWriter<O>> writers = new ArrayList<>();
        for (Form.Part<S> branch : form.valueBranches()) {
            Source<S, O> source = sourceOf(branch, columns);
            sources.add(source);
            writers.add(branch(form, form.parts.indexOf(branch), source::write));
        }
        return (row, out) -> {
            ValueWriter<O> writer = none;
            Object chosen = null;
            for (int i = 0; row != null && i < sources.size(); i++) {
                Object value = sources.get(i).valueIn(row);
                if (value != null) {
                    if (chosen != null) {
                        throw severalBranches();
                    }
                    chosen = value;
                    writer = writers.get(i);
                }
            }
            writer.write(chosen, out);
        };
    }
}
