package dev.millrace.projections;

import dev.millrace.projections.log.Integrity;
import dev.millrace.projections.store.OrderedStore;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** Feeds one topic's records, as bytes, to a fold that writes one global store. The topic is the store's only changelog. */
final class GlobalFold extends ContextualProcessor<String, byte[], Void, Void> {
    @FunctionalInterface
    interface Fold {
        void apply(String key, byte @Nullable [] record, String place);
    }

    private final String name;
    private final StreamsStore store;
    private final Fold fold;

    private GlobalFold(String name, StreamsStore store, Fold fold) {
        this.name = name;
        this.store = store;
        this.fold = fold;
    }

    static OrderedStore add(Topology topology, String name, String topic, Fold fold) {
        var store = new StreamsStore();
        topology.addGlobalStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
                        .withLoggingDisabled(),
                name + "-source",
                new WallclockTimestampExtractor(),
                new StringDeserializer(),
                new ByteArrayDeserializer(),
                topic,
                name + "-fold",
                () -> new GlobalFold(name, store, fold));
        return store;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
        super.init(context);
        store.attach(context.getStateStore(name));
    }

    @Override
    public void process(Record<String, byte[]> record) {
        if (record.key() != null) {
            var source = context().recordMetadata().orElseThrow();
            fold.apply(
                    record.key(), record.value(), Integrity.place(source.topic(), source.partition(), source.offset()));
        }
    }
}
