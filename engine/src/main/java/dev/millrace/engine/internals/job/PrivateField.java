package dev.millrace.engine.internals.job;

import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** What Flink and its Kafka connector keep private. PrivateFieldTest has the class and the type of each. */
public enum PrivateField {
    JOB_NAME("jobName"),
    TASK_MANAGERS("taskManagers"),
    TASK_CHAIN("operatorChain"),
    VERTEX_COORDINATORS("operatorCoordinators"),
    CHECKPOINTED_COORDINATORS("coordinatorsToCheckpoint"),
    CHECKPOINT_STATISTICS("statsTracker"),
    BACKLOGGED_OPERATORS("backlogOperators"),
    USUAL_INTERVAL("baseInterval"),
    BACKLOG_INTERVAL("baseIntervalDuringBacklog"),
    TASK_CHECKPOINTS("subtaskCheckpointCoordinator"),
    SOURCE_THREAD("sourceThread"),
    SOURCE_IDLE("idle"),
    ASSIGNER_STATUS("currentStatus"),
    GROUP_METRICS("metrics"),
    TIMER_BOOKED_AT("currentUpdateTS"),
    OPERATOR_SOURCE("source"),
    OPERATOR_SINK("sink"),
    SINK_RUNTIME_CONTEXT("runtimeContext"),
    GENERATED_OPERATOR("generatedClass"),
    GENERATED_CODE("code"),
    GENERATED_SPLIT_CODE("splitCode"),
    RAW_SERIALIZER("serializer"),
    RAW_BYTES("binarySection"),
    TYPES_BY_INPUT("mappings"),
    ARGUMENT_TYPES("argumentStrategies"),
    ARGUMENT_TYPES_BEFORE_REPEATED("constantArgumentStrategies"),
    ARGUMENT_TYPE("expectedDataType"),
    STATE_TYPE("typeStrategy"),
    UNCAST_CALL("originalContext"),
    OPERATOR_NAME("name"),
    INTERNED("map"),
    PARSER_FACTORY("parserFactory"),
    SCANNED_SOURCE("tableSource"),
    VALUES_READER("generatedInput"),
    DATAGEN_ROWS("generator"),
    DATAGEN_ROW_LIMIT("numberOfRows"),
    DATAGEN_FIELDS("fieldGenerators"),
    SEQUENCE_START("start"),
    SEQUENCE_END("end"),
    TABLE_KEY_FORMAT("keyDecodingFormat"),
    KEY_READER("keyDeserialization"),
    VALUE_READER("valueDeserialization"),
    KEY_WRITER("keySerialization"),
    VALUE_WRITER("valueSerialization"),
    FORMAT_COLUMNS("rowType"),
    JSON_TIMESTAMPS("timestampFormat"),
    JSON_NEEDS_EVERY_KEY("failOnMissingField"),
    JSON_PLAIN_DECIMALS("encodeDecimalAsPlainNumber"),
    JSON_OMITS_NULLS("ignoreNullFields"),
    AVRO_RECORDS("nestedSchema"),
    AVRO_SCHEMA("schemaString"),
    AVRO_ENCODING("encoding"),
    AVRO_REGISTRY("schemaCoderProvider"),
    AVRO_STREAM("inputStream"),
    AVRO_DECODER("decoder"),
    SOURCE_PROPERTIES("props"),
    SOURCE_TOPICS("subscriber"),
    SOURCE_FORMAT("deserializationSchema"),
    SOURCE_START("startingOffsetsInitializer"),
    SOURCE_END("stoppingOffsetsInitializer"),
    ALL_PARTITIONS_FOUND("noMoreNewPartitionSplits"),
    READER_SPLITS("splitStates"),
    READER_METRICS("kafkaSourceReaderMetrics"),
    READER_FETCHERS("splitFetcherManager"),
    FETCHER_FACTORY("splitReaderFactory"),
    FETCHER_CONSUMER("consumer"),
    SPLIT_STATE("state"),
    BUFFERED_SINK("wrappedSink"),
    SINK_GUARANTEE("deliveryGuarantee"),
    SINK_ID_PREFIX("transactionalIdPrefix"),
    SINK_PROPERTIES("kafkaProducerConfig"),
    SINK_SERIALIZER("recordSerializer"),
    WRITES_UPSERTS("upsertMode"),
    SINK_TOPICS("topics"),
    SINK_KEY_FIELDS("keyFieldGetters"),
    PRODUCER_TRANSACTIONS("transactionManager"),
    KNOWN_FEATURES_EPOCH("latestFinalizedFeaturesEpoch");

    final String field;

    PrivateField(String field) {
        this.field = field;
    }

    public boolean isIn(Object owner) {
        return FieldUtils.getField(owner.getClass(), field, true) != null;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> T of(Object owner) {
        return (T) Failable.call(() -> FieldUtils.readField(owner, field, true));
    }

    public void set(Object owner, @Nullable Object value) {
        Failable.run(() -> FieldUtils.writeField(owner, field, value, true));
    }
}
