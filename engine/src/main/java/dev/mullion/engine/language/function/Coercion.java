package dev.mullion.engine.language.function;

import com.google.common.collect.Streams;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import dev.mullion.plan.type.WidestType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The conversions that need no CAST, and the types that literals and parameters take from their place. */
record Coercion(ZoneConversions zone, DecimalFitting fitting, Compatibility compatibility) {
    private static final Pattern OFFSET = Pattern.compile("[+-]\\d\\d(?::?\\d\\d)?$");
    private static final List<Kind> MOMENTS = List.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);

    /** The operand's own type, unless it takes one from its place. */
    static Optional<RelDataType> typeOf(Operand operand) {
        if (operand instanceof Operand.Interval interval) {
            return Optional.of(Intervals.isDuration(interval) ? Types.DURATION : Types.INTERVAL);
        }
        return own(operand).map(RexNode::getType);
    }

    /** The operands' types, for a message. */
    static List<String> typeNames(List<Operand> operands) {
        return Each.map(
                operands,
                operand -> typeOf(operand)
                        .map(Types::shortName)
                        .orElse(Operand.literalText(operand).isPresent() ? "VARCHAR" : "NULL"));
    }

    static MullionException mismatch(String place, List<Operand> operands) {
        List<String> names = typeNames(operands).stream()
                .distinct()
                .filter(name -> !name.equals("NULL"))
                .toList();
        return ErrorCode.TYPE_MISMATCH.error(
                place + " cannot mix " + String.join(" and ", names) + "; CAST one to the other's type");
    }

    /** The zones that the operands' instants are in; the session's counts as none. */
    static List<Optional<ZoneId>> zones(List<Operand> operands) {
        return operands.stream()
                .flatMap(operand -> typeOf(operand).stream())
                .filter(type -> Kind.of(type) == Kind.INSTANT)
                .map(Types::zone)
                .distinct()
                .toList();
    }

    /** The conversions for operands of which the first instant has a zone of its own, and none is a wall-clock value. */
    Coercion around(List<Operand> operands) {
        return zones(operands).stream()
                .findFirst()
                .flatMap(first -> first)
                .filter(_own -> operands.stream()
                        .flatMap(operand -> typeOf(operand).stream())
                        .noneMatch(type -> Casts.isMoment(type) && Kind.of(type) != Kind.INSTANT))
                .map(own -> new Coercion(new ZoneConversions(own), fitting, compatibility))
                .orElse(this);
    }

    /** A zone belongs to a type, so it cannot differ from row to row. */
    static void requireOneZone(List<Operand> operands, String place) {
        if (zones(operands).size() > 1) {
            throw ErrorCode.UNSUPPORTED.error(
                    place + " cannot mix timestamps of two time zones; put each AT TIME ZONE of one");
        }
    }

    RexNode value(Operand operand) {
        return near(operand, typeOf(operand).orElse(Types.TEXT));
    }

    /**
     * The operand with its own type, or else read as the wanted one. A literal is read as a wider type of the same
     * family if it must be, so that {@code '2.5'} beside an integer is not rounded.
     */
    RexNode near(Operand operand, RelDataType wanted) {
        if (operand instanceof Operand.Parameter parameter) {
            parameter.placed().accept(wanted);
        }
        if (operand instanceof Operand.Interval interval) {
            // PostgreSQL keeps 36 hours apart from a day and a half.
            return Intervals.isDuration(interval)
                            && !wanted.equals(Types.INTERVAL)
                            && compatibility != Compatibility.POSTGRESQL
                    ? Intervals.length(interval)
                    : Intervals.value(interval);
        }
        return own(operand)
                .or(() -> Operand.literalText(operand).map(text -> read(text, wanted)))
                .orElseGet(() -> Nodes.nothing(wanted));
    }

    /** Each operand with its own type, or one near the others'. */
    List<RexNode> together(List<Operand> operands, String place) {
        RelDataType wanted = operands.stream()
                .flatMap(operand -> (operand instanceof Operand.Interval && compatibility == Compatibility.POSTGRESQL
                                ? Optional.of(Types.INTERVAL)
                                : typeOf(operand))
                        .stream())
                .reduce((left, right) -> wider(left, right).orElseThrow(() -> mismatch(place, operands)))
                .orElse(Types.TEXT);
        return operands.stream()
                .map(operand -> beside(operand, wanted))
                .map(node -> Types.isJson(node.getType()) && Kind.of(wanted).isExactNumber()
                        ? fitting.number(JsonFunctions.scalarText(node))
                        : node)
                .toList();
    }

    /** PostgreSQL reads a literal as the very type beside it, and drops the offset or the time of day that this has no place for. */
    private RexNode beside(Operand operand, RelDataType wanted) {
        RexNode node = near(operand, wanted);
        return compatibility == Compatibility.POSTGRESQL && Casts.isMoment(wanted) && Kind.of(wanted) != Kind.INSTANT
                ? Operand.literalText(operand)
                        .map(text -> Constant.of(TextValues.parse(text, wanted, zone.id()), wanted))
                        .orElse(node)
                : node;
    }

    /** The type that holds all the nodes, which come from {@link #together}. */
    static RelDataType commonType(List<RexNode> nodes) {
        boolean decimal = nodes.stream().anyMatch(node -> Nodes.kind(node) == Kind.DECIMAL);
        return nodes.stream()
                .map(node -> (decimal && Nodes.kind(node).isInteger() ? asDecimal(node) : node).getType())
                .reduce((left, right) -> wider(left, right).orElseThrow())
                .orElse(Types.TEXT);
    }

    /** The operands, all as their common type. */
    List<RexNode> unified(List<Operand> operands, String place) {
        List<RexNode> nodes = together(operands, place);
        RelDataType type = commonType(nodes);
        return Each.map(nodes, node -> convert(node, type));
    }

    /** The operand as exactly the type, if that needs no CAST. */
    Optional<RexNode> to(Operand operand, RelDataType type) {
        RexNode near = near(operand, type);
        RexNode node = near.getType().equals(Types.FLAG) && type.equals(Types.BOOLEAN) ? Nodes.cast(near, type) : near;
        return wider(node.getType(), type).map(possible -> convert(node, type));
    }

    RexNode convert(RexNode node, RelDataType type) {
        return new Casts(zone).cast(node, type, false);
    }

    /** An exact number as a decimal; an integer constant takes only the digits it has. */
    static RexNode asDecimal(RexNode number) {
        if (Nodes.kind(number) == Kind.DECIMAL) {
            return number;
        }
        return Nodes.constant(number)
                .map(value -> NumberConstants.decimal(Decimals.exact(value)))
                .orElseGet(() -> Nodes.cast(number, Types.decimal(Types.wholeDigits(number.getType()), 0)));
    }

    static Optional<RelDataType> wider(RelDataType left, RelDataType right) {
        if (left.equals(right)) {
            return Optional.of(left);
        }
        if (Types.isInterval(left) || Types.isInterval(right)) {
            return Optional.of(Types.INTERVAL).filter(_type -> Types.isInterval(left) && Types.isInterval(right));
        }
        if (Types.holdsJson(left) && Types.holdsJson(right)) {
            return nested(left, right).or(() -> WidestType.of(List.of(left, right)));
        }
        // JSON beside another type stands for the scalar that it holds.
        if (Types.isJson(left) || Types.isJson(right)) {
            RelDataType other = Types.isJson(left) ? right : left;
            return Optional.of(
                    Kind.of(other).isExactNumber()
                            ? wider(other, Types.of(Kind.DECIMAL)).orElseThrow()
                            : other);
        }
        Kind first = Kind.of(left);
        Kind second = Kind.of(right);
        if (first.isRich() || second.isRich()) {
            return asText(first, second);
        }
        if (first.isNumber() && second.isNumber() && (first != Kind.INTEGER || second != Kind.INTEGER)) {
            if (first.isFloating() || second.isFloating()) {
                return Optional.of(Types.DOUBLE);
            }
            int scale = Math.max(Types.scale(left), Types.scale(right));
            return Optional.of(
                    first.isInteger() && second.isInteger()
                            ? Types.BIGINT
                            : Types.decimal(
                                    Math.max(Types.wholeDigits(left), Types.wholeDigits(right)) + scale, scale));
        }
        if (MOMENTS.contains(first) && MOMENTS.contains(second)) {
            return Optional.of(MOMENTS.indexOf(first) > MOMENTS.indexOf(second) ? left : right);
        }
        return first == second ? Optional.of(Types.of(first)) : Optional.empty();
    }

    /** A type for two nested ones whose parts each have one. A row with no names of its own takes the other's. */
    static Optional<RelDataType> nested(RelDataType left, RelDataType right) {
        Kind kind = Kind.of(left);
        if (kind == Kind.JSON || Types.isJson(right)) {
            return Optional.of(Types.JSON);
        }
        List<String> names = Types.names(NestedFunctions.isAnonymous(left) ? right : left);
        boolean byPlace = Types.names(left).equals(Types.names(right))
                || NestedFunctions.isAnonymous(left)
                || NestedFunctions.isAnonymous(right);
        if (kind != Kind.of(right)
                || (byPlace && Types.parts(left).size() != Types.parts(right).size())) {
            return Optional.empty();
        }
        if (!byPlace) {
            return WidestType.of(List.of(left, right));
        }
        List<RelDataType> parts = Streams.zip(Types.parts(left).stream(), Types.parts(right).stream(), Coercion::part)
                .flatMap(Optional::stream)
                .toList();
        return Optional.of(parts)
                .filter(all -> all.size() == Types.parts(left).size())
                .map(all -> kind == Kind.ROW
                        ? Types.row(names, all)
                        : kind == Kind.MAP ? Types.map(all.get(0), all.get(1)) : Types.array(all.get(0)));
    }

    /** Text in a constructor is the only way to write some types, so it takes the other's. */
    private static Optional<RelDataType> part(RelDataType left, RelDataType right) {
        if (Types.holdsJson(left) && Types.holdsJson(right)) {
            return nested(left, right);
        }
        if (Types.isJson(left) || Types.isJson(right)) {
            return Optional.of(Types.JSON);
        }
        RelDataType other = left.equals(Types.TEXT) ? right : left;
        boolean written = (left.equals(Types.TEXT) || right.equals(Types.TEXT))
                && (Kind.of(other).isRich() || Casts.isMoment(other));
        return written ? Optional.of(other) : wider(left, right);
    }

    /** A choice between text and a value that is carried as text is text, unless that would lose a rule of comparison. */
    private static Optional<RelDataType> asText(Kind first, Kind second) {
        Set<Kind> kinds = EnumSet.of(first, second);
        if (!kinds.equals(Set.of(Kind.ENUM)) && !(kinds.contains(Kind.TEXT) && first.carrier() == second.carrier())) {
            return Optional.empty();
        }
        return Optional.of(
                kinds.contains(Kind.CITEXT) ? Types.CITEXT : kinds.contains(Kind.OTHER) ? Types.OTHER : Types.TEXT);
    }

    private RexNode read(String text, RelDataType wanted) {
        if (Types.isInterval(wanted)) {
            return near(Operand.Interval.of(IntervalText.parse(text)), wanted);
        }
        if (Types.isJson(wanted)) {
            return Constant.of(text);
        }
        if (compatibility == Compatibility.POSTGRESQL && Kind.of(wanted) == Kind.BINARY) {
            return Nodes.routine("_POSTGRESQL_BYTES", zone, List.of(Constant.of(text)));
        }
        if (compatibility == Compatibility.POSTGRESQL && Kind.of(wanted) == Kind.TIME) {
            return Constant.of(TextValues.parse(OFFSET.matcher(text).replaceFirst(""), wanted, zone.id()), wanted);
        }
        if (Kind.of(wanted).isRich()) {
            return TextValues.tryParse(text, wanted, zone.id())
                    .map(value -> Constant.of(value, wanted))
                    .orElseGet(() -> Constant.of(text));
        }
        if (Kind.of(wanted).isExactNumber()) {
            return NumberConstants.narrowest(TextValues.exact(text, wanted));
        }
        RelDataType type = Casts.isMoment(wanted)
                ? TextValues.momentType(text)
                        .flatMap(written -> wider(written, wanted))
                        .orElse(wanted)
                : wanted;
        return Constant.of(TextValues.parse(text, type, zone.id()), type);
    }

    private static Optional<RexNode> own(Operand operand) {
        if (operand instanceof Operand.Parameter parameter) {
            return Optional.ofNullable(parameter.value())
                    .filter(value -> !(value instanceof String))
                    .map(Coercion::constant);
        }
        return operand instanceof Operand.Typed typed ? Optional.of(typed.node()) : Optional.empty();
    }

    private static RexNode constant(Object value) {
        if (value instanceof BigDecimal decimal) {
            return NumberConstants.decimal(decimal);
        }
        Kind kind = Kind.PLAIN.stream()
                .filter(each -> each.javaClass().isInstance(value))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_PARAMETER.error(
                        "a parameter cannot be a " + value.getClass().getSimpleName()));
        return Constant.of(Values.isInfinite(value) ? value : toMicros(value), Types.of(kind));
    }

    private static Object toMicros(Object value) {
        if (value instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.MICROS);
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.truncatedTo(ChronoUnit.MICROS);
        }
        return value instanceof LocalTime time ? time.truncatedTo(ChronoUnit.MICROS) : value;
    }
}
