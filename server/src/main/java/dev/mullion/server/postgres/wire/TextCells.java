package dev.mullion.server.postgres.wire;

import com.google.common.math.LongMath;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.engine.value.routine.PostgreSqlText;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;

/** Values as {@link PostgreSqlText} spells them. The common types are written straight from the batch, with no objects. */
final class TextCells {

    private static final int FRACTION_DIGITS = 6;

    private TextCells() {}

    static CellWriter of(RelDataType type, ZoneId zone) {
        CellWriter general = (batch, row, column, out) -> {
            int start = out.size();
            out.text(PostgreSqlText.of(Objects.requireNonNull(batch.get(row, column)), type, zone))
                    .requireNoZero(start, column);
        };
        if (Types.isDuration(type) || PostgreSqlType.isArray(type)) {
            return general;
        }
        return switch (Carrier.of(type)) {
            case BOOLEAN -> (batch, row, column, out) -> out.put(batch.getLong(row, column) == 0 ? 'f' : 't');
            case INTEGER, BIGINT -> (batch, row, column, out) -> scaled(batch.getLong(row, column), 0, out);
            case DECIMAL -> decimals(type, general);
            case REAL ->
                (batch, row, column, out) -> out.text(PostgreSqlText.floating((float) batch.getDouble(row, column)));
            case DOUBLE -> (batch, row, column, out) -> out.text(PostgreSqlText.floating(batch.getDouble(row, column)));
            case TEXT -> (batch, row, column, out) -> out.utf8(batch, row, column);
            case BINARY -> general;
            case TIME -> (batch, row, column, out) -> clock(batch.getLong(row, column), out);
            case DATE -> finite((days, out) -> era(date(days, out), out));
            case TIMESTAMP -> finite((micros, out) -> era(timestamp(micros, out), out));
            case INSTANT -> instants(zone.getRules());
        };
    }

    private interface CountWriter {
        void write(long count, Output out);
    }

    private static CellWriter finite(CountWriter writer) {
        return (batch, row, column, out) -> {
            long count = batch.getLong(row, column);
            if (Math.abs(count) == TimeCounts.INFINITY) {
                out.text(count > 0 ? "infinity" : "-infinity");
            } else {
                writer.write(count, out);
            }
        };
    }

    private static CellWriter decimals(RelDataType type, CellWriter general) {
        boolean trims = type.equals(Types.of(Kind.DECIMAL));
        int declared = type.getScale();
        return (batch, row, column, out) -> {
            long unscaled = batch.getLong(row, column);
            if (batch.getHighWord(row, column) != unscaled >> 63 || declared > Batch.WORD_DIGITS) {
                general.write(batch, row, column, out);
                return;
            }
            int scale = declared;
            for (; trims && scale > 0 && unscaled % 10 == 0; scale--) {
                unscaled /= 10;
            }
            scaled(unscaled, scale, out);
        };
    }

    private static void scaled(long unscaled, int scale, Output out) {
        if (unscaled == Long.MIN_VALUE) {
            out.text(BigDecimal.valueOf(unscaled, scale).toPlainString());
            return;
        }
        if (unscaled < 0) {
            out.put('-');
        }
        if (scale == 0) {
            out.digits(Math.abs(unscaled), 1);
        } else {
            long unit = LongMath.pow(10, scale);
            out.digits(Math.abs(unscaled) / unit, 1).put('.').digits(Math.abs(unscaled) % unit, scale);
        }
    }

    private static CellWriter instants(ZoneRules rules) {
        return finite((micros, out) -> {
            int offset = rules.getOffset(TimeCounts.instant(micros)).getTotalSeconds();
            int year = timestamp(micros + offset * Moments.SECOND, out);
            int seconds = Math.abs(offset);
            out.put(offset < 0 ? '-' : '+').digits(seconds / 3600, 2);
            if (seconds % 3600 != 0) {
                out.put(':').digits(seconds / 60 % 60, 2);
            }
            if (seconds % 60 != 0) {
                out.put(':').digits(seconds % 60, 2);
            }
            era(year, out);
        });
    }

    /** Gives the year, whose era comes last of all. */
    private static int timestamp(long micros, Output out) {
        int year = date(Math.floorDiv(micros, Moments.DAY), out);
        clock(Math.floorMod(micros, Moments.DAY), out.put(' '));
        return year;
    }

    private static int date(long days, Output out) {
        LocalDate date = LocalDate.ofEpochDay(days);
        int year = date.getYear();
        out.digits(year > 0 ? year : 1 - year, 4)
                .put('-')
                .digits(date.getMonthValue(), 2)
                .put('-')
                .digits(date.getDayOfMonth(), 2);
        return year;
    }

    private static void era(int year, Output out) {
        if (year <= 0) {
            out.text(" BC");
        }
    }

    private static void clock(long micros, Output out) {
        out.digits(micros / Moments.HOUR, 2)
                .put(':')
                .digits(micros / Moments.MINUTE % 60, 2)
                .put(':')
                .digits(micros / Moments.SECOND % 60, 2);
        long fraction = micros % Moments.SECOND;
        if (fraction != 0) {
            int width = FRACTION_DIGITS;
            for (; fraction % 10 == 0; fraction /= 10) {
                width--;
            }
            out.put('.').digits(fraction, width);
        }
    }
}
