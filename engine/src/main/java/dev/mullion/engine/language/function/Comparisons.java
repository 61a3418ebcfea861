package dev.mullion.engine.language.function;

import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Moments;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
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
        boolean orders = form != Form.EQUALS && form != Form.NOT_EQUALS && form != Form.NOT_DISTINCT;
        if ((form == Form.EQUALS || form == Form.NOT_EQUALS)
                && (hasTwoReadings(left, right) || hasTwoReadings(right, left))) {
            RexNode among = in(hasTwoReadings(left, right) ? List.of(left, right) : List.of(right, left));
            return form == Form.EQUALS ? among : Nodes.test(Form.NOT, among);
        }
        List<RexNode> nodes = operands(List.of(left, right), orders, place);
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
        // A column of 38 digits may prove to have more decimals, which a rounded bound would misjudge.
        if (inexact.isPresent() && (below || above) && !Digits.mayOverflow(column.getType())) {
            return Nodes.test(
                    below ? Form.LESS_OR_EQUAL : Form.GREATER,
                    column,
                    inexact.get().value());
        }
        List<RexNode> alike = inOneKind(nodes);
        return coercion.fitting()
                .order(alike.get(0), alike.get(1))
                .map(order -> form == Form.NOT_DISTINCT
                        ? notDistinct(order, alike)
                        : Expressions.test(form, order, Nodes.number(0, order.getType())))
                .orElseGet(() -> Expressions.call(form, Types.BOOLEAN, alike));
    }

    private boolean hasTwoReadings(Operand json, Operand literal) {
        return new RichOperands(coercion, "=").hasTwoReadings(json, literal);
    }

    private static RexNode notDistinct(RexNode order, List<RexNode> both) {
        RexNode bothNull = Expressions.and(Each.map(both, node -> Expressions.test(Form.IS_NULL, node)));
        return Expressions.call(
                Form.COALESCE,
                Types.BOOLEAN,
                List.of(Expressions.test(Form.EQUALS, order, Nodes.number(0, order.getType())), bothNull));
    }

    /** Whether the first operand equals any of the others. */
    RexNode in(List<Operand> operands) {
        List<Operand> all = new ArrayList<>(operands);
        operands.stream()
                .skip(1)
                .filter(candidate -> hasTwoReadings(operands.get(0), candidate))
                .map(RichOperands::asJsonString)
                .forEach(all::add);
        List<RexNode> nodes = comparable(all, false, "IN");
        if (nodes.stream()
                .skip(1)
                .anyMatch(candidate ->
                        coercion.fitting().order(nodes.get(0), candidate).isPresent())) {
            return Expressions.or(all.stream()
                    .skip(1)
                    .map(candidate -> compare(Form.EQUALS, all.get(0), candidate, "IN"))
                    .toList());
        }
        return Expressions.call(Form.IN, Types.BOOLEAN, nodes);
    }

    List<RexNode> comparable(List<Operand> operands, boolean orders, String place) {
        return inOneKind(operands(operands, orders, place));
    }

    private List<RexNode> operands(List<Operand> operands, boolean orders, String place) {
        List<RexNode> nodes = coercion.together(new RichOperands(coercion, place).compared(operands, orders), place);
        if (!Coercion.commonType(nodes).equals(Types.TEXT)) {
            return nodes;
        }
        // Beside text, JSON is the text that ->> gives.
        return Each.map(nodes, node -> Types.isJson(node.getType()) ? JsonFunctions.text(node, "$") : node);
    }

    private List<RexNode> inOneKind(List<RexNode> nodes) {
        List<RexNode> columns = Each.filter(nodes, node -> !Constant.is(node));
        RelDataType wanted = Coercion.commonType(columns.isEmpty() ? nodes.subList(0, 1) : columns);
        List<RexNode> narrowed = Each.map(
                nodes,
                node -> floor(node, wanted)
                        .filter(Floor::exact)
                        .map(Floor::value)
                        .orElse(node));
        RelDataType type = Coercion.commonType(narrowed);
        return Each.map(
                narrowed,
                node -> Kind.of(type) == Kind.DECIMAL && Nodes.kind(node).isExactNumber()
                        ? Coercion.asDecimal(node)
                        : coercion.convert(node, type));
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
                        : Decimals.exact(real).compareTo(Decimals.exact(number)) == 0);
        return same ? Optional.of(new Floor(Constant.of(real, type), true)) : Optional.empty();
    }

    private static Optional<Floor> floorNumber(Number number, RelDataType type) {
        boolean floating = number instanceof Double || number instanceof Float;
        if (floating
                && !(Math.abs(number.doubleValue()) < Math.pow(10, DOUBLE_DIGITS)
                        && (Kind.of(type).isInteger() || type.getPrecision() <= DOUBLE_DIGITS))) {
            return Optional.empty();
        }
        BigDecimal exact = Decimals.exact(floating ? (Object) number.doubleValue() : number);
        BigDecimal floor = exact.setScale(Types.scale(type), RoundingMode.FLOOR);
        return ConstantFolding.cast(floor, type)
                .map(value -> new Floor(Constant.of(value, type), floor.compareTo(exact) == 0));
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
