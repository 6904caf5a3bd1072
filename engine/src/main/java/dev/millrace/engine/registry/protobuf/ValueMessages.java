package dev.millrace.engine.registry.protobuf;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.WireFormat;
import dev.millrace.engine.codec.PresentWriter;
import dev.millrace.engine.codec.ValueReader;
import dev.millrace.engine.registry.form.ExactValues;
import dev.millrace.engine.registry.form.FieldException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;

/** The messages that stand for one SQL value: a timestamp, a date, a time and a decimal. */
@SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
final class ValueMessages {
    private static final long FIRST_SECOND = LocalDate.of(1, 1, 1).toEpochSecond(LocalTime.MIN, ZoneOffset.UTC);
    private static final long LAST_SECOND = LocalDate.of(9999, 12, 31).toEpochSecond(LocalTime.MAX, ZoneOffset.UTC);
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private ValueMessages() {}

    static ValueReader<Occurrences> reader(Descriptor message, LogicalType type) {
        var fields = new MessageFields(message.getFields());
        return in -> {
            fields.scan(in);
            try {
                return valueIn(fields, type);
            } catch (DateTimeException e) {
                throw new FieldException("is no valid " + ExactValues.nameOf(type));
            }
        };
    }

    static PresentWriter<CodedOutputStream> writer(LogicalType type) {
        switch (type.getTypeRoot()) {
            case DECIMAL:
                return (value, out) -> {
                    out.writeByteArray(1, ExactValues.unscaled(value));
                    BigDecimal decimal = ((DecimalData) value).toBigDecimal();
                    write(out, 0, decimal.precision(), decimal.scale());
                };
            case DATE:
                return (value, out) -> {
                    checkYear((Integer) value * SECONDS_PER_DAY);
                    LocalDate date = LocalDate.ofEpochDay((Integer) value);
                    write(out, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
                };
            case TIME_WITHOUT_TIME_ZONE:
                return (value, out) -> {
                    LocalTime time = LocalTime.ofNanoOfDay(
                            (Integer) ExactValues.integer((Integer) value, type) * NANOS_PER_MILLI);
                    write(out, time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
                };
            default:
                return (value, out) -> {
                    Instant time = ((TimestampData) value).toInstant();
                    checkYear(time.getEpochSecond());
                    write(out, time.getEpochSecond(), time.getNano());
                };
        }
    }

    private static Object valueIn(MessageFields fields, LogicalType type) {
        switch (type.getTypeRoot()) {
            case DECIMAL:
                return ExactValues.decimal(fields.field(1).bytes(), int32(fields, 3), type);
            case DATE:
                if (int32(fields, 1) == 0) {
                    throw new FieldException("is a date without a year, which DATE cannot hold");
                }
                return ExactValues.integer(
                        LocalDate.of(int32(fields, 1), int32(fields, 2), int32(fields, 3))
                                .toEpochDay(),
                        type);
            case TIME_WITHOUT_TIME_ZONE:
                return ExactValues.time(
                        LocalTime.of(int32(fields, 1), int32(fields, 2), int32(fields, 3), int32(fields, 4))
                                .toNanoOfDay(),
                        type);
            default:
                return ExactValues.timestamp(fields.field(1).bits(WireFormat.WIRETYPE_VARINT), int32(fields, 2), type);
        }
    }

    private static int int32(MessageFields fields, int number) {
        return (int) fields.field(number).bits(WireFormat.WIRETYPE_VARINT);
    }

    /** As the fields 1, 2 and so on. */
    private static void write(CodedOutputStream out, long... numbers) throws IOException {
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] != 0) {
                out.writeInt64(i + 1, numbers[i]);
            }
        }
    }

    private static void checkYear(long epochSecond) {
        if (epochSecond < FIRST_SECOND || epochSecond > LAST_SECOND) {
            throw FieldException.tooLargeFor("Protobuf's years, 1 to 9999");
        }
    }
}
