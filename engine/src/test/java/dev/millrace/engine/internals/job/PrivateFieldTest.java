package dev.millrace.engine.internals.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.table.planner.loader.PlannerModule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrivateFieldTest {
    /** Each field's type, and the classes under org.apache.flink whose objects it is read from. */
    private static final Map<String, String[]> DECLARATIONS =
            """
            JOB_NAME             String                         runtime.jobgraph.JobGraph
            TASK_CHAIN           OperatorChain                  streaming.runtime.tasks.StreamTask
            TASK_MANAGERS        List                           runtime.minicluster.MiniCluster
            VERTEX_COORDINATORS  List                           runtime.jobgraph.JobVertex
            CHECKPOINTED_COORDINATORS Collection                     runtime.checkpoint.CheckpointCoordinator
            CHECKPOINT_STATISTICS CheckpointStatsTracker         runtime.checkpoint.CheckpointCoordinator
            BACKLOGGED_OPERATORS Set                            runtime.checkpoint.CheckpointCoordinator
            USUAL_INTERVAL       long                           runtime.checkpoint.CheckpointCoordinator
            BACKLOG_INTERVAL     long                           runtime.checkpoint.CheckpointCoordinator
            TASK_CHECKPOINTS     SubtaskCheckpointCoordinator   streaming.runtime.tasks.StreamTask
            SOURCE_THREAD        LegacySourceFunctionThread     streaming.runtime.tasks.SourceStreamTask
            SOURCE_IDLE          boolean                        streaming.api.operators.SourceOperator
            ASSIGNER_STATUS      WatermarkStatus                table.runtime.operators.wmassigners.WatermarkAssignerOperator
            GROUP_METRICS        Map                            runtime.metrics.groups.InternalOperatorMetricGroup
            TIMER_BOOKED_AT      long                           runtime.metrics.TimerGauge
            OPERATOR_SOURCE      Source                         streaming.api.operators.SourceOperatorFactory runtime.source.coordinator.SourceCoordinatorProvider
            OPERATOR_SINK        Sink|SupportsCommitter         streaming.runtime.operators.sink.SinkWriterOperatorFactory streaming.runtime.operators.sink.CommitterOperatorFactory
            SINK_RUNTIME_CONTEXT StreamingRuntimeContext        streaming.runtime.operators.sink.SinkWriterOperator$InitContextImpl streaming.runtime.operators.sink.CommitterInitContextImpl
            GENERATED_OPERATOR   GeneratedClass                 table.runtime.operators.CodeGenOperatorFactory
            GENERATED_CODE       String                         table.runtime.generated.GeneratedClass
            GENERATED_SPLIT_CODE String                         table.runtime.generated.GeneratedClass
            RAW_SERIALIZER       TypeSerializer                 table.data.conversion.RawObjectConverter
            RAW_BYTES            BinarySection                  table.data.binary.BinaryRawValueData
            TYPES_BY_INPUT       Map                            table.types.inference.strategies.MappingTypeStrategy
            ARGUMENT_TYPES       List                           table.types.inference.strategies.SequenceInputTypeStrategy
            ARGUMENT_TYPES_BEFORE_REPEATED List                 table.types.inference.strategies.VaryingSequenceInputTypeStrategy
            ARGUMENT_TYPE        DataType                       table.types.inference.strategies.ExplicitArgumentTypeStrategy
            STATE_TYPE           TypeStrategy                   table.types.inference.DefaultStateTypeStrategy
            UNCAST_CALL          CallContext                    table.types.inference.utils.CastCallContext
            OPERATOR_NAME        String                         table.planner.functions.bridging.BridgingSqlFunction table.planner.functions.bridging.BridgingSqlAggFunction
            INTERNED             MapMakerInternalMap            calcite.shaded.com.google.common.collect.Interners$InternerImpl
            PARSER_FACTORY       ParserFactory                  table.planner.delegation.PlannerBase
            SCANNED_SOURCE       DynamicTableSource             table.planner.plan.nodes.exec.spec.DynamicTableSourceSpec
            VALUES_READER        GeneratedInput                 table.runtime.operators.values.ValuesInputFormat
            DATAGEN_ROWS         DataGenerator                  streaming.api.functions.source.datagen.DataGeneratorSource
            DATAGEN_ROW_LIMIT    Long                           streaming.api.functions.source.datagen.DataGeneratorSource
            DATAGEN_FIELDS       DataGenerator..                connector.datagen.table.types.RowDataGenerator
            SEQUENCE_START       long                           streaming.api.functions.source.datagen.SequenceGenerator
            SEQUENCE_END         long                           streaming.api.functions.source.datagen.SequenceGenerator
            TABLE_KEY_FORMAT     DecodingFormat                 streaming.connectors.kafka.table.KafkaDynamicSource
            KEY_READER           DeserializationSchema          streaming.connectors.kafka.table.DynamicKafkaDeserializationSchema
            VALUE_READER         DeserializationSchema          streaming.connectors.kafka.table.DynamicKafkaDeserializationSchema
            KEY_WRITER           SerializationSchema            streaming.connectors.kafka.table.DynamicKafkaRecordSerializationSchema
            VALUE_WRITER         SerializationSchema            streaming.connectors.kafka.table.DynamicKafkaRecordSerializationSchema
            FORMAT_COLUMNS       RowType                        formats.json.JsonRowDataSerializationSchema formats.avro.AvroRowDataSerializationSchema
            JSON_TIMESTAMPS      TimestampFormat                formats.json.JsonParserRowDataDeserializationSchema formats.json.JsonRowDataSerializationSchema
            JSON_NEEDS_EVERY_KEY boolean                        formats.json.JsonParserRowDataDeserializationSchema
            JSON_PLAIN_DECIMALS  boolean                        formats.json.JsonRowDataSerializationSchema
            JSON_OMITS_NULLS     boolean                        formats.json.JsonRowDataSerializationSchema
            AVRO_RECORDS         (Des|S)erializationSchema      formats.avro.AvroRowDataDeserializationSchema formats.avro.AvroRowDataSerializationSchema
            AVRO_SCHEMA          String                         formats.avro.AvroDeserializationSchema formats.avro.AvroSerializationSchema
            AVRO_ENCODING        AvroEncoding                   formats.avro.AvroDeserializationSchema formats.avro.AvroSerializationSchema
            AVRO_REGISTRY        SchemaCoderProvider            formats.avro.RegistryAvroDeserializationSchema formats.avro.RegistryAvroSerializationSchema
            AVRO_STREAM          MutableByteArrayInputStream    formats.avro.AvroDeserializationSchema
            AVRO_DECODER         Decoder                        formats.avro.AvroDeserializationSchema
            SOURCE_PROPERTIES    Properties                     connector.kafka.source.KafkaSource
            SOURCE_TOPICS        KafkaSubscriber                connector.kafka.source.KafkaSource
            SOURCE_FORMAT        KafkaRecordDeserializationSchema connector.kafka.source.KafkaSource
            SOURCE_START         OffsetsInitializer             connector.kafka.source.KafkaSource
            SOURCE_END           OffsetsInitializer             connector.kafka.source.KafkaSource
            ALL_PARTITIONS_FOUND boolean                        connector.kafka.source.enumerator.KafkaSourceEnumerator
            READER_SPLITS        Map                            connector.kafka.source.reader.KafkaSourceReader connector.file.src.impl.FileSourceReader
            READER_METRICS       KafkaSourceReaderMetrics       connector.kafka.source.reader.KafkaSourceReader
            READER_FETCHERS      SplitFetcherManager            connector.kafka.source.reader.KafkaSourceReader
            FETCHER_FACTORY      Supplier                       connector.kafka.source.reader.fetcher.KafkaSourceFetcherManager
            FETCHER_CONSUMER     KafkaConsumer                  connector.kafka.source.reader.KafkaPartitionSplitReader
            SPLIT_STATE          Object                         connector.base.source.reader.SourceReaderBase$SplitContext
            BUFFERED_SINK        TwoPhaseCommittingStatefulSink streaming.connectors.kafka.table.ReducingUpsertSink
            SINK_GUARANTEE       DeliveryGuarantee              connector.kafka.sink.KafkaSink
            SINK_ID_PREFIX       String                         connector.kafka.sink.KafkaSink
            SINK_PROPERTIES      Properties                     connector.kafka.sink.KafkaSink
            SINK_SERIALIZER      KafkaRecordSerializationSchema connector.kafka.sink.KafkaSink
            WRITES_UPSERTS       boolean                        streaming.connectors.kafka.table.DynamicKafkaRecordSerializationSchema
            SINK_TOPICS          Set                            streaming.connectors.kafka.table.DynamicKafkaRecordSerializationSchema
            SINK_KEY_FIELDS      FieldGetter..                  streaming.connectors.kafka.table.DynamicKafkaRecordSerializationSchema
            PRODUCER_TRANSACTIONS TransactionManager            connector.kafka.sink.internal.FlinkKafkaInternalProducer
            KNOWN_FEATURES_EPOCH long                           kafka.shaded.org.apache.kafka.clients.producer.internals.TransactionManager
            """.lines().map(line -> line.split(" +", 3)).collect(Collectors.toMap(words -> words[0], words -> words));

    @ParameterizedTest
    @EnumSource
    void flinkHasIt(PrivateField wanted) throws ClassNotFoundException {
        assertThat(DECLARATIONS).containsKey(wanted.name());
        String[] declaration = DECLARATIONS.get(wanted.name());

        for (String owner : declaration[2].split(" ", -1)) {
            Class<?> type =
                    PlannerModule.getInstance().getSubmoduleClassLoader().loadClass("org.apache.flink." + owner);
            Field field = FieldUtils.getField(type, wanted.field, true);

            assertThat(field).as("%s.%s", owner, wanted.field).isNotNull();
            assertThat(field.getType().getSimpleName()).matches(declaration[1]);
        }
    }
}
