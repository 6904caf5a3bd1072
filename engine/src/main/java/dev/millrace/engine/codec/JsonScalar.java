package dev.millrace.engine.codec;

import java.util.Base64;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads and writes a value that has no parts, in the JSON that is natural for its SQL type. */
@SuppressWarnings({"PatternMatchingInstanceof", "StatementSwitchToExpressionSwitch"}) // Java 11 has neither.
public final class JsonScalar implements ValueReader<JsonInput>, PresentWriter<JsonOutput> {
    private final LogicalTypeRoot root;
    private final int precision;
    private final int scale;
    private final JsonTimes times;
    private final boolean takesQuotes;

    /** {@code takesQuotedNumbers} has "12" read as 12. */
    public JsonScalar(LogicalType type, JsonTimes times, boolean takesQuotedNumbers) {
        this.root = type.getTypeRoot();
        this.precision = type instanceof DecimalType ? ((DecimalType) type).getPrecision() : 0;
        this.scale = type instanceof DecimalType ? ((DecimalType) type).getScale() : 0;
        this.times = times;
        this.takesQuotes = takesQuotedNumbers;
    }

    @Override
    public @Nullable Object read(JsonInput in) {
        if (in.takeNull()) {
            return null;
        }
        switch (root) {
            case CHAR:
            case VARCHAR:
                return in.text();
            case BOOLEAN:
                return in.bool();
            case TINYINT:
                return (byte) number(in).toInteger(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SMALLINT:
                return (short) number(in).toInteger(Short.MIN_VALUE, Short.MAX_VALUE);
            case INTEGER:
                return (int) number(in).toInteger(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case BIGINT:
                return number(in).toInteger(Long.MIN_VALUE, Long.MAX_VALUE);
            case FLOAT:
                return number(in).toFloat();
            case DOUBLE:
                return number(in).toDouble();
            case DECIMAL:
                return number(in).toDecimal(precision, scale);
            case BINARY:
            case VARBINARY:
                return bytes(in.text().toBytes());
            case DATE:
                return JsonTimes.readDate(in);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return times.readTimestamp(root == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE, in);
            default:
                throw new UnusualRecord();
        }
    }

    @Override
    public void write(Object value, JsonOutput out) {
        switch (root) {
            case CHAR:
            case VARCHAR:
                out.putText((StringData) value);
                break;
            case TINYINT:
            case SMALLINT:
            case INTEGER:
            case BIGINT:
                out.putInteger(((Number) value).longValue());
                break;
            case FLOAT:
            case DOUBLE:
                UnusualRecord.unless(Double.isFinite(((Number) value).doubleValue()));
                out.putAscii(value.toString());
                break;
            case BOOLEAN:
                out.putAscii(value.toString());
                break;
            case DECIMAL:
                out.putShortest((DecimalData) value);
                break;
            case BINARY:
            case VARBINARY:
                out.putText(StringData.fromBytes(Base64.getEncoder().encode((byte[]) value)));
                break;
            case DATE:
                JsonTimes.writeDate((Integer) value, out);
                break;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                times.writeTimestamp(
                        (TimestampData) value, root == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE, out);
                break;
            default:
                throw new UnusualRecord();
        }
    }

    private JsonNumber number(JsonInput in) {
        boolean quoted = takesQuotes && in.take('"');
        JsonNumber number = in.number();
        if (quoted) {
            in.expect('"');
        }
        return number;
    }

    /** Jackson insists on the padding. */
    private static byte[] bytes(byte[] base64) {
        UnusualRecord.unless(base64.length % 4 == 0);
        return Base64.getDecoder().decode(base64);
    }
}
