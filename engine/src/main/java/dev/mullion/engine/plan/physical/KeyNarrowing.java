package dev.mullion.engine.plan.physical;

import com.google.common.collect.Maps;
import dev.mullion.engine.plan.place.KeepRule;
import dev.mullion.engine.plan.rewrite.Rewriter;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Slot;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * A source's part of a plan, made ready for join keys.
 *
 * @param template the part with each filter's condition as low as it can stand, and a {@link Slot} for its keys
 */
public record KeyNarrowing(List<KeyFilter> filters, RelNode template) {
    /** The filters all narrow one part. */
    static KeyNarrowing of(List<KeyFilter> filters) {
        List<RexNode> conditions =
                Each.index(filters.size(), slot -> filters.get(slot).condition(slot));
        return new KeyNarrowing(
                filters, Rewriter.moveFilters(Plans.filter(filters.get(0).to().plan(), conditions), new RuleTrace()));
    }

    /** Whether the source would take some keys. Whatever is slow in its part has been accepted already. */
    boolean isTaken(QueryScope scope) {
        return KeepRule.objectionTo(
                                Plans.operators(template), filters.get(0).to().convention(), Pushdown.ALWAYS)
                        .isEmpty()
                && with(Maps.toMap(filters, filter -> List.of(filter.anyKey())), scope)
                        .isPresent();
    }

    /** The fragment of the rows that have one of each given filter's keys; absent if the source cannot be told those. */
    public Optional<Fragment.Streamed> with(Map<KeyFilter, List<Object>> keys, QueryScope scope) {
        RexShuttle filling = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                OptionalInt slot = Expressions.is(call, Form.IN)
                        ? Slot.number(call.getOperands().get(1))
                        : OptionalInt.empty();
                if (slot.isEmpty()) {
                    return super.visitCall(call);
                }
                KeyFilter filter = filters.get(slot.getAsInt());
                List<RexNode> operands = new ArrayList<>(call.getOperands().subList(0, 1));
                keys.getOrDefault(filter, List.of()).forEach(key -> operands.add(filter.constant(key)));
                // Whatever the keys were, NULL is none of them.
                return Expressions.call(operands.size() > 1 ? Form.IN : Form.IS_NOT_NULL, Types.BOOLEAN, operands);
            }
        };
        return filters.get(0)
                .to()
                .convention()
                .translate(filled(template, filling), scope)
                .streamed();
    }

    private static RelNode filled(RelNode node, RexShuttle filling) {
        return Plans.mapInputs(node, input -> filled(input, filling)).accept(filling);
    }
}
