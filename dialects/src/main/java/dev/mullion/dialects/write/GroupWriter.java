package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.plan.GroupCall;
import dev.mullion.dialects.plan.Grouping;
import dev.mullion.dialects.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes GROUP BY. */
final class GroupWriter {
    private final PlanWriter plans;
    private final Speller speller;

    GroupWriter(PlanWriter plans) {
        this.plans = plans;
        this.speller = plans.speller();
    }

    Select write(Grouping grouping) {
        speller.require(Clause.GROUP_BY);
        Select input = plans.write(grouping.getInput());
        Select select = needsWrapping(input, grouping) ? plans.wrap(input) : input;
        List<Term> items = new ArrayList<>();
        for (int key : grouping.keys()) {
            Term term = select.items.get(key);
            items.add(grouping.isPlain() ? term : term.nullable(true));
        }
        grouping.calls().forEach(call -> items.add(aggregate(call, select.items)));
        select.groupBy = grouping.isPlain() ? keys(grouping, select.items) : List.of(sets(grouping, select.items));
        select.orderBy = List.of();
        select.grouped = true;
        select.items = items;
        if (!items.isEmpty() || !grouping.isPlain()) {
            return select;
        }
        // Nothing is asked of the one row, but SQL gives it only for an aggregate.
        select.items = List.of(Term.computed("COUNT(*)", Types.BIGINT, false, List.of()));
        Select oneRow = plans.wrap(select);
        oneRow.items = List.of();
        return oneRow;
    }

    /**
     * Keys become plain columns, since databases differ in which expressions over a key they see as grouped. An
     * aggregate of only outer values would belong to the outer query.
     */
    private boolean needsWrapping(Select select, Grouping grouping) {
        Predicate<Term> awkward = term -> term.isCostly() || term.has(Term.Trait.OUTER) || term.isFixed();
        return !select.isPlain()
                || !grouping.isPlain()
                || select.any(grouping.keys(), key -> !key.bare())
                || grouping.calls().stream()
                        .anyMatch(call -> select.any(call.inputs(), awkward)
                                || (call.distinct()
                                        && select.any(
                                                call.inputs(),
                                                term -> !speller.dialect().takesRepeatedKey(term.sql()))));
    }

    /** The column makes itself selectable, and its equality key splits what the source would take for one value. */
    private List<String> keys(Grouping grouping, List<Term> columns) {
        return grouping.keys().stream()
                .map(key -> speller.value(columns.get(key)))
                .flatMap(value -> Stream.of(value.text(), speller.equalityKey(value)))
                .distinct()
                .toList();
    }

    private String sets(Grouping grouping, List<Term> columns) {
        speller.require(Clause.GROUPING_SETS);
        grouping.keys().forEach(key -> plans.requireOwnEquality(columns.get(key), Clause.GROUPING_SETS));
        return grouping.sets().stream()
                .map(set -> set.stream()
                        .map(key -> columns.get(key).sql().text())
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
    }

    private Term aggregate(GroupCall call, List<Term> columns) {
        List<Term> arguments = new ExpressionWriter(plans, columns).writeAll(call.arguments());
        if (call.distinct()) {
            speller.require(Clause.DISTINCT_AGGREGATE);
        }
        String order =
                call.order().isEmpty() ? "" : " ORDER BY " + String.join(", ", speller.orderBy(call.order(), columns));
        SpelledCall spelled = new SpelledCall(
                speller,
                arguments.stream().map(speller::value).toList(),
                call.type(),
                Optional.empty(),
                call.distinct(),
                Map.of("order", order));
        String text = speller.spell(
                new Feature.OfGroup(call.function(), call.function().subject(call.arguments())), spelled);
        return Term.computed(text, call.type(), false, arguments)
                .with(Term.Trait.AGGREGATE)
                .nullable(!call.function().neverNull());
    }
}
