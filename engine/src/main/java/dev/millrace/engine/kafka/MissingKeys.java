package dev.millrace.engine.kafka;

import dev.millrace.engine.internals.job.PrivateField;
import dev.millrace.engine.mistake.MistakeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.connectors.kafka.table.KafkaDynamicSource;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records that have no key. Flink's connector makes a row for each row of the key, and most formats give none
 * for a missing one, so it would drop them in silence.
 */
public final class MissingKeys implements DeserializationSchema<RowData> {
    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<RowData> format;
    private final int width;

    /** The columns that only the key could fill, and that must have a value, by their place in it. */
    private final Map<Integer, String> required = new TreeMap<>();

    MissingKeys(DeserializationSchema<RowData> format, RowType key, boolean keyInValue) {
        this.format = format;
        this.width = key.getFieldCount();
        for (int i = 0; i < width; i++) {
            if (!keyInValue && !key.getTypeAt(i).isNullable()) {
                required.put(i, key.getFieldNames().get(i));
            }
        }
    }

    /** Other sources than Kafka's stay as they are, and so does a table that asks to skip the keys that it cannot read. */
    public static void keepIn(DynamicTableSource source, Map<String, String> options) {
        String skip = options.get("key." + options.get("key.format") + ".ignore-parse-errors");
        if (!(source instanceof KafkaDynamicSource)
                || !options.containsKey("key.format")
                || Boolean.parseBoolean(skip)) {
            return;
        }
        // An upsert's tombstone has no value to take the key from.
        boolean keyInValue = "kafka".equals(options.get("connector"))
                && options.getOrDefault("value.fields-include", "ALL").equalsIgnoreCase("ALL");
        DecodingFormat<DeserializationSchema<RowData>> keys = PrivateField.TABLE_KEY_FORMAT.of(source);
        PrivateField.TABLE_KEY_FORMAT.set(source, new DecodingFormat<DeserializationSchema<RowData>>() {
            @Override
            public DeserializationSchema<RowData> createRuntimeDecoder(
                    DynamicTableSource.Context context, DataType key) {
                return new MissingKeys(
                        QuickFormats.reader(keys.createRuntimeDecoder(context, key)),
                        (RowType) key.getLogicalType(),
                        keyInValue);
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return keys.getChangelogMode();
            }
        });
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        format.open(context);
    }

    @Override
    public void deserialize(byte @Nullable [] key, Collector<RowData> out) throws IOException {
        boolean missing = key == null || key.length == 0;
        List<RowData> rows = read(key);
        if (missing && rows.isEmpty()) {
            rows.add(new GenericRowData(width));
        }
        for (RowData row : rows) {
            checkRequired(row, missing);
            out.collect(row);
        }
    }

    private List<RowData> read(byte @Nullable [] key) throws MistakeException {
        List<RowData> rows = new ArrayList<>();
        try {
            format.deserialize(key, new ListCollector<>(rows));
        } catch (MistakeException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new MistakeException("The fault is in its key. " + BadRecords.causeOf(e, key), e);
        }
        return rows;
    }

    /** Flink's generated code would take such a NULL for -1 or an empty string, and so for another row's key. */
    private void checkRequired(RowData row, boolean missing) throws MistakeException {
        for (Map.Entry<Integer, String> column : required.entrySet()) {
            if (row.isNullAt(column.getKey())) {
                throw new MistakeException(String.format(
                        missing
                                ? "It has no key, but the key's column '%s' is NOT NULL. Give the records keys, or let the column be NULL."
                                : "Its key has no value for the column '%s', which is NOT NULL.",
                        column.getValue()));
            }
        }
    }

    @Override
    public RowData deserialize(byte[] key) throws IOException {
        return format.deserialize(key);
    }

    @Override
    public boolean isEndOfStream(RowData row) {
        return format.isEndOfStream(row);
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return format.getProducedType();
    }
}
