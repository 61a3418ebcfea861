package dev.mullion.engine.stored.range;

import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Tells which grid an expression rounds a time down to. Binding has spelled out DATE_TRUNC and TIME_BUCKET by then, so
 * the constants in the expression suggest calls, and a call that binds to the very same expression is the answer.
 */
public final class BucketGrids {
    private static final long WEEK = 7 * Ticks.DAY;
    private static final long FIRST_MONDAY = -3 * Ticks.DAY;

    private final RexNode time;
    private final ZoneId zone;
    private final Functions functions;

    private BucketGrids(RexNode time, ZoneId zone) {
        this.time = time;
        this.zone = zone;
        this.functions = new Functions(zone, Instant.EPOCH);
    }

    /** The grid, if the expression gives the start of the time's bucket, as its own type or as a date or timestamp. */
    public static Optional<BucketGrid> of(RexNode expression, RexNode time) {
        if (!Ticks.isTime(Kind.of(time.getType())) || !Ticks.isTime(Kind.of(expression.getType()))) {
            return Optional.empty();
        }
        return search(expression, time, grains -> grains.rounding(expression));
    }

    /** A grid in each of whose buckets the expression, a rounding or a field of the time, has one value. */
    public static Optional<BucketGrid> steadyOn(RexNode expression, RexNode time) {
        Optional<TimeUnits> unit = Expressions.scalar(expression).map(BucketGrids::steadyUnit);
        if (unit.isEmpty()) {
            return of(expression, time);
        }
        RexNode operand = Expressions.operands(expression).get(0);
        return search(
                expression,
                time,
                grains -> operand.equals(time) || operand.equals(grains.as(Types.TIMESTAMP))
                        ? grains.unit(unit.get())
                        : Optional.empty());
    }

    private static Optional<BucketGrid> search(
            RexNode expression, RexNode time, Function<BucketGrids, Optional<BucketGrid>> test) {
        Set<ZoneId> zones = new LinkedHashSet<>(List.of(ZoneOffset.UTC));
        if (Kind.of(time.getType()) == Kind.INSTANT) {
            for (Object constant : constants(expression)) {
                if (constant instanceof String name
                        && ZoneId.getAvailableZoneIds().contains(name)) {
                    zones.add(ZoneId.of(name));
                } else if (constant instanceof Long shift && shift >= -18 * Ticks.HOUR && shift <= 18 * Ticks.HOUR) {
                    zones.add(ZoneOffset.ofTotalSeconds((int) (shift / Ticks.SECOND)));
                } else if (constant instanceof Instant origin
                        && Math.abs(origin.getEpochSecond()) <= ZoneOffset.MAX.getTotalSeconds()) {
                    zones.add(ZoneOffset.ofTotalSeconds((int) -origin.getEpochSecond()));
                }
            }
        }
        return zones.stream()
                .flatMap(zone -> test.apply(new BucketGrids(time, zone)).stream())
                .findFirst();
    }

    private Optional<BucketGrid> rounding(RexNode expression) {
        if (expression.equals(as(Types.DATE))) {
            return unit(TimeUnits.DAY);
        }
        for (Object constant : Each.concat(List.of("hour"), constants(expression))) {
            Optional<BucketGrid> found = Optional.empty();
            if (constant instanceof String unit
                    && unit.matches("year|quarter|month|week|day|hour|minute|(milli)?second")) {
                found = gives(expression, "DATE_TRUNC", new Operand.Text(unit))
                        ? unit(TimeUnits.named(unit))
                        : Optional.empty();
            } else if (constant instanceof Integer months && months > 0 && months <= 12_000) {
                found = gives(expression, "TIME_BUCKET", Operand.Interval.of(months, 0, 0))
                        ? Optional.of(BucketGrid.ofMonths(months, zone))
                        : Optional.empty();
            } else if (constant instanceof Long micros && micros > 0 && micros <= 366_000 * Ticks.DAY) {
                found = fixed(expression, micros);
            }
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private Optional<BucketGrid> fixed(RexNode expression, long micros) {
        if (gives(expression, "TIME_BUCKET", Operand.Interval.of(0, 0, micros))) {
            return micros % Ticks.DAY == 0 || zone.getRules().isFixedOffset()
                    ? Optional.of(BucketGrid.ofMicros(micros, 0, zone))
                    : BucketGrid.partsOfDays(micros, zone);
        }
        return micros % WEEK == 0
                        && gives(expression, "TIME_BUCKET", Operand.Interval.of(0, (int) (micros / Ticks.DAY), 0))
                ? Optional.of(BucketGrid.ofMicros(micros, FIRST_MONDAY, zone))
                : Optional.empty();
    }

    private Optional<BucketGrid> unit(TimeUnits unit) {
        if (unit.months() > 0) {
            return Optional.of(BucketGrid.ofMonths(unit.months(), zone));
        }
        long micros = unit.micros();
        if (micros >= Ticks.DAY || zone.getRules().isFixedOffset()) {
            return Optional.of(BucketGrid.ofMicros(micros, micros == WEEK ? FIRST_MONDAY : 0, zone));
        }
        return micros == Ticks.HOUR ? BucketGrid.hoursOf(zone) : Optional.empty();
    }

    private boolean gives(RexNode expression, String function, Operand width) {
        Operand bucket = functions.call(function, List.of(width, Operand.of(time)));
        return expression.equals(functions.value(bucket));
    }

    private RexNode as(RelDataType type) {
        return functions.value(functions.cast(Operand.of(time), type));
    }

    private static List<Object> constants(RexNode expression) {
        return Expressions.parts(expression).stream()
                .filter(Constant::is)
                .flatMap(constant -> Stream.ofNullable(Constant.value(constant)))
                .distinct()
                .toList();
    }

    /** The unit in each of which a field of a time stays the same. */
    private static @Nullable TimeUnits steadyUnit(Scalar field) {
        return switch (field) {
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE -> TimeUnits.valueOf(field.name());
            case ISO_YEAR, ISO_WEEK -> TimeUnits.WEEK;
            case DAY_OF_YEAR, ISO_DAY_OF_WEEK -> TimeUnits.DAY;
            default -> null;
        };
    }
}
