package dev.mullion.connectors.jdbc.postgresql;

import com.google.common.collect.ImmutableSet;
import dev.mullion.connectors.jdbc.driver.Conversion;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.UnfitValue;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.postgresql.core.Oid;
import org.postgresql.util.ByteConverter;

/** Turns the rows of PostgreSQL's binary COPY into batches. A value that needs no conversion makes no object. */
public final class CopyDecoder {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** PostgreSQL counts from the start of 2000. */
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final long EPOCH_DAYS = EPOCH.toLocalDate().toEpochDay();
    private static final long DAY_MICROS = TimeUnit.DAYS.toMicros(1);
    private static final long EPOCH_MICROS = EPOCH_DAYS * DAY_MICROS;

    private static final int NEGATIVE = 0x4000;
    private static final int NOT_A_NUMBER = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;

    /** A NUMERIC is sent in groups of this many digits. */
    private static final int GROUP = 4;

    private static final int[] POWERS = {1, 10, 100, 1000, 10_000};

    /** The types whose binary form is read here, each with the kinds that it is without a conversion. */
    private enum Wire {
        BOOL(Oid.BOOL, Kind.BOOLEAN),
        INT2(Oid.INT2, Kind.INTEGER, Kind.BIGINT),
        INT4(Oid.INT4, Kind.INTEGER, Kind.BIGINT),
        INT8(Oid.INT8, Kind.BIGINT),
        NUMERIC(Oid.NUMERIC, Kind.DECIMAL),
        FLOAT4(Oid.FLOAT4, Kind.REAL, Kind.DOUBLE),
        FLOAT8(Oid.FLOAT8, Kind.DOUBLE),
        TEXT(Oid.TEXT, Kind.TEXT),
        VARCHAR(Oid.VARCHAR, Kind.TEXT),
        BYTEA(Oid.BYTEA, Kind.BINARY),
        DATE(Oid.DATE, Kind.DATE),
        TIME(Oid.TIME, Kind.TIME),
        TIMESTAMP(Oid.TIMESTAMP, Kind.TIMESTAMP),
        TIMESTAMPTZ(Oid.TIMESTAMPTZ, Kind.INSTANT);

        private final int oid;
        private final ImmutableSet<Kind> kinds;

        Wire(int oid, Kind... kinds) {
            this.oid = oid;
            this.kinds = ImmutableSet.copyOf(kinds);
        }
    }

    private final List<ResultOutput> outputs;
    private final Wire[] wires;
    private final int[] precisions;
    private final int[] scales;

    private CopyDecoder(List<ResultOutput> outputs, Wire[] wires) {
        this.outputs = outputs;
        this.wires = wires;
        precisions =
                outputs.stream().mapToInt(each -> each.type().getPrecision()).toArray();
        scales = outputs.stream().mapToInt(each -> Types.scale(each.type())).toArray();
    }

    /** A decoder for columns that the server gives as these types; absent if one is not of its planned kind. */
    public static Optional<CopyDecoder> of(List<ResultOutput> outputs, List<Integer> oids) {
        Wire[] wires = new Wire[outputs.size()];
        for (int column = 0; column < wires.length; column++) {
            int oid = oids.get(column);
            Kind kind = Kind.of(outputs.get(column).type());
            Optional<Wire> wire = Arrays.stream(Wire.values())
                    .filter(each -> each.oid == oid && each.kinds.contains(kind.isRich() ? Kind.TEXT : kind))
                    .findFirst();
            if (wire.isEmpty()) {
                return Optional.empty();
            }
            wires[column] = wire.get();
        }
        return Optional.of(new CopyDecoder(outputs, wires));
    }

    /** Adds the row that starts at an offset of a message. False if that is the mark after the last row instead. */
    public boolean add(byte[] message, int start, Batch batch) {
        if ((short) SHORT.get(message, start) < 0) {
            return false;
        }
        batch.addRow();
        int at = start + Short.BYTES;
        for (int column = 0; column < wires.length; column++) {
            int length = (int) INT.get(message, at);
            at += Integer.BYTES;
            if (length >= 0) {
                try {
                    value(message, at, length, batch, column);
                } catch (UnfitValue unfit) {
                    outputs.get(column).reject(unfit);
                }
                at += length;
            }
        }
        return true;
    }

    private void value(byte[] bytes, int at, int length, Batch batch, int column) {
        switch (wires[column]) {
            case BOOL -> batch.setLong(column, bytes[at]);
            case INT2 -> batch.setLong(column, (short) SHORT.get(bytes, at));
            case INT4 -> batch.setLong(column, (int) INT.get(bytes, at));
            case INT8 -> batch.setLong(column, (long) LONG.get(bytes, at));
            case NUMERIC -> numeric(bytes, at, length, batch, column);
            case FLOAT4 -> batch.setDouble(column, Float.intBitsToFloat((int) INT.get(bytes, at)));
            case FLOAT8 -> batch.setDouble(column, Double.longBitsToDouble((long) LONG.get(bytes, at)));
            case TEXT, VARCHAR -> batch.setUtf8(column, bytes, at, length);
            case BYTEA -> batch.set(column, Arrays.copyOfRange(bytes, at, at + length));
            case DATE -> batch.setLong(column, date((int) INT.get(bytes, at)));
            case TIME -> batch.setLong(column, time((long) LONG.get(bytes, at)));
            case TIMESTAMP, TIMESTAMPTZ -> timestamp((long) LONG.get(bytes, at), batch, column);
        }
    }

    private static long date(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            return Integer.signum(days) * TimeCounts.INFINITY;
        }
        return days + EPOCH_DAYS;
    }

    private static long time(long micros) {
        if (micros >= DAY_MICROS) {
            throw new UnfitValue("24:00:00");
        }
        return micros;
    }

    private void timestamp(long micros, Batch batch, int column) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            batch.setLong(column, Long.signum(micros) * TimeCounts.INFINITY);
        } else if (micros < TimeCounts.INFINITY - EPOCH_MICROS) {
            batch.setLong(column, micros + EPOCH_MICROS);
        } else {
            // PostgreSQL's last thirty years have no count from 1970.
            throw new UnfitValue(EPOCH.plus(micros, ChronoUnit.MICROS));
        }
    }

    /** The form is the number of groups, the power of 10,000 of the first, the sign, the scale, and the groups. */
    private void numeric(byte[] bytes, int at, int length, Batch batch, int column) {
        int groups = Short.toUnsignedInt((short) SHORT.get(bytes, at));
        int weight = (short) SHORT.get(bytes, at + 2);
        int sign = Short.toUnsignedInt((short) SHORT.get(bytes, at + 4));
        int decimals = (short) SHORT.get(bytes, at + 6);
        if (sign >= NOT_A_NUMBER) {
            throw new UnfitValue(sign == INFINITY ? "Infinity" : sign == NEGATIVE_INFINITY ? "-Infinity" : "NaN");
        }
        int first = groups == 0 ? 0 : (short) SHORT.get(bytes, at + 8);
        // The digits of the unscaled value, with the zeros that lead its first group.
        int digits = groups == 0 ? 0 : GROUP * (weight + 1) + scales[column];
        int zeros = first >= 1000 ? 0 : first >= 100 ? 1 : first >= 10 ? 2 : 3;
        if (decimals > scales[column] || digits - zeros > precisions[column]) {
            Conversion conversion = new Conversion(
                    outputs.get(column).type(), outputs.get(column).rounding());
            batch.set(column, conversion.apply(ByteConverter.numeric(bytes, at, length)));
            return;
        }
        long high = 0;
        long low = 0;
        for (int group = 0; digits > 0; group++, digits -= GROUP) {
            int value = group < groups ? (short) SHORT.get(bytes, at + 8 + group * Short.BYTES) : 0;
            long factor = POWERS[GROUP];
            if (digits < GROUP) {
                factor = POWERS[digits];
                value /= POWERS[GROUP - digits];
            }
            high = high * factor + Math.multiplyHigh(low, factor) + (low < 0 ? factor : 0);
            low = low * factor + value;
            if (Long.compareUnsigned(low, value) < 0) {
                high++;
            }
        }
        if (sign == NEGATIVE) {
            batch.setDecimal(column, low == 0 ? -high : ~high, -low);
        } else {
            batch.setDecimal(column, high, low);
        }
    }
}
