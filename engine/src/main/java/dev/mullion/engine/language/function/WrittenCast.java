package dev.mullion.engine.language.function;

import com.google.common.math.LongMath;
import dev.mullion.engine.value.Moments;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * A cast as a query writes it.
 *
 * @param spelling the type's name, in lower case and without its size
 * @param size the first number after that name
 * @param literal whether it is a typed literal
 */
public record WrittenCast(RelDataType type, String spelling, OptionalInt size, boolean lenient, boolean literal) {
    private static final Pattern ZONED = Pattern.compile(
            "\\s*(\\d{4}-\\d+-\\d+(?:[ T][\\d:.]+)?) ?(?<![-T])([A-Za-z][\\w/+-]*|[+-]\\d\\d:\\d\\d)\\s*");
    private static final Map<String, Integer> DAYS = Map.of("yesterday", -1, "today", 0, "tomorrow", 1);
    private static final int TIME_DIGITS = 6;

    public Operand apply(Operand operand, Functions functions) {
        boolean foreign = functions.compatibility() != Compatibility.MULLION;
        Operand whole = (foreign ? special(operand, functions) : Optional.<Operand>empty())
                .orElseGet(() -> functions.explicitCast(operand, type, lenient));
        boolean oneCharacter = foreign && !literal && (spelling.equals("char") || spelling.equals("character"));
        if (type.equals(CatalogType.CODE)) {
            return functions.cast(functions.call("LEFT", List.of(whole, Operand.of(Constant.of(1)))), type);
        }
        if (type.equals(Types.TEXT) && (size.isPresent() || oneCharacter)) {
            return functions.call("LEFT", List.of(whole, Operand.of(Constant.of(size.orElse(1)))));
        }
        boolean stamp = Kind.of(type) == Kind.TIMESTAMP || Kind.of(type) == Kind.INSTANT;
        return foreign && stamp && size.orElse(TIME_DIGITS) < TIME_DIGITS
                ? Operand.of(rounded(functions.value(whole)))
                : whole;
    }

    private Optional<Operand> special(Operand operand, Functions functions) {
        boolean trino = functions.compatibility() == Compatibility.TRINO;
        if (Kind.of(type) == Kind.DECIMAL && size.isEmpty()) {
            return Optional.of(
                    trino && !literal
                            ? functions.explicitCast(operand, Types.decimal(Types.MAX_PRECISION, 0), lenient)
                            : Operand.of(ForeignCasts.withAllDigits(functions.coercion(), operand)));
        }
        if (Types.isJson(type) && literal) {
            return Optional.of(functions.cast(operand, type));
        }
        return Operand.literalText(operand)
                .filter(_text -> Casts.isMoment(type) && !lenient)
                .flatMap(text -> trino
                        ? inZone(text, functions)
                        : relative(text, functions).or(() -> inZone(text, functions)));
    }

    private Optional<Operand> relative(String text, Functions functions) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (!word.equals("now") && !DAYS.containsKey(word)) {
            return Optional.empty();
        }
        Operand moment = word.equals("now")
                ? functions.call("NOW", List.of())
                : functions.apply(
                        Operator.PLUS,
                        functions.call("CURRENT_DATE", List.of()),
                        Operand.of(Constant.of(DAYS.getOrDefault(word, 0))));
        return Optional.of(functions.cast(moment, type));
    }

    /** In Trino a literal keeps its zone, and has one even if its type does not say so. */
    private Optional<Operand> inZone(String text, Functions functions) {
        Matcher parts = ZONED.matcher(text);
        boolean trino = functions.compatibility() == Compatibility.TRINO;
        if (!parts.matches()
                || !(Kind.of(type) == Kind.INSTANT || (trino && literal && Kind.of(type) == Kind.TIMESTAMP))) {
            return Optional.empty();
        }
        ZoneConversions zone = trino || !Character.isLetter(parts.group(2).charAt(0))
                ? ZoneConversions.named(parts.group(2))
                : PostgreSqlZones.named(parts.group(2));
        RexNode instant =
                zone.toInstant(functions.value(functions.cast(new Operand.Text(parts.group(1)), Types.TIMESTAMP)));
        return Optional.of(Operand.of(trino ? functions.coercion().zone().labelled(instant, zone) : instant));
    }

    private RexNode rounded(RexNode time) {
        long unit = LongMath.pow(10, TIME_DIGITS - size.orElseThrow());
        RexNode origin = ZoneConversions.UTC.convert(Constant.of(Moments.EPOCH, Types.TIMESTAMP), Nodes.kind(time));
        return Nodes.like(
                Scalar.BUCKET, Nodes.like(Scalar.ADD_MICROS, time, Constant.of(unit / 2)), Constant.of(unit), origin);
    }
}
