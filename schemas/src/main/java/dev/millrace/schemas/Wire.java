package dev.millrace.schemas;

import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.Command;
import dev.millrace.schemas.command.Reply;
import dev.millrace.schemas.event.CatalogEvent;
import dev.millrace.schemas.event.StatementEvent;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * One topic's record values in Confluent's framing: a zero byte, a four-byte schema id, Avro binary. The ids are fixed
 * here, so the log can be read with no registry.
 */
public record Wire<T extends SpecificRecord>(int schemaId, Class<T> type) {
    public static final Wire<Command> COMMAND = new Wire<>(1, Command.class);
    public static final Wire<Reply> REPLY = new Wire<>(2, Reply.class);
    public static final Wire<CatalogEvent> CATALOG_EVENT = new Wire<>(3, CatalogEvent.class);
    public static final Wire<StatementEvent> STATEMENT_EVENT = new Wire<>(4, StatementEvent.class);
    public static final Wire<AdmittedCommand> ADMITTED = new Wire<>(5, AdmittedCommand.class);

    /** No record of the log is larger. */
    public static final int MAX_RECORD_BYTES = 4 << 20;

    public static final int HEADER_BYTES = 5;

    public Schema schema() {
        Binary.trustGeneratedRecords();
        return SpecificData.getForClass(type).getSchema(type);
    }

    public byte[] encode(T value) {
        var bytes = new ByteArrayOutputStream(256);
        bytes.writeBytes(
                ByteBuffer.allocate(HEADER_BYTES).put((byte) 0).putInt(schemaId).array());
        Binary.encode(value, bytes);
        return bytes.toByteArray();
    }

    /** Throws {@link MalformedRecordException} if the value is anything but one record of this type. */
    public T decode(byte @Nullable [] value) {
        if (value == null) {
            throw new MalformedRecordException("its value is null", null);
        }
        if (value.length < HEADER_BYTES || value[0] != 0) {
            throw new MalformedRecordException("it does not start with a zero byte and a four-byte schema id", null);
        }
        int foundId = ByteBuffer.wrap(value).getInt(1);
        if (foundId != schemaId) {
            throw new MalformedRecordException(
                    "its schema id is %d, and that of %s is %d".formatted(foundId, type.getSimpleName(), schemaId),
                    null);
        }
        return Binary.decode(type, value, HEADER_BYTES);
    }
}
