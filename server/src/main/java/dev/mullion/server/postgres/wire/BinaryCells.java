package dev.mullion.server.postgres.wire;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.engine.value.routine.PostgreSqlText;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;

/** Values in PostgreSQL's binary format, both ways. */
final class BinaryCells {
    /** PostgreSQL counts from the start of 2000. */
    private static final long EPOCH_DAYS = 10_957;

    private static final long EPOCH_MICROS = EPOCH_DAYS * Moments.DAY;
    private static final int JSONB_VERSION = 1;
    private static final int IPV4 = 2;
    private static final int IPV6 = 3;

    /** A numeric is in digits of four decimal ones. */
    private static final int GROUP = 4;

    private static final int NEGATIVE = 0x4000;

    private BinaryCells() {}

    static CellWriter of(RelDataType type) {
        if (PostgreSqlType.isArray(type)) {
            return new BinaryArrays(Types.element(type), of(Types.element(type)));
        }
        return switch (PostgreSqlType.of(type)) {
            case BOOL -> (batch, row, column, out) -> out.put((int) batch.getLong(row, column));
            case INT2, INT4, OID, REGCLASS, REGPROC, REGTYPE ->
                (batch, row, column, out) -> out.int32((int) batch.getLong(row, column));
            case INT8, TIME, FLOAT8 -> (batch, row, column, out) -> out.int64(batch.getLong(row, column));
            case FLOAT4 ->
                (batch, row, column, out) -> out.int32(Float.floatToIntBits((float) batch.getDouble(row, column)));
            case NUMERIC ->
                boxed(BigDecimal.class, (number, out) -> writeNumeric(PostgreSqlText.shown(number, type), out));
            case TEXT, NAME, BPCHAR, VARCHAR, JSON -> (batch, row, column, out) -> out.utf8(batch, row, column);
            case CHAR -> boxed(String.class, (code, out) -> out.put(code.isEmpty() ? 0 : code.charAt(0)));
            case INT2VECTOR ->
                boxed(String.class, (text, out) -> {
                    List<String> numbers = Splitter.on(' ').omitEmptyStrings().splitToList(text);
                    out.int32(1)
                            .int32(0)
                            .int32(PostgreSqlType.INT2.oid())
                            .int32(numbers.size())
                            .int32(0);
                    numbers.forEach(number -> out.int32(Short.BYTES).int16(Integer.parseInt(number)));
                });
            case JSONB -> (batch, row, column, out) -> out.put(JSONB_VERSION).utf8(batch, row, column);
            case BYTEA -> boxed(byte[].class, (bytes, out) -> out.put(bytes));
            case DATE ->
                (batch, row, column, out) ->
                        out.int32(Math.toIntExact(rebased(batch.getLong(row, column), EPOCH_DAYS, Integer.MAX_VALUE)));
            case TIMESTAMP, TIMESTAMPTZ ->
                (batch, row, column, out) ->
                        out.int64(rebased(batch.getLong(row, column), EPOCH_MICROS, Long.MAX_VALUE));
            case INTERVAL ->
                (batch, row, column, out) -> {
                    CalendarInterval interval = PostgreSqlText.interval(Objects.requireNonNull(batch.get(row, column)));
                    out.int64(interval.micros()).int32(interval.days()).int32(interval.months());
                };
            case UUID ->
                boxed(String.class, (text, out) -> out.put(HexFormat.of().parseHex(text.replace("-", ""))));
            case INET, CIDR -> boxed(String.class, BinaryCells::writeAddress);
        };
    }

    /**
     * A value of its type's Java class. The caller sees whether bytes are left.
     *
     * @throws BufferUnderflowException if there are too few
     * @throws IllegalArgumentException if they are no value
     */
    static Object read(PostgreSqlType type, ByteBuffer in) {
        return switch (type) {
            case BOOL -> in.get() != 0;
            case INT2 -> (int) in.getShort();
            case INT4, OID, REGCLASS, REGPROC, REGTYPE -> in.getInt();
            case INT8 -> in.getLong();
            case FLOAT4 -> in.getFloat();
            case FLOAT8 -> in.getDouble();
            case NUMERIC -> readNumeric(in);
            case TEXT, NAME, BPCHAR, VARCHAR, CHAR, JSON -> Message.utf8(in);
            case JSONB -> {
                Preconditions.checkArgument(in.get() == JSONB_VERSION);
                yield Message.utf8(in);
            }
            case BYTEA -> rest(in);
            case INT2VECTOR -> throw ErrorCode.UNSUPPORTED.error("a vector can be sent only as text");
            case DATE -> TimeCounts.date(count(in.getInt(), EPOCH_DAYS, Integer.MAX_VALUE));
            case TIME -> {
                long micros = in.getLong();
                Preconditions.checkArgument(micros >= 0 && micros < Moments.DAY);
                yield TimeCounts.time(micros);
            }
            case TIMESTAMP -> TimeCounts.timestamp(count(in.getLong(), EPOCH_MICROS, Long.MAX_VALUE));
            case TIMESTAMPTZ -> TimeCounts.instant(count(in.getLong(), EPOCH_MICROS, Long.MAX_VALUE));
            case INTERVAL -> {
                long micros = in.getLong();
                int days = in.getInt();
                yield new CalendarInterval(in.getInt(), days, micros).text();
            }
            case UUID -> new UUID(in.getLong(), in.getLong()).toString();
            case INET, CIDR -> readAddress(in);
        };
    }

    private static <T> CellWriter boxed(Class<T> type, BiConsumer<T, Output> writer) {
        return (batch, row, column, out) -> writer.accept(type.cast(batch.get(row, column)), out);
    }

    /** From our count to PostgreSQL's, whose infinities are the extremes of its width. */
    private static long rebased(long count, long epoch, long greatest) {
        if (Math.abs(count) == TimeCounts.INFINITY) {
            return count > 0 ? greatest : -greatest - 1;
        }
        return Math.subtractExact(count, epoch);
    }

    private static long count(long sent, long epoch, long greatest) {
        if (sent == greatest || sent == -greatest - 1) {
            return sent > 0 ? TimeCounts.INFINITY : -TimeCounts.INFINITY;
        }
        Preconditions.checkArgument(sent < Long.MAX_VALUE - epoch);
        return sent + epoch;
    }

    private static void writeNumeric(BigDecimal number, Output out) {
        int fractionGroups = (number.scale() + GROUP - 1) / GROUP;
        String digits = number.signum() == 0
                ? ""
                : number.abs().movePointRight(fractionGroups * GROUP).toPlainString();
        int groups = (digits.length() + GROUP - 1) / GROUP;
        String padded = Strings.padStart(digits, groups * GROUP, '0');
        int used = groups;
        while (used > 0 && padded.startsWith("0000", (used - 1) * GROUP)) {
            used--;
        }
        out.int16(used)
                .int16(used == 0 ? 0 : groups - fractionGroups - 1)
                .int16(number.signum() < 0 ? NEGATIVE : 0)
                .int16(number.scale());
        for (int group = 0; group < used; group++) {
            out.int16(Integer.parseInt(padded, group * GROUP, (group + 1) * GROUP, 10));
        }
    }

    private static BigDecimal readNumeric(ByteBuffer in) {
        int groups = in.getShort();
        int weight = in.getShort();
        int sign = in.getShort();
        int scale = in.getShort();
        if (sign != 0 && sign != NEGATIVE) {
            throw ErrorCode.INVALID_VALUE.error("a DECIMAL cannot be NaN or infinite");
        }
        if (IntStream.of(groups * GROUP, weight * GROUP, scale)
                .anyMatch(size -> Math.abs(size) > Decimals.MOST_GIVEN_DIGITS)) {
            throw ErrorCode.OVERFLOW.error("it has too many digits for a DECIMAL");
        }
        BigDecimal number = BigDecimal.ZERO;
        for (int group = 0; group < groups; group++) {
            number = number.add(BigDecimal.valueOf(in.getShort(), (group - weight) * GROUP));
        }
        return (sign == 0 ? number : number.negate()).setScale(Math.max(scale, Decimals.decimals(number)));
    }

    private static void writeAddress(String text, Output out) {
        List<String> parts = Splitter.on('/').splitToList(text);
        byte[] address = InetAddresses.forString(parts.get(0)).getAddress();
        if (address.length == Integer.BYTES && text.contains(":")) {
            // Java takes an IPv4 address inside an IPv6 one for that address.
            address = ByteBuffer.allocate(4 * Integer.BYTES)
                    .putLong(0)
                    .putInt(0xFFFF)
                    .put(address)
                    .array();
        }
        out.put(address.length == Integer.BYTES ? IPV4 : IPV6)
                .put(parts.size() == 1 ? address.length * Byte.SIZE : Integer.parseInt(parts.get(1)))
                .put(0)
                .put(address.length)
                .put(address);
    }

    private static Object readAddress(ByteBuffer in) {
        int header = in.getInt();
        byte[] address = rest(in);
        String text = address.length == Integer.BYTES
                ? InetAddresses.fromInteger(Ints.fromByteArray(address)).getHostAddress()
                : String.join(":", Splitter.fixedLength(4).split(HexFormat.of().formatHex(address)));
        return TextValues.parse(text + "/" + (header >> 16 & 0xFF), Types.INET, ZoneOffset.UTC);
    }

    private static byte[] rest(ByteBuffer in) {
        byte[] bytes = new byte[in.remaining()];
        in.get(bytes);
        return bytes;
    }
}
