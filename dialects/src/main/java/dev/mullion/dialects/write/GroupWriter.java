package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes GROUP BY. */
record GroupWriter(PlanWriter plans, Speller speller) {

    Select write(Grouping grouping) {
        speller.require(Clause.GROUP_BY);
        Select input = plans.write(grouping.getInput());
        Select select = needsWrapping(input, grouping) ? plans.wrap(input) : input;
        List<Term> items = new ArrayList<>();
        for (int key : grouping.keys()) {
            Term term = shown(select.items.get(key), grouping);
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

    /** A group whose values differ in their text shows the least. */
    private Term shown(Term key, Grouping grouping) {
        Optional<String> merged = speller.mergedKey(key);
        if (merged.isEmpty()) {
            return key;
        }
        Sql text = speller.value(key.typed(Types.TEXT));
        String least =
                speller.spell(new Feature.OfGroup(Aggregation.MIN, Kind.TEXT), speller.call(List.of(text), Types.TEXT));
        String value =
                grouping.isPlain() ? least : "CASE WHEN GROUPING(" + merged.get() + ") = 0 THEN " + least + " END";
        return Term.computed(value, key.sql().type(), false, List.of(key)).with(Term.Trait.AGGREGATE);
    }

    /** The column makes itself selectable, and its equality key splits what the source would take for one value. */
    private List<String> keys(Grouping grouping, List<Term> columns) {
        return grouping.keys().stream()
                .map(columns::get)
                .flatMap(key -> speller.mergedKey(key)
                        .map(Stream::of)
                        .orElseGet(() -> Stream.of(speller.value(key).text(), speller.equalityKey(speller.value(key)))))
                .distinct()
                .toList();
    }

    private String sets(Grouping grouping, List<Term> columns) {
        speller.require(Clause.GROUPING_SETS);
        grouping.keys().stream()
                .map(columns::get)
                .filter(key -> speller.mergedKey(key).isEmpty())
                .forEach(key -> plans.requireOwnEquality(key, Clause.GROUPING_SETS));
        return grouping.sets().stream()
                .map(set -> set.stream()
                        .map(key -> speller.mergedKey(columns.get(key))
                                .orElse(columns.get(key).sql().text()))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
    }

    private Term aggregate(GroupCall call, List<Term> columns) {
        if (call.distinct()) {
            speller.require(Clause.DISTINCT_AGGREGATE);
        }
        String order =
                call.order().isEmpty() ? "" : " ORDER BY " + String.join(", ", speller.orderBy(call.order(), columns));
        return new AggregateWriter(plans, columns, call.distinct(), Optional.empty(), Map.of("order", order))
                .write(call.function(), call.arguments());
    }
}
