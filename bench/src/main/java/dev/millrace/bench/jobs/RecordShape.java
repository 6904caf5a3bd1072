package dev.millrace.bench.jobs;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** The fields of a topic's records, and how their values are drawn. */
final class RecordShape {
    @FunctionalInterface
    interface Draw {
        Object value(int number, SplittableRandom random);
    }

    record Field(String name, FieldType type, int percentNull, Draw draw) {
        private Schema.Field avro() {
            return new Schema.Field(
                    name,
                    percentNull == 0 ? type.avro() : Schema.createUnion(Schema.create(Schema.Type.NULL), type.avro()));
        }
    }

    private final List<Field> fields;
    private final Schema schema;

    RecordShape(String name, List<Field> fields) {
        this.fields = fields;
        this.schema = Schema.createRecord(
                name,
                null,
                "com.example",
                false,
                fields.stream().map(Field::avro).toList());
    }

    Schema schema() {
        return schema;
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** As a table declares them. */
    String columns() {
        return fields.stream()
                .map(field -> field.name() + " " + field.type().sql())
                .collect(joining(", "));
    }

    /** The same number gives the same record. */
    GenericRecord record(int number) {
        var random = new SplittableRandom(number);
        var record = new GenericData.Record(schema);
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            if (random.nextInt(100) >= field.percentNull()) {
                record.put(index, field.draw().value(number, random));
            }
        }
        return record;
    }
}
