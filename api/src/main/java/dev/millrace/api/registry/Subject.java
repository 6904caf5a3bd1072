package dev.millrace.api.registry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.api.http.Json;
import dev.millrace.schemas.Wire;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** The schema of one topic's values. */
record Subject(String topic, int id, Schema schema) {
    static final int VERSION = 1;
    static final String TYPE = "AVRO";

    static Subject of(String topic, Wire<?> wire) {
        return new Subject(topic, wire.schemaId(), wire.schema());
    }

    String name() {
        return topic + "-value";
    }

    /** Its name under any of the three stock naming strategies. */
    boolean answersTo(String name) {
        return List.of(name(), schema.getFullName(), topic + "-" + schema.getFullName())
                .contains(name);
    }

    /** Clients reorder attributes and drop docs, defaults and Java's properties. None of that changes a record's bytes. */
    boolean isWrittenAs(Schema other) {
        return SchemaNormalization.toParsingForm(schema).equals(SchemaNormalization.toParsingForm(other));
    }

    void requireVersion(String version) {
        if (!List.of("latest", "-1", String.valueOf(VERSION)).contains(version)) {
            throw new RegistryError(
                    version.matches("[1-9][0-9]*") ? RegistryError.VERSION_NOT_FOUND : RegistryError.INVALID_VERSION,
                    "Subject '%s' has no version '%s'. Ask for %d or latest.".formatted(name(), version, VERSION));
        }
    }

    String text() {
        return schema.toString();
    }

    ObjectNode json() {
        return Json.object()
                .put("subject", name())
                .put("version", VERSION)
                .put("id", id)
                .put("schemaType", TYPE)
                .put("schema", text());
    }
}
