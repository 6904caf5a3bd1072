package dev.millrace.engine.registry.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.codec.Damage;
import dev.millrace.engine.codec.Shortcut;
import dev.millrace.engine.registry.GeneratedRows;
import dev.millrace.engine.registry.RegistryFormat;
import dev.millrace.engine.registry.TestSubject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;

/** Whatever is read without a tree is read with one too, and with the same result. */
class QuickJsonResolutionTest {
    private static final long SEED = Long.getLong("formats.seed", 1);
    private static final int TABLES = Integer.getInteger("formats.tables", 100);

    @Test
    void generatedAndDamagedRecordsAreReadAlike() throws IOException {
        int sound = 0;
        int damaged = 0;
        for (long seed = SEED; seed < SEED + TABLES; seed++) {
            var random = new Random(seed);
            var generated = new GeneratedRows(random);
            RowType columns = generated.columns();
            String schema = RegistryFormat.JSON.schemaFor(columns, "t");
            var subject = new TestSubject(RegistryFormat.JSON, schema);
            var codec = new JsonCodec(schema, Map.of());
            sound += readAlike(codec, codec, columns, subject.write(generated.values(columns))) ? 1 : 0;
            for (int i = 0; i < 50; i++) {
                byte[] record = Damage.toJson(subject.write(generated.values(columns)), random);
                damaged += readAlike(codec, codec, columns, record) ? 1 : 0;
            }
        }
        assertThat(sound).isGreaterThan(TABLES / 2);
        assertThat(damaged).isGreaterThan(TABLES / 2);
    }

    @Test
    void eachOddValueOfEachVersionIsReadAlike() throws IOException {
        List<JsonCodec> versions = Stream.of(
                        "{}",
                        "{'type':'boolean'}",
                        "{'type':'integer'}",
                        "{'type':'integer','connect.type':'int8','default':3}",
                        "{'type':['number','null']}",
                        "{'type':'number','connect.type':'float32'}",
                        "{'type':'number','title':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}}",
                        "{'type':'integer','title':'org.apache.kafka.connect.data.Timestamp'}",
                        "{'type':'integer','title':'org.apache.kafka.connect.data.Date'}",
                        "{'type':'string'}",
                        "{'type':'string','connect.type':'bytes'}",
                        "{'enum':['x',12]}",
                        "{'type':['string','boolean']}",
                        "{'type':'object','additionalProperties':{'type':'integer'}}")
                .map(property -> new JsonCodec(("{'properties':{'a':" + property + "}}").replace('\'', '"'), Map.of()))
                .toList();
        int taken = 0;
        for (JsonCodec declared : versions) {
            for (JsonCodec written : versions) {
                for (String token : Damage.ODD_TOKENS) {
                    byte[] record = ("{\"a\":" + token + "}").getBytes(UTF_8);
                    taken += readAlike(declared, written, (RowType) declared.shape(), record) ? 1 : 0;
                }
            }
        }
        assertThat(taken).isGreaterThan(500);
    }

    private static boolean readAlike(JsonCodec declared, JsonCodec written, RowType columns, byte[] record)
            throws IOException {
        Object quick = new Shortcut<>(declared.quickReaderOf(written, columns)).take(ByteBuffer.wrap(record));
        if (quick != null) {
            var external = TestSubject.converter(columns);
            assertThat(Optional.ofNullable(new Shortcut<>(declared.fullReaderOf(written, columns))
                                    .take(ByteBuffer.wrap(record)))
                            .map(external::toExternal)
                            .map(Object::toString))
                    .as("%s, %s", columns, new String(record, UTF_8))
                    .contains(external.toExternal(quick).toString());
        }
        return quick != null;
    }
}
