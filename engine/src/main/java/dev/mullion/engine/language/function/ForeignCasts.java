package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The casts whose result PostgreSQL or Trino has otherwise than {@link Casts}. */
final class ForeignCasts {
    /** All that Trino reads, where Mullion reads more. */
    private static final Map<Kind, String> TRINO_SPELLINGS = Map.of(
            Kind.INTEGER,
            "\\s*[+-]?\\d+\\s*",
            Kind.BIGINT,
            "\\s*[+-]?\\d+\\s*",
            Kind.BOOLEAN,
            "(?i)true|false|t|f|1|0",
            Kind.DATE,
            "\\s*\\d+-\\d+-\\d+\\s*");

    private ForeignCasts() {}

    static RexNode cast(Coercion coercion, RexNode node, RelDataType target, boolean orNull) {
        RexNode ready = Nodes.isNull(node)
                ? node
                : switch (coercion.compatibility()) {
                    case MULLION -> node;
                    case POSTGRESQL -> postgreSql(coercion, node, target);
                    case TRINO -> trino(coercion, node, target, orNull);
                };
        return new Casts(coercion.zone()).cast(ready, target, orNull);
    }

    /** A decimal of the value's own digits, which is what NUMERIC with no precision means. */
    static RexNode withAllDigits(Coercion coercion, Operand operand) {
        RexNode node = coercion.near(operand, Types.of(Kind.DECIMAL));
        if (Types.isNumber(node.getType()) && Nodes.kind(node).isExactNumber()) {
            return Coercion.asDecimal(node);
        }
        if (Nodes.kind(node).isFloating()) {
            return coercion.fitting().roundedNumber(routine("_SURE_DIGITS", coercion, node));
        }
        if (Nodes.kind(node).carrier() != Carrier.TEXT || Types.isInterval(node.getType())) {
            return coercion.convert(node, Types.of(Kind.DECIMAL));
        }
        return coercion.fitting()
                .number(Nodes.kind(node).holdsJson() ? JsonFunctions.scalarText(node) : Nodes.cast(node, Types.TEXT));
    }

    /** The nearest whole number, and of two the even one. It is written with FLOOR, which every source has. */
    static RexNode halfEven(RexNode number) {
        UnaryOperator<RexNode> half = value -> Nodes.like(Scalar.DIVIDE, value, Constant.of(2.0, Types.DOUBLE));
        RexNode floor = Nodes.like(Scalar.FLOOR, number);
        RexNode rest = Nodes.like(Scalar.MINUS, number, floor);
        RexNode tie = Constant.of(0.5, Types.DOUBLE);
        RexNode odd = Nodes.test(Form.NOT_EQUALS, half.apply(floor), Nodes.like(Scalar.FLOOR, half.apply(floor)));
        return Nodes.choose(
                Expressions.or(List.of(
                        Nodes.test(Form.GREATER, rest, tie),
                        Expressions.and(List.of(Nodes.test(Form.EQUALS, rest, tie), odd)))),
                Nodes.like(Scalar.CEIL, number),
                floor);
    }

    /** The value as one that Mullion's own cast takes to PostgreSQL's result. */
    private static RexNode postgreSql(Coercion coercion, RexNode node, RelDataType target) {
        Kind from = Nodes.kind(node);
        Kind to = Kind.of(target);
        if (from.isFloating() && to.isExactNumber()) {
            return to.isInteger() ? halfEven(Nodes.cast(node, Types.DOUBLE)) : routine("_SURE_DIGITS", coercion, node);
        }
        if (from == Kind.TEXT && to == Kind.BINARY) {
            return routine("_POSTGRESQL_BYTES", coercion, node);
        }
        if (from == Kind.INET && to == Kind.TEXT) {
            RexNode text = Nodes.cast(node, Types.TEXT);
            Function<String, RexNode> has =
                    sign -> Nodes.call(Scalar.LIKE, Types.BOOLEAN, text, Constant.of("%" + sign + "%"));
            return Nodes.concat(
                    text,
                    Nodes.choose(
                            has.apply("/"),
                            Constant.of(""),
                            Nodes.choose(has.apply(":"), Constant.of("/128"), Constant.of("/32"))));
        }
        boolean spelledOtherwise = from.isFloating()
                || from.holdsJson()
                || Set.of(Kind.BINARY, Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT).contains(from)
                || Types.isDuration(node.getType())
                || node.getType().equals(Types.of(Kind.DECIMAL));
        return to == Kind.TEXT && spelledOtherwise ? routine("_POSTGRESQL_TEXT", coercion, node) : node;
    }

    private static RexNode trino(Coercion coercion, RexNode node, RelDataType target, boolean orNull) {
        Kind from = Nodes.kind(node);
        Kind to = Kind.of(target);
        if (from == Kind.TEXT && TRINO_SPELLINGS.containsKey(to)) {
            RexNode readable = Nodes.call(
                    Scalar.REGEXP_LIKE, Types.BOOLEAN, node, Constant.of("^(?:" + TRINO_SPELLINGS.get(to) + ")$"));
            return orNull
                    ? Expressions.where(readable, node)
                    : Nodes.unless(
                            Nodes.test(Form.NOT, readable), "cannot read the text as " + Types.name(target), node);
        }
        if (to == Kind.JSON && (from == Kind.TEXT || from == Kind.DATE)) {
            return routine("TO_JSON", coercion, node);
        }
        if (to != Kind.TEXT) {
            return node;
        }
        if (from == Kind.TIME || from == Kind.TIMESTAMP || from == Kind.INSTANT) {
            throw ErrorCode.UNSUPPORTED.error(
                    "in Trino the text of a time depends on its precision, which Mullion does not keep; use DATE_FORMAT or FORMAT_DATETIME");
        }
        if (from == Kind.JSON) {
            return Nodes.call(Scalar.JSON_VALUE, Types.TEXT, node, Constant.of("$"));
        }
        return from.isFloating() || Types.isInterval(node.getType()) ? routine("_TRINO_TEXT", coercion, node) : node;
    }

    private static RexNode routine(String name, Coercion coercion, RexNode operand) {
        return Nodes.routine(name, coercion.zone(), List.of(NestedFunctions.storable(coercion, operand)));
    }
}
