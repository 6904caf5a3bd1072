package dev.millrace.bench.jobs;

import org.apache.avro.Schema;

/** A type as SQL and Avro each name it. */
enum FieldType {
    BOOLEAN("BOOLEAN", "\"boolean\""),
    INT("INT", "\"int\""),
    BIGINT("BIGINT", "\"long\""),
    DOUBLE("DOUBLE", "\"double\""),
    STRING("STRING", "\"string\""),
    MONEY("DECIMAL(12, 2)", """
            {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}"""),
    TIME("TIMESTAMP(3)", """
            {"type": "long", "logicalType": "timestamp-millis"}"""),
    WORDS("ARRAY<STRING>", """
            {"type": "array", "items": "string"}"""),
    ADDRESS("ROW<street STRING, city STRING, postcode STRING>", """
            {"type": "record", "name": "record_address", "namespace": "org.apache.flink.avro.generated", "fields": [
              {"name": "street", "type": "string"},
              {"name": "city", "type": "string"},
              {"name": "postcode", "type": ["null", "string"]}]}""");

    private final String sql;
    private final String avro;

    FieldType(String sql, String avro) {
        this.sql = sql;
        this.avro = avro;
    }

    String sql() {
        return sql;
    }

    Schema avro() {
        return new Schema.Parser().parse(avro);
    }
}
