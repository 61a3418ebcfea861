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
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Slot;
import dev.mullion.plan.TableIndex;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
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
        RelNode template = Rewriter.moveFilters(Plans.filter(filters.get(0).to().plan(), conditions), new RuleTrace());
        return new KeyNarrowing(filters, Scans.within(template).size() > 1 ? unsought(template) : template);
    }

    /**
     * Where a join gives an index its first column, PostgreSQL would search that index once for each key of a later column, and
     * for each joined row. It does not seek by an OR, and the NULLs that this lets through find no partner.
     */
    private static RelNode unsought(RelNode node) {
        if (!(node instanceof Filter filter && filter.getInput() instanceof Scan scan)) {
            return Plans.mapInputs(node, KeyNarrowing::unsought);
        }
        List<RexNode> conjuncts = Expressions.conjuncts(filter.getCondition());
        Set<String> fixed = conjuncts.stream()
                .filter(test -> Expressions.is(test, Form.EQUALS) || Expressions.is(test, Form.IN))
                .filter(test -> Expressions.inputs(test).cardinality() == 1)
                .map(test -> name(scan, test))
                .collect(Collectors.toSet());
        return Plans.filter(scan, Each.map(conjuncts, test -> {
            if (slot(test).isEmpty() || Expressions.inputs(test).cardinality() != 1) {
                return test;
            }
            List<TableIndex> serving =
                    Each.filter(scan.table().indexes(), index -> index.columns().contains(name(scan, test)));
            return serving.isEmpty()
                            || serving.stream()
                                    .anyMatch(index ->
                                            fixed.contains(index.columns().get(0)))
                    ? test
                    : Expressions.test(
                            Form.OR,
                            test,
                            Expressions.test(
                                    Form.IS_NULL, Expressions.operands(test).get(0)));
        }));
    }

    /** That of the one column which a test reads. */
    private static String name(Scan scan, RexNode test) {
        return scan.columns().get(Expressions.inputs(test).nth(0)).name();
    }

    private static OptionalInt slot(RexNode test) {
        return Expressions.is(test, Form.IN)
                ? Slot.number(Expressions.operands(test).get(1))
                : OptionalInt.empty();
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
                OptionalInt slot = slot(call);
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
