package dev.millrace.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds each public schema against its released versions, which are the files {@code <type>-<id>.avsc} in
 * src/test/released. {@code -Dschemas.release} writes those of the current ids.
 */
class ReleasedSchemasTest {
    private static final Path RELEASED = Path.of("src/test/released");
    private static final String FIX = "Give the schema a new id. If this id has not been released, run"
            + " ./mvnw test -pl schemas -Dschemas.release and commit the files.";

    static Stream<Wire<?>> publicSchemas() {
        return Stream.of(Wire.COMMAND, Wire.REPLY, Wire.CATALOG_EVENT, Wire.STATEMENT_EVENT);
    }

    @BeforeAll
    static void release() throws IOException {
        if (Boolean.getBoolean("schemas.release")) {
            for (Wire<?> wire : publicSchemas().toList()) {
                Files.writeString(
                        fileOf(wire),
                        SchemaFormatter.format("json/pretty", wire.schema())
                                        .replaceAll(",\\s*\"avro.java.string\" : \"String\"", "")
                                        .replaceAll("\\{\\s*\"type\" : \"string\"\\s*}", "\"string\"")
                                + "\n");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("publicSchemas")
    void itReadsAllThatItsReleasedVersionsWrote(Wire<?> wire) throws IOException {
        try (var files = Files.newDirectoryStream(RELEASED, wire.type().getSimpleName() + "-*.avsc")) {
            for (Path file : files) {
                assertThat(SchemaCompatibility.checkReaderWriterCompatibility(wire.schema(), parse(file))
                                .getResult()
                                .getIncompatibilities())
                        .as("%s. %s", file, FIX)
                        .isEmpty();
            }
        }
    }

    /** Avro's rules allow a new field with a default, but only to a reader that can tell the two schemas apart. */
    @ParameterizedTest
    @MethodSource("publicSchemas")
    void anIdKeepsTheLayoutThatItWasReleasedWith(Wire<?> wire) throws IOException {
        assertThat(layout(wire.schema())).as(FIX).containsAll(layout(parse(fileOf(wire))));
    }

    /** What gives each byte its meaning. A branch or symbol that is added at the end changes none of it. */
    private static List<String> layout(Schema schema) {
        List<String> facts = new ArrayList<>();
        describe(schema.getName(), schema, facts);
        return facts;
    }

    private static void describe(String path, Schema schema, List<String> facts) {
        facts.add(path + " is " + schema.getFullName().replaceAll("^union.*", "union"));
        switch (schema.getType()) {
            case RECORD -> {
                facts.add(path + " has "
                        + schema.getFields().stream().map(Schema.Field::name).toList());
                schema.getFields().forEach(field -> describe(path + "." + field.name(), field.schema(), facts));
            }
            case UNION ->
                schema.getTypes()
                        .forEach(branch ->
                                describe(path + "|" + schema.getIndexNamed(branch.getFullName()), branch, facts));
            case ENUM ->
                schema.getEnumSymbols()
                        .forEach(symbol -> facts.add(path + " " + symbol + " is " + schema.getEnumOrdinal(symbol)));
            case ARRAY -> describe(path + "[]", schema.getElementType(), facts);
            case MAP -> describe(path + "{}", schema.getValueType(), facts);
            default -> {}
        }
    }

    private static Path fileOf(Wire<?> wire) {
        return RELEASED.resolve(wire.type().getSimpleName() + "-" + wire.schemaId() + ".avsc");
    }

    private static Schema parse(Path file) throws IOException {
        return new Schema.Parser().parse(file.toFile());
    }
}
