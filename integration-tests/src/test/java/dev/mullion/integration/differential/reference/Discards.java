package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Relation;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks for a faulty value in the rows that a query discards. An engine may run a condition before the filter, join
 * or grouping that is written below it, so each expression is tried on every row that could reach it in any order.
 */
final class Discards {
    private final Reference reference = new Reference();
    private final Scalars scalars = new Scalars((relation, outer) -> {
        candidates(relation, outer);
        return reference.rows(relation, outer);
    });

    boolean meetFault(Relation relation) {
        try {
            candidates(relation, Row.EMPTY);
        } catch (Undecided undecided) {
            return true;
        }
        return scalars.metFault() || reference.scalars().metFault();
    }

    private List<Row> candidates(Relation relation, Row outer) {
        if (relation instanceof Relation.Stored stored) {
            // The row of NULLs is the one an outer join adds; it also stands for a constant computed once, up front.
            return both(reference.rows(stored, outer), List.of(outer.with(stored.columns(), place -> null)));
        }
        if (relation instanceof Relation.Joined joined) {
            List<Row> right = padded(joined.right(), outer);
            List<Row> pairs = padded(joined.left(), outer).stream()
                    .flatMap(left -> right.stream().map(left::with))
                    .toList();
            pairs.forEach(pair -> scalars.value(joined.condition(), pair));
            return pairs;
        }
        if (relation instanceof Relation.Lateral lateral) {
            return padded(lateral.left(), outer).stream()
                    .flatMap(row -> padded(lateral.right(), row).stream().map(row::with))
                    .toList();
        }
        if (relation instanceof Relation.Walk walk) {
            return reference.walk(walk, candidates(walk.start(), outer), candidates(walk.links(), outer), outer);
        }
        if (relation instanceof Relation.Combined combined) {
            return both(
                    reference.aligned(combined, candidates(combined.left(), outer), Relation.Aligned::left),
                    reference.aligned(combined, candidates(combined.right(), outer), Relation.Aligned::right));
        }
        Relation.Step step = (Relation.Step) relation;
        List<Row> input = candidates(step.input(), outer);
        if (step instanceof Relation.Where where) {
            input.forEach(row -> scalars.value(where.condition(), row));
        } else if (step instanceof Relation.Extended extended) {
            return input.stream()
                    .map(row -> row.with(extended.name(), scalars.value(extended.value(), row)))
                    .toList();
        } else if (step instanceof Relation.Windowed windowed) {
            return both(reference.rows(step, outer), unmeasured(input, windowed.name(), windowed.measure()));
        } else if (step instanceof Relation.Grouped grouped) {
            for (Relation.Aggregated each : grouped.aggregates()) {
                if (!outer.equals(Row.EMPTY)) {
                    // A subquery that becomes a join also adds up the groups that no outer row asks for.
                    Aggregates.over(input, each.measure(), scalars);
                }
                input = unmeasured(input, each.name(), each.measure());
            }
            Row mask = grouped.mask().map(name -> Row.EMPTY.with(name, null)).orElse(Row.EMPTY);
            return both(
                    reference.rows(step, outer),
                    input.stream().map(row -> row.with(mask)).toList());
        }
        return input;
    }

    private List<Row> padded(Relation relation, Row outer) {
        return both(candidates(relation, outer), List.of(outer.with(relation.columns(), place -> null)));
    }

    private List<Row> unmeasured(List<Row> rows, String name, Measure measure) {
        for (Row row : rows) {
            measure.arguments().forEach(argument -> scalars.value(argument, row));
            measure.filter().ifPresent(filter -> scalars.value(filter, row));
        }
        return rows.stream().map(row -> row.with(name, null)).toList();
    }

    private static List<Row> both(List<Row> first, List<Row> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
