package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Turns the values that a client bound into the Java classes of {@link Kind}. */
final class Parameters {
    private Parameters() {}

    static List<Object> decode(@Nullable List<@Nullable TypedValue> bound) {
        List<Object> values = new ArrayList<>();
        for (TypedValue value : bound == null ? List.<TypedValue>of() : bound) {
            int number = values.size() + 1;
            if (value == null) {
                throw ErrorCode.INVALID_PARAMETER.error("parameter " + number + " has no value");
            }
            values.add(value.value == null ? null : decode(value.type, value.value, number));
        }
        return values;
    }

    /** The driver has already moved dates and times out of its zone: they count from a wall-clock 1970. */
    private static Object decode(Rep rep, Object value, int number) {
        if (rep == Rep.BYTE_STRING) {
            return ByteString.parseBase64((String) value);
        }
        if (rep == Rep.JAVA_SQL_DATE) {
            return LocalDate.ofEpochDay(((Number) value).longValue());
        }
        if (rep == Rep.JAVA_SQL_TIME) {
            return LocalTime.MIDNIGHT.plus(Duration.ofMillis(((Number) value).longValue()));
        }
        if (rep == Rep.JAVA_SQL_TIMESTAMP || rep == Rep.JAVA_UTIL_DATE) {
            return LocalDateTime.ofInstant(Instant.ofEpochMilli(((Number) value).longValue()), ZoneOffset.UTC);
        }
        if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof BigInteger whole) {
            return Decimals.given(new BigDecimal(whole), "parameter " + number);
        }
        if (value instanceof BigDecimal decimal) {
            return Decimals.given(decimal, "parameter " + number);
        }
        if (Kind.PLAIN.stream().anyMatch(kind -> kind.javaClass().isInstance(value))) {
            return value;
        }
        throw ErrorCode.INVALID_PARAMETER.error(
                "parameter " + number + " is of type " + rep + "; bind a boolean, number, text, bytes, date or time");
    }
}
