package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;

/** Prepares the operands of a comparison, where one has a rule of its own. Text beside such a value is read as its type. */
record RichOperands(Coercion coercion, String place) {
    /** Whether a quoted literal beside JSON may mean a string as well as the number, boolean or null that it spells. */
    boolean hasTwoReadings(Operand json, Operand literal) {
        return coercion.compatibility() != Compatibility.POSTGRESQL
                && Coercion.typeOf(json).filter(Types::isJson).isPresent()
                && Operand.literalText(literal)
                        .filter(text -> !text.matches("(?s)\\s*[\\[{\"].*") && JsonText.isValid(text))
                        .isPresent();
    }

    static Operand asJsonString(Operand literal) {
        return Operand.of(
                Constant.of(JsonText.quoted(Operand.literalText(literal).orElseThrow()), Types.JSON));
    }

    /** Fails for a type whose order is not known. */
    static void requireOrder(RelDataType type, String place) {
        if (!Types.isOrdered(type)) {
            throw ErrorCode.TYPE_MISMATCH.error(place
                    + " needs the order of a value that Mullion knows only by its text; CAST it to VARCHAR to go by that text,"
                    + " or to the type that it means, or declare its type under columns");
        }
    }

    List<Operand> compared(List<Operand> operands, boolean orders) {
        List<RelDataType> types = operands.stream()
                .flatMap(operand -> Coercion.typeOf(operand).stream())
                .distinct()
                .toList();
        if (orders) {
            types.forEach(type -> requireOrder(type, place));
        }
        if (types.contains(Types.FLAG) && types.contains(Types.BOOLEAN)) {
            return converted(operands, Types.BOOLEAN::equals, Types.FLAG);
        }
        if (!types.isEmpty() && types.stream().allMatch(Types::isInterval)) {
            return intervals(operands);
        }
        List<RelDataType> rich = Each.filter(types, type -> Kind.of(type).isRich());
        if (rich.isEmpty() || types.stream().anyMatch(type -> Carrier.of(type) != Carrier.TEXT)) {
            return operands;
        }
        RelDataType type = rich.stream()
                .reduce((left, right) ->
                        common(left, right, orders).orElseThrow(() -> Coercion.mismatch(place, operands)))
                .orElseThrow();
        boolean besideText = types.contains(Types.TEXT);
        // Labels are equal as their texts are, and beside text JSON is the text that ->> gives.
        if (besideText && (Types.holdsJson(type) || (Kind.of(type) == Kind.ENUM && !orders))) {
            return operands;
        }
        return Each.map(converted(operands, Types.TEXT::equals, type), operand -> literal(operand, type));
    }

    private static Optional<RelDataType> common(RelDataType left, RelDataType right, boolean orders) {
        return Types.holdsJson(left) && Types.holdsJson(right)
                ? Coercion.nested(left, right)
                : Coercion.wider(left, right)
                        .filter(type -> !orders || Kind.of(type).isRich());
    }

    private Operand literal(Operand operand, RelDataType type) {
        Optional<String> text = Operand.literalText(operand);
        if (text.isEmpty()) {
            return operand;
        }
        if (operand instanceof Operand.Parameter parameter) {
            parameter.placed().accept(type);
        }
        return Types.isJson(type) && !JsonText.isValid(text.get())
                ? asJsonString(operand)
                : Operand.of(Constant.of(
                        TextValues.parse(text.get(), type, coercion.zone().id()), type));
    }

    /** Unless one is a column's or a function's interval, their lengths are compared, which every source can do. */
    private List<Operand> intervals(List<Operand> operands) {
        if (operands.stream()
                .anyMatch(operand -> operand instanceof Operand.Typed typed
                        && typed.node().getType().equals(Types.INTERVAL)
                        && !Constant.is(typed.node()))) {
            return operands;
        }
        return operands.stream()
                .map(operand -> coercion.near(operand, Types.DURATION))
                .map(value ->
                        Operand.of(Types.isDuration(value.getType()) ? value : Intervals.length(Intervals.of(value))))
                .toList();
    }

    private List<Operand> converted(List<Operand> operands, Predicate<RelDataType> from, RelDataType to) {
        return Each.map(
                operands,
                operand -> Coercion.typeOf(operand).filter(from).isPresent()
                        ? Operand.of(coercion.convert(coercion.value(operand), to))
                        : operand);
    }
}
