package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Averages;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Frame;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Writes a function over many rows, for a group or a window.
 *
 * @param frame absent for a group
 * @param parts the text of the placeholders that only aggregates and windows have
 */
record AggregateWriter(
        PlanWriter plans, List<Term> columns, boolean distinct, Optional<Frame> frame, Map<String, String> parts) {

    Term write(Aggregation function, List<RexNode> arguments) {
        if (function == Aggregation.AVG && Averages.needsParts(arguments)) {
            plans.speller().require(feature(function, Kind.of(arguments.get(0).getType())));
            List<Term> halves =
                    Each.map(List.of(Aggregation.SUM, Aggregation.COUNT), part -> write(part, arguments.subList(0, 1)));
            return new ExpressionWriter(plans, halves)
                    .write(Averages.of(
                            arguments,
                            new RexInputRef(0, halves.get(0).sql().type()),
                            new RexInputRef(1, Types.BIGINT)));
        }
        ExpressionWriter expressions = new ExpressionWriter(plans, columns);
        List<Term> written = expressions.writeAll(arguments);
        boolean tellsApart = function == Aggregation.GROUPING || (function == Aggregation.COUNT && distinct);
        if (tellsApart) {
            plans.speller().require(feature(function, written.get(0).sql().kind()));
        }
        Term result = spell(
                        function,
                        tellsApart ? List.of(apart(written.get(0))) : written,
                        function.resultType(Expressions.types(arguments)))
                .nullable(!function.neverNull());
        if (!Digits.mayFade(function, arguments, frame.map(Frame::width).orElse(OptionalLong.empty()))) {
            return result;
        }
        return expressions.significant(
                result,
                Digits.mayVanish(arguments.get(0).getType()) ? List.of(write(Aggregation.SUM, arguments)) : List.of());
    }

    private Term spell(Aggregation function, List<Term> arguments, RelDataType type) {
        List<Sql> values = Each.map(arguments, plans.speller()::value);
        SpelledCall call = new SpelledCall(plans.speller(), values, type, frame, distinct, parts);
        String text = plans.speller().spell(feature(function, function.subject(Each.map(values, Sql::type))), call);
        return Term.computed(text, type, false, arguments)
                .with(frame.isPresent() ? Term.Trait.WINDOW : Term.Trait.AGGREGATE);
    }

    private Feature feature(Aggregation function, Kind kind) {
        return frame.isPresent() ? new Feature.OfWindow(function, kind) : new Feature.OfGroup(function, kind);
    }

    /** A key stands in for a value that equals others of another text. It is labelled a number, which every dialect compares as it is. */
    private Term apart(Term value) {
        return plans.speller()
                .mergedKey(value)
                .map(key -> Term.computed(key, Types.BIGINT, false, List.of(value)))
                .orElse(value);
    }
}
