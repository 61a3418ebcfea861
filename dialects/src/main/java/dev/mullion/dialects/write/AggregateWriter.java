package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Averages;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Writes a function over many rows, for a group or a window.
 *
 * @param feature the call as the capability tables list it
 * @param plain spells a function of written arguments, giving a type
 */
record AggregateWriter(
        PlanWriter plans,
        List<Term> columns,
        boolean distinct,
        OptionalLong rows,
        Function<Kind, Feature> feature,
        Plain plain) {
    /** The dialect's own form of one call. */
    @FunctionalInterface
    interface Plain {
        Term write(Aggregation function, List<Term> arguments, RelDataType type);
    }

    Term write(Aggregation function, List<RexNode> arguments) {
        if (function == Aggregation.AVG && Averages.needsParts(arguments)) {
            plans.speller().require(feature.apply(Kind.of(arguments.get(0).getType())));
            List<Term> parts = Stream.of(Aggregation.SUM, Aggregation.COUNT)
                    .map(part -> write(part, arguments.subList(0, 1)))
                    .toList();
            return new ExpressionWriter(plans, parts)
                    .write(Averages.of(
                            arguments,
                            new RexInputRef(0, parts.get(0).sql().type()),
                            new RexInputRef(1, Types.BIGINT)));
        }
        ExpressionWriter expressions = new ExpressionWriter(plans, columns);
        List<Term> written = expressions.writeAll(arguments);
        boolean tellsApart = function == Aggregation.GROUPING || (function == Aggregation.COUNT && distinct);
        if (tellsApart) {
            plans.speller().require(feature.apply(written.get(0).sql().kind()));
        }
        Term result = plain.write(
                        function,
                        tellsApart ? List.of(apart(written.get(0))) : written,
                        function.resultType(Expressions.types(arguments)))
                .nullable(!function.neverNull());
        if (!Digits.mayFade(function, arguments, rows)) {
            return result;
        }
        return expressions.significant(
                result,
                Digits.mayVanish(arguments.get(0).getType()) ? List.of(write(Aggregation.SUM, arguments)) : List.of());
    }

    /** A key stands in for a value that equals others of another text. It is labelled a number, which every dialect compares as it is. */
    private Term apart(Term value) {
        return plans.speller()
                .mergedKey(value)
                .map(key -> Term.computed(key, Types.BIGINT, false, List.of(value)))
                .orElse(value);
    }
}
