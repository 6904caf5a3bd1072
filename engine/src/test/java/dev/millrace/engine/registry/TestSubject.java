package dev.millrace.engine.registry;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** A schema with the table that is inferred from it, whose rows are read and written as a job does it. */
public final class TestSubject {
    private static final int ID = 1;

    final SubjectSchema schema;
    final RowType columns;

    public TestSubject(RegistryFormat format, String text) {
        this(format, text, Map.of());
    }

    public TestSubject(RegistryFormat format, String text, Map<String, String> references) {
        schema = new SubjectSchema(ID, format, text, references);
        columns = schema.shape() instanceof RowType row ? row : RowType.of(false, schema.shape());
    }

    public static RowType row(String fields) {
        return (RowType) LogicalTypeParser.parse("ROW<" + fields + "> NOT NULL", TestSubject.class.getClassLoader());
    }

    static byte[] framed(int id, byte[] body) {
        return ArrayUtils.addAll(
                ByteBuffer.allocate(TopicSide.HEADER_BYTES).putInt(1, id).array(), body);
    }

    /** As in a CREATE TABLE. */
    public String describe() {
        return columns.asSummaryString().replace("`", "").replaceAll("^ROW<|>( NOT NULL)?$", "");
    }

    public Row read(byte[] body) throws IOException {
        return rowsOf(reader("value", Envelope.NONE, Map.of()), columns, framed(ID, body))
                .get(0);
    }

    public Row readWrittenWith(String otherSchema, byte[] body) throws IOException {
        Object row = schema.codec()
                .readerOf(new SubjectSchema(ID + 1, schema.format, otherSchema, Map.of()).codec(), columns)
                .read(ByteBuffer.wrap(body));
        return (Row) converter(columns).toExternal(row);
    }

    public byte[] write(Object... fields) {
        byte[] record = writer("value").serialize((RowData) converter(columns).toInternal(Row.of(fields)));
        return Arrays.copyOfRange(record, TopicSide.HEADER_BYTES, record.length);
    }

    FramedWriter writer(String side) {
        return new FramedWriter("t", new TopicSide(side, schema, columns));
    }

    FramedReader reader(String side, Envelope envelope, Map<String, String> registry) {
        RowType type = envelope == Envelope.NONE
                ? columns
                : DebeziumRows.payloadOf(columns).orElseThrow();
        return new FramedReader(
                new TopicSide(side, schema, type),
                envelope,
                new WriterSchemas(registry, Duration.ofSeconds(2)),
                InternalTypeInfo.of(type),
                true);
    }

    static List<Row> rowsOf(FramedReader reader, RowType type, byte[] record) throws IOException {
        List<RowData> rows = new ArrayList<>();
        reader.deserialize(record, new ListCollector<>(rows));
        return rows.stream().map(row -> (Row) converter(type).toExternal(row)).toList();
    }

    public static DataStructureConverter<Object, Object> converter(RowType type) {
        var converter = DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        converter.open(TestSubject.class.getClassLoader());
        return converter;
    }
}
