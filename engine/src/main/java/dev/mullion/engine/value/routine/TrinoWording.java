package dev.mullion.engine.value.routine;

import com.google.common.collect.Maps;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/** Values as Trino writes them. */
final class TrinoWording {
    private TrinoWording() {}

    static void addTo(RoutineTable table) {
        table.add(
                "_TRINO_TEXT",
                "(value)",
                Types.TEXT,
                call -> of(call.value(0), call.types().get(0)));
        table.add(
                "ARRAY_JOIN",
                "(array, text [, text])",
                Types.TEXT,
                call -> call.items(0).stream()
                        .filter(item -> !item.isNull() || call.has(2))
                        .map(item -> item.isNull()
                                ? call.text(2)
                                : of(
                                        Objects.requireNonNull(
                                                NestedElements.read(item, call.elementType(), "an element")),
                                        call.elementType()))
                        .collect(Collectors.joining(call.text(1))));
        table.inZone().takingNulls().add("_TRINO_FORMAT", "(text, value, ...)", Types.TEXT, call -> {
            if (call.has(0) && call.text(0).matches("(?s).*%[^a-zA-Z%]*\\d{5}.*")) {
                throw ErrorCode.LIMIT_EXCEEDED.error("a width in FORMAT is at most 9999");
            }
            return call.has(0)
                    ? String.format(
                            Locale.US,
                            call.text(0),
                            call.operands().stream()
                                    .skip(1)
                                    .map(value -> value instanceof Instant instant
                                            ? instant.atZone(call.zone())
                                            : value instanceof Integer narrow ? (Object) narrow.longValue() : value)
                                    .toArray())
                    : null;
        });
        table.add(
                "JSON_FORMAT",
                "(json)",
                Types.TEXT,
                call -> sorted(call.json(0)).compact());
    }

    private static String of(Object value, RelDataType type) {
        if (Types.isInterval(type)) {
            return interval(
                    value instanceof Long micros
                            ? new CalendarInterval(0, 0, micros)
                            : IntervalText.parse((String) value));
        }
        if (value instanceof LocalTime || value instanceof LocalDateTime || value instanceof Instant) {
            throw RoutineCall.invalid(
                    "the text of a time depends on a precision that Mullion does not keep; use DATE_FORMAT");
        }
        if (!Kind.of(type).isFloating() || !Double.isFinite(((Number) value).doubleValue())) {
            return Values.text(value);
        }
        BigDecimal digits = TextValues.shortest((Number) value).stripTrailingZeros();
        int exponent = digits.signum() == 0 ? 0 : Decimals.magnitude(digits) - 1;
        BigDecimal mantissa = digits.scaleByPowerOfTen(-exponent);
        return mantissa.setScale(Math.max(digits.signum() == 0 ? 0 : 1, mantissa.scale()))
                        .toPlainString() + "E" + exponent;
    }

    private static String interval(CalendarInterval value) {
        String sign = value.length().signum() < 0 ? "-" : "";
        if (value.months() != 0) {
            return sign + Math.abs(value.months() / 12) + "-" + Math.abs(value.months() % 12);
        }
        Duration length = Duration.of(value.length().abs().longValueExact(), ChronoUnit.MICROS);
        return String.format(
                Locale.ROOT,
                "%s%d %02d:%02d:%02d.%03d",
                sign,
                length.toDays(),
                length.toHoursPart(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                length.toMillisPart());
    }

    private static Json sorted(Json value) {
        if (value instanceof Json.Members object) {
            return new Json.Members(new TreeMap<>(Maps.transformValues(object.members(), TrinoWording::sorted)));
        }
        return value instanceof Json.Items ? new Json.Items(Each.map(value.items(), TrinoWording::sorted)) : value;
    }
}
