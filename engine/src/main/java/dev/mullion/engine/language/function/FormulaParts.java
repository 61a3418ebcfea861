package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The functions that only formulas and the binder call. Their names start with an underscore. */
final class FormulaParts {
    /** Reads a time whose offset must be the session's, since no value keeps one. */
    static final String IN_OWN_ZONE = "_FROM_ISO8601_HERE";

    private FormulaParts() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "_UNLESS",
                "(boolean, message, value)",
                arguments ->
                        Nodes.unless(arguments.condition(0), arguments.setting(1, "message", ""), arguments.value(2)));
        table.add("_HALF_EVEN", "(number)", arguments -> ForeignCasts.halfEven(arguments.floating(0)));
        table.add(
                "_ALL_DIGITS",
                "(value)",
                arguments -> ForeignCasts.withAllDigits(arguments.coercion(), arguments.get(0)));
        table.add("_IN_DAYS", new FunctionDefinition("(interval)", arguments -> Intervals.inDays(arguments.value(0))));
        table.add("_MICROS", "(interval)", arguments -> Intervals.micros(arguments.interval(0)));
        table.add(
                "_DURATION",
                "(number)",
                arguments -> Nodes.cast(Nodes.cast(arguments.number(0), Types.BIGINT), Types.DURATION));
        table.add(
                "_IN_ZONE",
                "(timestamp, zone)",
                arguments -> Nodes.cast(
                        withAnyOffset(arguments.zone().convert(arguments.moment(0), Kind.INSTANT)),
                        Types.zoned(arguments.zone(1).id().normalized())));
        table.add(
                "_POSTGRESQL_ZONE",
                "(zone)",
                arguments -> Constant.of(PostgreSqlZones.named(arguments.setting(0, "time zone", "UTC"))
                        .id()
                        .getId()));
        table.add("_JSONB_TEXT", "(json)", arguments -> JsonFunctions.jsonbText(arguments.json(0)));
        table.add("_FIELD", "(row, integer)", arguments -> {
            RexNode row = arguments.value(0);
            int field = arguments.integerSetting(1, "position") - 1;
            if (field < 0 || field >= Types.names(row.getType()).size()) {
                throw ErrorCode.INVALID_ARGUMENT.error("the row has no field at position " + (field + 1));
            }
            return field(arguments, field);
        });
        for (Form test : List.of(Form.IS_NULL, Form.IS_NOT_NULL)) {
            table.add(
                    "_EVERY_FIELD_" + test.name(),
                    "(row)",
                    arguments -> Expressions.and(Each.index(
                            Types.names(arguments.value(0).getType()).size(),
                            index -> Nodes.test(test, field(arguments, index)))));
        }
        // A product is checked for the digits that rounding leaves it, and a cast is not.
        table.add(
                "_ROUNDED_LIKE",
                "(number, number)",
                arguments -> Expressions.call(
                        Scalar.TIMES,
                        arguments.value(1).getType(),
                        arguments.value(0),
                        NumberConstants.decimal(BigDecimal.ONE)));
        // The first number, with as many decimals as any of the others has.
        table.add("_AT_SCALE", "(number, number, ...)", arguments -> {
            RelDataType type = arguments.value(0).getType();
            int scale = IntStream.range(1, arguments.size())
                    .map(index -> Types.scale(arguments.value(index).getType()))
                    .max()
                    .orElseThrow();
            return Nodes.cast(
                    arguments.value(0),
                    Types.decimal(
                            Math.min(Types.MAX_PRECISION, type.getPrecision() - Types.scale(type) + scale + 1), scale));
        });
        table.add("_TRY", "(value)", arguments -> {
            RexNode value = arguments.value(0);
            return Nodes.choose(Failures.of(value), Nodes.nothing(value.getType()), value);
        });
    }

    /** The offset of a text makes no difference to an instant that is about to be given another zone. */
    private static RexNode withAnyOffset(RexNode instant) {
        List<RexNode> operands = Expressions.operands(instant);
        return Expressions.is(instant, Scalar.ROUTINE) && operands.get(0).equals(Constant.of(IN_OWN_ZONE))
                ? Expressions.call(
                        Scalar.ROUTINE,
                        instant.getType(),
                        Constant.of("_FROM_ISO8601"),
                        operands.get(1),
                        operands.get(2))
                : instant;
    }

    private static RexNode field(Arguments arguments, int index) {
        RexNode row = arguments.value(0);
        return NestedFunctions.part(
                arguments.fitting(),
                Types.parts(row.getType()).get(index),
                type -> Expressions.call(
                        Scalar.JSON_FIELD,
                        type,
                        row,
                        Constant.of("a field"),
                        Constant.of(Types.names(row.getType()).get(index))));
    }
}
