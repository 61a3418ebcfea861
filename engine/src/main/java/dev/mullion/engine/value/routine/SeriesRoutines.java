package dev.mullion.engine.value.routine;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;

/** The arrays of evenly spaced numbers or times between two ends, which may differ from row to row. */
final class SeriesRoutines {
    /** An array is held whole. */
    private static final int MOST_ELEMENTS = 1_000_000;

    private SeriesRoutines() {}

    static void addTo(RoutineTable table) {
        // The ends, the step, whether the last end may be reached, and whether a step starts where the last one led.
        table.inZone()
                .add(
                        "_SERIES",
                        "(value, value, value, boolean, boolean)",
                        types -> Types.array(types.get(0)),
                        SeriesRoutines::series);
    }

    private static Json series(RoutineCall call) {
        boolean numbers = call.value(0) instanceof Number;
        int direction =
                (numbers ? Decimals.exact(call.value(2)) : call.interval(2).length()).signum();
        if (direction == 0 || Values.isInfinite(call.value(0)) || Values.isInfinite(call.value(1))) {
            throw RoutineCall.invalid("a series needs finite ends and a step other than 0");
        }
        List<Json> elements = new ArrayList<>();
        Object last = numbers ? Decimals.exact(call.value(1)) : call.value(1);
        Object next = numbers ? Decimals.exact(call.value(0)) : call.value(0);
        while (Integer.signum(Values.compare(last, next)) * direction
                >= (call.value(3).equals(true) ? 0 : 1)) {
            if (elements.size() == MOST_ELEMENTS) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "a series that is computed as an array has at most " + MOST_ELEMENTS + " elements");
            }
            elements.add(NestedElements.write(next, call.types().get(0)));
            next = next instanceof BigDecimal number
                    ? number.add(Decimals.exact(call.value(2)))
                    : call.value(4).equals(true)
                            ? moved(next, call.interval(2), call.zone())
                            : moved(
                                    call.value(0),
                                    call.interval(2).scaled(BigDecimal.valueOf(elements.size()), BigDecimal.ONE),
                                    call.zone());
        }
        return new Json.Items(elements);
    }

    private static Object moved(Object time, CalendarInterval step, ZoneId zone) {
        if (time instanceof Instant instant) {
            boolean onCalendar = step.months() != 0 || step.days() != 0;
            return (onCalendar
                            ? Moments.instant(
                                    Moments.local(instant, zone)
                                            .plusMonths(step.months())
                                            .plusDays(step.days()),
                                    zone)
                            : instant)
                    .plus(step.micros(), ChronoUnit.MICROS);
        }
        if (time instanceof LocalDate && step.micros() % Moments.DAY != 0) {
            throw RoutineCall.invalid("a series of dates needs a step of whole days");
        }
        return ((Temporal) time)
                .plus(step.months(), ChronoUnit.MONTHS)
                .plus(step.days() + step.micros() / Moments.DAY, ChronoUnit.DAYS)
                .plus(
                        time instanceof LocalDate
                                ? Period.ZERO
                                : Duration.of(step.micros() % Moments.DAY, ChronoUnit.MICROS));
    }
}
