package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The operands of one call, read as the types that its function takes. Not safe for use by two threads. */
final class Arguments {
    private final String name;
    private final String signature;
    private final List<Operand> operands;
    private final Coercion coercion;
    private final Supplier<Instant> now;
    private boolean nullSetting;

    Arguments(String name, String signature, List<Operand> operands, Coercion coercion, Supplier<Instant> now) {
        this.name = name;
        this.signature = signature;
        this.operands = operands;
        this.coercion = coercion;
        this.now = now;
    }

    String name() {
        return name;
    }

    int size() {
        return operands.size();
    }

    List<Operand> all() {
        return operands;
    }

    Operand get(int index) {
        return operands.get(index);
    }

    Coercion coercion() {
        return coercion;
    }

    DecimalFitting fitting() {
        return coercion.fitting();
    }

    ZoneConversions zone() {
        return coercion.zone();
    }

    RexNode now() {
        return Constant.of(now.get(), Types.INSTANT);
    }

    /** Whether the operand has a type of its own that passes the test. */
    boolean is(int index, Predicate<RelDataType> test) {
        return Coercion.typeOf(get(index)).filter(test).isPresent();
    }

    boolean isUntyped(int index) {
        return Coercion.typeOf(get(index)).isEmpty();
    }

    RexNode value(int index) {
        return coercion.value(get(index));
    }

    RexNode text(int index) {
        return Nodes.cast(read(index, Types.TEXT, type -> Carrier.of(type) == Carrier.TEXT), Types.TEXT);
    }

    RexNode text(int index, String absent) {
        return index < size() ? text(index) : Constant.of(absent);
    }

    /** Any value, cast to text. */
    RexNode shown(int index) {
        return ForeignCasts.cast(coercion, value(index), Types.TEXT, false);
    }

    RexNode json(int index) {
        return is(index, Types::holdsJson) ? value(index) : text(index);
    }

    RexNode condition(int index) {
        return coercion.to(get(index), Types.BOOLEAN).orElseThrow(this::mismatch);
    }

    /** A number of a kind that arithmetic takes; an operand with no type is read as near the given one. */
    RexNode number(int index, RelDataType wanted) {
        RexNode node = read(index, wanted, type -> Types.isNumber(type) || Types.isJson(type));
        if (Types.isJson(node.getType())) {
            return fitting().number(JsonFunctions.scalarText(node));
        }
        return Nodes.kind(node) == Kind.REAL ? Nodes.cast(node, Types.DOUBLE) : node;
    }

    RexNode number(int index) {
        return number(index, Types.of(Kind.DECIMAL));
    }

    RexNode floating(int index) {
        return coercion.to(get(index), Types.DOUBLE).orElseThrow(this::mismatch);
    }

    RexNode integer(int index) {
        return Nodes.cast(
                read(
                        index,
                        Types.INTEGER,
                        type -> Types.isNumber(type) && Kind.of(type).isExactNumber() && Types.scale(type) == 0),
                Types.INTEGER);
    }

    /** The operand as what a word of a signature names. */
    RexNode as(int index, String word) {
        return word.equals("text") ? text(index) : word.equals("integer") ? integer(index) : floating(index);
    }

    /** A date, a timestamp or an instant; a literal is the one that it spells. */
    RexNode moment(int index) {
        return read(index, spelled(index), Casts::isMoment);
    }

    /** A {@link #moment} or a time of day. */
    RexNode temporal(int index) {
        boolean time = is(index, Types.TIME::equals)
                || Operand.literalText(get(index))
                        .flatMap(text -> TextValues.tryParse(text, Types.TIME, zone().id()))
                        .isPresent();
        return time ? coercion.near(get(index), Types.TIME) : moment(index);
    }

    Operand.Interval interval(int index) {
        if (get(index) instanceof Operand.Interval interval) {
            return interval;
        }
        Optional<String> text = Operand.literalText(get(index));
        return text.isPresent()
                ? Operand.Interval.of(IntervalText.parse(text.get()))
                : Intervals.of(read(index, Types.DURATION, Types::isInterval));
    }

    /**
     * A constant that settles what the call does, such as a unit. A NULL, which is also what a parameter is while a
     * statement is prepared, makes the whole call NULL; the stand-in then serves only to find its type.
     */
    String setting(int index, String what, String standIn) {
        return (String) setting(text(index), what, standIn);
    }

    int integerSetting(int index, String what) {
        return (Integer) setting(integer(index), what, 0);
    }

    Object setting(RexNode node, String what, Object standIn) {
        if (!Constant.is(node)) {
            throw invalid("needs a constant " + what);
        }
        nullSetting |= Nodes.isNull(node);
        return Nodes.constant(node).orElse(standIn);
    }

    boolean hasNullSetting() {
        return nullSetting;
    }

    TimeUnits unit(int index) {
        return TimeUnits.named(setting(index, "unit", "day"));
    }

    ZoneConversions zone(int index) {
        return index < size() ? ZoneConversions.named(setting(index, "time zone", "UTC")) : zone();
    }

    /** The same call of other operands. */
    Arguments with(List<Operand> others) {
        return new Arguments(name, signature, others, coercion, now);
    }

    MullionException mismatch() {
        return Functions.mismatch(name, signature, operands);
    }

    /** An error whose words follow the function's name. */
    MullionException invalid(String detail) {
        return ErrorCode.INVALID_ARGUMENT.error(name + " " + detail);
    }

    private RelDataType spelled(int index) {
        return Operand.literalText(get(index))
                .flatMap(TextValues::momentType)
                .orElse(
                        IntStream.range(0, operands.size()).anyMatch(other -> is(other, Types.INSTANT::equals))
                                ? Types.INSTANT
                                : Types.TIMESTAMP);
    }

    RexNode read(int index, RelDataType wanted, Predicate<RelDataType> accepted) {
        if (!isUntyped(index) && !is(index, accepted)) {
            throw mismatch();
        }
        RexNode node = coercion.near(get(index), wanted);
        if (!accepted.test(node.getType())) {
            throw mismatch();
        }
        return node;
    }
}
