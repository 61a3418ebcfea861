package dev.mullion.engine.language.function;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TextSyntax;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.time.LocalTime;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** CAST between any two types, from the few casts that a plan may hold. */
record Casts(ZoneConversions zone) {
    static boolean isMoment(RelDataType type) {
        Kind kind = Kind.of(type);
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    RexNode cast(RexNode node, RelDataType target, boolean orNull) {
        RelDataType source = node.getType();
        if (source.equals(target) || Nodes.isNull(node)) {
            return Nodes.cast(node, target);
        }
        Kind from = Kind.of(source);
        Kind to = Kind.of(target);
        if (to.carrier() == Carrier.TEXT) {
            requireNoReference(source);
        }
        if (to.isRich()) {
            return toRich(node, target, orNull);
        }
        if (to == Kind.TEXT) {
            return Types.isDuration(source)
                    ? intervalText(node)
                    : Nodes.cast(zone.wallClock(node), target, orNull && !from.isRich());
        }
        if (Types.isInterval(source) || Types.isInterval(target)) {
            throw impossible(source, target, "; use EXTRACT(EPOCH FROM x), or multiply an interval by a number");
        }
        if (from == Kind.UUID && to == Kind.BINARY) {
            return Nodes.call(
                    Scalar.UNHEX,
                    target,
                    Nodes.like(Scalar.REPLACE, Nodes.cast(node, Types.TEXT), Constant.of("-"), Constant.of("")));
        }
        if (from.isRich()) {
            return cast(
                    from.holdsJson() ? JsonFunctions.scalarText(node) : Nodes.cast(node, Types.TEXT), target, orNull);
        }
        if (from == Kind.TEXT && to == Kind.INSTANT) {
            return readInstant(node, orNull);
        }
        if (isMoment(source) && isMoment(target)) {
            return zone.convert(node, to);
        }
        if (from == Kind.INSTANT && to == Kind.TIME) {
            return Nodes.cast(zone.toLocal(node), target, orNull);
        }
        if (from == Kind.BOOLEAN && to.isNumber()) {
            return Nodes.cast(Nodes.cast(node, Types.INTEGER), target, orNull);
        }
        if (from.isNumber() && from != Kind.INTEGER && to == Kind.BOOLEAN) {
            return Nodes.test(Form.NOT_EQUALS, node, Nodes.number(0, source));
        }
        if (from != to && !new Feature.OfCast(from, to, orNull).exists()) {
            throw impossible(source, target, "");
        }
        return Nodes.cast(node, target, orNull);
    }

    /** Its text is a name that only binding can look up, and must not come out as a number. */
    static void requireNoReference(RelDataType type) {
        if (CatalogType.isReference(type)) {
            throw ErrorCode.UNSUPPORTED.error("cast the " + type + " to TEXT or to OID first");
        }
    }

    private RexNode toRich(RexNode node, RelDataType target, boolean orNull) {
        Kind from = Nodes.kind(node);
        Kind to = Kind.of(target);
        if (to == Kind.JSON) {
            return from.isNested() ? Nodes.cast(node, target) : toJson(node, orNull);
        }
        if (to == Kind.INTERVAL && Types.isDuration(node.getType())) {
            return Intervals.value(Intervals.inDays(node));
        }
        if (to.isNested() && from.holdsJson()) {
            return Nodes.cast(from == to ? node : Nodes.cast(node, Types.JSON), target, orNull);
        }
        if (to == Kind.CITEXT || to == Kind.OTHER) {
            return Nodes.cast(cast(node, Types.TEXT, orNull), target);
        }
        if (from == Kind.BINARY && to == Kind.UUID) {
            return Nodes.cast(Nodes.call(Scalar.HEX, Types.TEXT, node), target, orNull);
        }
        if (from.carrier() != Carrier.TEXT) {
            throw impossible(
                    node.getType(),
                    target,
                    to == Kind.INTERVAL ? "; use EXTRACT(EPOCH FROM x), or multiply an interval by a number" : "");
        }
        return Nodes.cast(
                from == Kind.JSON ? JsonFunctions.scalarText(node) : Nodes.cast(node, Types.TEXT), target, orNull);
    }

    private static RexNode toJson(RexNode node, boolean orNull) {
        Kind from = Nodes.kind(node);
        if (from.carrier() != Carrier.TEXT && from != Kind.BOOLEAN && !Types.isNumber(node.getType())) {
            throw impossible(node.getType(), Types.JSON, "");
        }
        RexNode text = Nodes.cast(node, Types.TEXT);
        RexNode json = Nodes.call(Scalar.JSON_QUERY, Types.JSON, text, Constant.of("$"));
        return orNull
                ? Nodes.choose(Nodes.call(Scalar.JSON_VALID, Types.BOOLEAN, text), json, Nodes.nothing(Types.JSON))
                : json;
    }

    private RexNode readInstant(RexNode text, boolean orNull) {
        Optional<Object> known =
                Nodes.constant(text).flatMap(value -> TextValues.tryParse((String) value, Types.INSTANT, zone.id()));
        if (known.isPresent()) {
            return Constant.of(known.get(), Types.INSTANT);
        }
        RexNode written = Nodes.cast(text, Types.TIMESTAMP, orNull);
        RexNode offset = Nodes.call(
                Scalar.REGEXP_EXTRACT,
                Types.TEXT,
                text,
                Constant.of("^" + TextSyntax.MOMENT + "$"),
                Constant.of(TextSyntax.MOMENT_OFFSET_GROUP));
        // Z, +02 and +02:00 become 00000, +0200 and +0200.
        RexNode digits = Nodes.like(Scalar.REGEXP_REPLACE, offset, Constant.of("[^0-9+-]"), Constant.of(""));
        RexNode hhmm = Nodes.cast(Nodes.like(Scalar.RPAD, digits, Constant.of(5), Constant.of("0")), Types.BIGINT);
        RexNode west = Nodes.sum(
                Nodes.with(Scalar.TIMES, Nodes.with(Scalar.DIVIDE, hhmm, 100), -Moments.HOUR),
                Nodes.with(Scalar.TIMES, Nodes.with(Scalar.MOD, hhmm, 100), -Moments.MINUTE));
        return Nodes.choose(
                Nodes.test(Form.NOT_EQUALS, offset, Constant.of("")),
                ZoneConversions.UTC.toInstant(Nodes.like(Scalar.ADD_MICROS, written, west)),
                zone.toInstant(written));
    }

    /** As {@link Values#intervalText}. */
    private static RexNode intervalText(RexNode interval) {
        Optional<Object> known = Nodes.constant(interval);
        if (known.isPresent()) {
            return Constant.of(Values.intervalText((Long) known.get()));
        }
        RexNode micros = Nodes.cast(interval, Types.BIGINT);
        RexNode length = Nodes.like(Scalar.ABS, micros);
        RexNode days = Nodes.with(Scalar.DIVIDE, micros, Moments.DAY);
        RexNode daysText = Nodes.choose(
                Nodes.test(Form.EQUALS, days, Constant.of(0L)),
                Constant.of(""),
                Nodes.choose(
                        Nodes.test(Form.EQUALS, days, Constant.of(1L)),
                        Constant.of("1 day "),
                        Nodes.concat(Nodes.cast(days, Types.TEXT), Constant.of(" days "))));
        RexNode clock = Nodes.like(Scalar.ADD_MICROS, Constant.of(LocalTime.MIDNIGHT, Types.TIME), length);
        return Nodes.concat(
                daysText,
                Nodes.choose(
                        Nodes.test(Form.LESS, Nodes.with(Scalar.MOD, micros, Moments.DAY), Constant.of(0L)),
                        Constant.of("-"),
                        Constant.of("")),
                Nodes.cast(clock, Types.TEXT));
    }

    private static MullionException impossible(RelDataType source, RelDataType target, String advice) {
        return ErrorCode.TYPE_MISMATCH.error(
                "cannot cast " + Types.shortName(source) + " to " + Types.shortName(target) + advice);
    }
}
