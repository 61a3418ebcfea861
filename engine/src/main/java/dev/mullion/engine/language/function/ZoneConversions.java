package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** A time zone, and the expressions that move between instants and its wall-clock time. */
record ZoneConversions(ZoneId id) {
    static final ZoneConversions UTC = new ZoneConversions(ZoneOffset.UTC);

    /** By then the last zone had given up its local mean time. */
    private static final Instant STANDARD_TIMES = Instant.parse("1973-01-01T00:00:00Z");

    /** A region in any case, or an offset east of Greenwich such as {@code +02:00}. */
    static ZoneConversions named(String name) {
        Set<String> regions = ZoneId.getAvailableZoneIds();
        try {
            return new ZoneConversions(ZoneId.of(
                    regions.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name)));
        } catch (DateTimeException unknown) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "unknown time zone " + TextValues.shown(name) + Suggestions.didYouMean(name, regions));
        }
    }

    boolean isFixed() {
        return id.getRules().isFixedOffset();
    }

    RexNode toLocal(RexNode instant) {
        return shifted(Nodes.call(Scalar.TO_LOCAL, Types.TIMESTAMP, instant, region()), 1);
    }

    RexNode toInstant(RexNode timestamp) {
        return Nodes.call(Scalar.TO_INSTANT, Types.INSTANT, shifted(timestamp, -1), region());
    }

    /** The instant at which a day begins. */
    RexNode startOfDay(RexNode midnight) {
        return Moments.repeatsMidnight(id) ? firstInstant(midnight) : toInstant(midnight);
    }

    /** Where a repeated stretch of the clock begins with this time, its first pass, found from just before it. */
    RexNode firstInstant(RexNode timestamp) {
        RexNode before = toInstant(Nodes.like(Scalar.ADD_MICROS, timestamp, Constant.of(-1L)));
        return Expressions.call(
                Form.LEAST,
                Types.INSTANT,
                List.of(toInstant(timestamp), Nodes.like(Scalar.ADD_MICROS, before, Constant.of(1L))));
    }

    /** An instant from which steps of this length lie on the clock's grid, if its moves since {@link #STANDARD_TIMES} are multiples of it. */
    Optional<Instant> steadyOrigin(long micros) {
        ZoneRules rules = id.getRules();
        boolean steady = Stream.concat(
                        rules.getTransitions().stream()
                                .filter(move -> move.getInstant().isAfter(STANDARD_TIMES)),
                        rules.getTransitionRules().stream().map(rule -> rule.createTransition(2400)))
                .allMatch(move -> move.getDuration().toSeconds() * Moments.SECOND % micros == 0);
        long offset = rules.getOffset(STANDARD_TIMES).getTotalSeconds();
        return steady
                ? Optional.of(Instant.ofEpochSecond(offset * Moments.SECOND % micros == 0 ? 0 : -offset))
                : Optional.empty();
    }

    /** A date, timestamp or instant as another of the three. */
    RexNode convert(RexNode moment, Kind to) {
        Kind from = Nodes.kind(moment);
        if (from == to) {
            return moment;
        }
        RexNode timestamp = from == Kind.INSTANT ? toLocal(moment) : Nodes.cast(moment, Types.TIMESTAMP);
        return to == Kind.INSTANT ? toInstant(timestamp) : Nodes.cast(timestamp, Types.of(to));
    }

    /** The instant as one that stays in a zone. With this one it needs no label. */
    RexNode labelled(RexNode instant, ZoneConversions own) {
        return Nodes.cast(
                instant,
                own.id.normalized().equals(id.normalized())
                                && Types.zone(instant.getType()).isEmpty()
                        ? Types.INSTANT
                        : Types.zoned(own.id.normalized()));
    }

    /** An instant as its wall-clock time, and any other value as it is. */
    RexNode wallClock(RexNode value) {
        return Nodes.kind(value) == Kind.INSTANT ? toLocal(value) : value;
    }

    /** Databases disagree on how an offset is spelled, and even on its sign, so they are only told of regions. */
    private RexNode region() {
        return Constant.of(isFixed() ? "UTC" : id.getId());
    }

    private RexNode shifted(RexNode timestamp, int direction) {
        long seconds = isFixed() ? id.getRules().getOffset(Instant.EPOCH).getTotalSeconds() : 0;
        return seconds == 0
                ? timestamp
                : Nodes.like(Scalar.ADD_MICROS, timestamp, Constant.of(direction * seconds * Moments.SECOND));
    }
}
