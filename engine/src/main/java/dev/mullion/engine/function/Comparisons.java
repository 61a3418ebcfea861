package dev.mullion.engine.function;

import dev.mullion.dialects.plan.Constant;
import dev.mullion.dialects.plan.Expressions;
import dev.mullion.dialects.plan.Form;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Comparisons. A constant is brought to a column's type wherever that is exact, since a cast would hide its index. */
record Comparisons(Coercion coercion) {
    /** A double holds every decimal of this many digits apart from its neighbours. */
    private static final int DOUBLE_DIGITS = 15;

    /** The greatest value of a type that is not above a constant, and whether it equals the constant. */
    private record Floor(RexNode value, boolean exact) {}

    RexNode compare(Form form, Operand left, Operand right, String place) {
        List<RexNode> nodes = operands(List.of(left, right), place);
        boolean mirrored = Constant.is(nodes.get(0))
                && (!Constant.is(nodes.get(1))
                        || Types.scale(nodes.get(0).getType())
                                > Types.scale(nodes.get(1).getType()));
        RexNode column = nodes.get(mirrored ? 1 : 0);
        Form facing = mirrored ? form.mirrored() : form;
        boolean below = facing == Form.LESS || facing == Form.LESS_OR_EQUAL;
        boolean above = facing == Form.GREATER || facing == Form.GREATER_OR_EQUAL;
        Optional<Floor> inexact =
                floor(nodes.get(mirrored ? 0 : 1), column.getType()).filter(floor -> !floor.exact());
        if (inexact.isPresent() && (below || above)) {
            return Nodes.test(
                    below ? Form.LESS_OR_EQUAL : Form.GREATER,
                    column,
                    inexact.get().value());
        }
        return Expressions.call(form, Types.BOOLEAN, inOneKind(nodes));
    }

    List<RexNode> comparable(List<Operand> operands, String place) {
        return inOneKind(operands(operands, place));
    }

    private List<RexNode> operands(List<Operand> operands, String place) {
        List<RexNode> nodes = coercion.together(operands, place);
        if (!Coercion.commonType(nodes).equals(Types.TEXT)) {
            return nodes;
        }
        // Beside text, JSON is the text that ->> gives.
        return nodes.stream()
                .map(node -> Types.isJson(node.getType()) ? JsonFunctions.text(node, "$") : node)
                .toList();
    }

    private List<RexNode> inOneKind(List<RexNode> nodes) {
        List<RexNode> columns =
                nodes.stream().filter(node -> !Constant.is(node)).toList();
        RelDataType wanted = Coercion.commonType(columns.isEmpty() ? nodes.subList(0, 1) : columns);
        List<RexNode> narrowed = nodes.stream()
                .map(node -> floor(node, wanted)
                        .filter(Floor::exact)
                        .map(Floor::value)
                        .orElse(node))
                .toList();
        RelDataType type = Coercion.commonType(narrowed);
        return narrowed.stream()
                .map(node -> Kind.of(type) == Kind.DECIMAL && Nodes.kind(node).isExactNumber()
                        ? Coercion.asDecimal(node)
                        : coercion.convert(node, type))
                .toList();
    }

    private Optional<Floor> floor(RexNode node, RelDataType type) {
        if (Nodes.isNull(node)) {
            return Optional.of(new Floor(Nodes.nothing(type), true));
        }
        return Nodes.constant(node)
                .filter(value -> !node.getType().equals(type))
                .flatMap(value -> {
                    if (Types.isNumber(type) && value instanceof Number number) {
                        return Kind.of(type).isFloating() ? asReal(number, type) : floorNumber(number, type);
                    }
                    return Casts.isMoment(type) && Casts.isMoment(node.getType())
                            ? floorMoment(value, Kind.of(type))
                            : Optional.empty();
                });
    }

    /** A REAL that is shown as 1.1 equals the literal 1.1, though it widens to 1.100000023841858. */
    private static Optional<Floor> asReal(Number number, RelDataType type) {
        float real = number.floatValue();
        boolean same = Kind.of(type) == Kind.REAL
                && Float.isFinite(real)
                && (number instanceof Double
                        ? real == number.doubleValue()
                        : Numbers.exact(real).compareTo(Numbers.exact(number)) == 0);
        return same ? Optional.of(new Floor(Constant.of(real, type), true)) : Optional.empty();
    }

    private static Optional<Floor> floorNumber(Number number, RelDataType type) {
        boolean floating = number instanceof Double || number instanceof Float;
        if (floating
                && !(Math.abs(number.doubleValue()) < Math.pow(10, DOUBLE_DIGITS)
                        && (Kind.of(type).isInteger() || type.getPrecision() <= DOUBLE_DIGITS))) {
            return Optional.empty();
        }
        BigDecimal exact = Numbers.exact(floating ? (Object) number.doubleValue() : number);
        BigDecimal floor = exact.setScale(Types.scale(type), RoundingMode.FLOOR);
        return Folding.cast(floor, type).map(value -> new Floor(Constant.of(value, type), floor.compareTo(exact) == 0));
    }

    private Optional<Floor> floorMoment(Object value, Kind kind) {
        ZoneId zone = coercion.zone().id();
        if (value instanceof Instant instant && kind != Kind.INSTANT && Moments.isClearOfClockChanges(instant, zone)) {
            return floorMoment(Moments.local(instant, zone), kind);
        }
        if (!(value instanceof LocalDateTime timestamp) || kind == Kind.INSTANT) {
            return Optional.empty();
        }
        if (kind == Kind.TIMESTAMP) {
            return Optional.of(new Floor(Constant.of(timestamp, Types.TIMESTAMP), true));
        }
        LocalDate date = Moments.date(timestamp);
        return Optional.of(
                new Floor(Constant.of(date, Types.DATE), Moments.timestamp(date).equals(timestamp)));
    }
}
