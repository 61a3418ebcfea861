package dev.mullion.server.avatica;

import static java.time.ZoneOffset.UTC;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Timestamps;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.function.UnaryOperator;

/** How the values of a result travel. One that cannot arrive right is an error. */
enum Serialization {
    PROTOBUF,
    JSON,
    /** Every value as its text. */
    TEXT;

    /** The driver prints only the last four digits of a year. */
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    boolean sendsAsText(ResultColumn column) {
        return (this == TEXT && !DriverStatement.isUpdateCount(column))
                || column.asText()
                || Types.isDuration(column.type());
    }

    /** Turns the column's values, never null, into what Avatica's driver expects for its {@link JdbcType}. */
    UnaryOperator<Object> encoder(ResultColumn column, ZoneId zone) {
        if (sendsAsText(column)) {
            return value -> Values.text(value, column.type(), zone);
        }
        return switch (Carrier.of(column.type())) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, TEXT, BINARY -> UnaryOperator.identity();
            case REAL, DOUBLE -> this == JSON ? value -> finite((Number) value, column) : UnaryOperator.identity();
            case DATE -> value -> (int) inRange((LocalDate) value, column).toEpochDay();
            case TIME -> value -> (int) (whole((LocalTime) value, value, column).toNanoOfDay() / 1_000_000);
            case TIMESTAMP -> value -> millis((LocalDateTime) value, column);
            case INSTANT -> value -> millis(wallClock((Instant) value, zone), column);
        };
    }

    private static LocalDateTime wallClock(Instant instant, ZoneId zone) {
        if (Values.isInfinite(instant)) {
            return Values.isPositiveInfinity(instant) ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return LocalDateTime.ofInstant(instant, zone);
    }

    private static long millis(LocalDateTime timestamp, ResultColumn column) {
        inRange(timestamp.toLocalDate(), column);
        whole(timestamp.toLocalTime(), timestamp, column);
        return timestamp.toInstant(UTC).toEpochMilli();
    }

    /** A key that arrives cut finds other rows than its own when it is sent back. */
    private static LocalTime whole(LocalTime clock, Object value, ResultColumn column) {
        if (clock.toNanoOfDay() % 1_000_000 != 0 && column.timestamps() != Timestamps.MILLIS) {
            throw cannotCarry(
                    column,
                    Values.text(value),
                    "Avatica carries only milliseconds; SET timestamps = 'text' keeps every digit, SET timestamps = 'millis' or a URL that ends in "
                            + AvaticaProtocol.MILLIS_PATH + " cuts them, or");
        }
        return clock;
    }

    /** Whether a day, counted from the start of 1970, is one that the driver reads. */
    static boolean carriesDay(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    private static LocalDate inRange(LocalDate date, ResultColumn column) {
        if (!carriesDay(date.toEpochDay())) {
            throw cannotCarry(column, Values.text(date), "Avatica's driver reads only the years 1 to 9999;");
        }
        return date;
    }

    private static Number finite(Number number, ResultColumn column) {
        if (!Double.isFinite(number.doubleValue())) {
            throw cannotCarry(
                    column,
                    number.toString(),
                    "Avatica's JSON cannot carry it; connect with serialization=protobuf, or");
        }
        return number;
    }

    private static MullionException cannotCarry(ResultColumn column, String value, String why) {
        return ErrorCode.UNSUPPORTED.error(
                "column " + column.label() + " holds " + value + ", and " + why + " cast the column to VARCHAR");
    }
}
