package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.function.WrittenCast;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** Binds the expressions that Calcite's tree has no node for. */
record ExtensionBinder(ExpressionBinder binder) {
    static WrittenCast written(Extension.Cast cast) {
        return new WrittenCast(
                cast.type(),
                cast.spelling(),
                cast.size(),
                cast.mode() == Extension.Cast.Mode.LENIENT,
                cast.mode() == Extension.Cast.Mode.LITERAL);
    }

    Operand bind(Extension extension) {
        Functions functions = binder.functions();
        if (extension instanceof Extension.Cast cast) {
            return written(cast)
                    .apply(new CatalogCasts(binder).operandFor(binder.bind(cast.operand()), cast.type()), functions);
        }
        if (extension instanceof Extension.IntervalText interval) {
            return Functions.interval(interval.text());
        }
        if (extension instanceof Extension.IntervalFields fields) {
            Operand.Interval interval = Functions.interval(fields.text(), fields.firstUnit(), fields.lastUnit());
            // Trino's day is 24 hours in any zone.
            return functions.compatibility() == Compatibility.TRINO
                            && Constant.of(0).equals(interval.months())
                    ? Operand.of(functions.length(interval))
                    : interval;
        }
        if (extension instanceof Extension.IntervalCount interval) {
            return functions.interval(binder.bind(interval.count()), interval.unit());
        }
        if (extension instanceof Extension.AtTimeZone shift) {
            return apply(Operator.AT_TIME_ZONE, shift.operand(), shift.zone());
        }
        if (extension instanceof Extension.Power power) {
            return functions.call("POWER", binder.bind(List.of(power.base(), power.exponent())));
        }
        if (extension instanceof Extension.Array array) {
            return functions.apply(Operator.ARRAY, binder.bind(array.elements()));
        }
        if (extension instanceof Extension.ArrayOf array) {
            return new SubqueryBinder(binder).array(array.query());
        }
        if (extension instanceof Extension.Slice slice) {
            return apply(Operator.SLICE, slice.array(), slice.first(), slice.last());
        }
        if (extension instanceof Extension.Infix infix) {
            return infix.symbol().equals("OVERLAPS")
                    ? overlaps(infix)
                    : apply(Operator.of(infix.symbol()), infix.left(), infix.right());
        }
        if (extension instanceof Extension.Member member) {
            return new DocumentPaths(binder.environment().binding())
                    .follow(binder.output(member.operand(), "the value"), List.of(member.field()), false)
                    .operand();
        }
        if (extension instanceof Extension.Arrow arrow) {
            return apply(arrow.asText() ? Operator.JSON_GET_TEXT : Operator.JSON_GET, arrow.operand(), arrow.key());
        }
        throw ErrorCode.SYNTAX.error(
                extension instanceof Extension.AsOf
                        ? "the condition of an ASOF JOIN is equalities and one inequality, with AND between them"
                        : "this cannot stand here");
    }

    private Operand overlaps(Extension.Infix infix) {
        if (RowValues.parts(infix.left()).size() != 2
                || RowValues.parts(infix.right()).size() != 2) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "OVERLAPS stands between two pairs, each a start and an end or a length");
        }
        List<Operand> ends = binder.bind(Each.concat(RowValues.parts(infix.left()), RowValues.parts(infix.right())));
        RelDataType type = binder.functions().commonType(List.of(ends.get(0), ends.get(2)), "OVERLAPS");
        return binder.formulas()
                .call(
                        "_OVERLAPS",
                        ends.stream()
                                .map(end -> PlanConstants.isUntyped(end)
                                        ? binder.functions()
                                                .cast(end, Kind.of(type) == Kind.TEXT ? Types.INSTANT : type)
                                        : end)
                                .toArray(Operand[]::new));
    }

    private Operand apply(Operator operator, SqlNode... operands) {
        return binder.formulas().apply(operator, binder.bind(List.of(operands)));
    }
}
