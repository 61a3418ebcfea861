package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Key;
import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Parts;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.model.Relation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Evaluates a relation a step at a time, in the order written, with nested loops. */
public final class Reference {
    private final Scalars scalars = new Scalars(this::rows);

    Reference() {}

    public static Answer answer(Query query) {
        List<List<Object>> rows;
        try {
            List<Column> columns = query.relation().columns();
            rows = new Reference()
                    .rows(query.relation(), Row.EMPTY).stream()
                            .map(row -> row.get(columns))
                            .toList();
        } catch (Undecided undecided) {
            return undecided.answer();
        }
        Fault fault = Fault.among(rows.stream().flatMap(List::stream).toList());
        if (fault == null) {
            return new Answer.Rows(rows);
        }
        return fault == Fault.AVOIDABLE ? new Answer.Open() : new Answer.Failure();
    }

    /** Whether a value is faulty in any row, even one that is discarded, so that a run may fail. */
    public static boolean mayFail(Query query) {
        return new Discards().meetFault(query.relation()) || monitorsNotFinite(query);
    }

    /** The monitors refuse NaN and the infinities. */
    private static boolean monitorsNotFinite(Query query) {
        return Parts.within(query).anyMatch(part -> part instanceof Double number && !Double.isFinite(number))
                && (query.algebra()
                        || Parts.within(query)
                                .anyMatch(
                                        Set.of(Measure.Name.RANGE, Measure.Name.EWMA, Measure.Name.EWMVAR)::contains));
    }

    Scalars scalars() {
        return scalars;
    }

    List<Row> rows(Relation relation, Row outer) {
        if (relation instanceof Relation.Stored stored) {
            List<Column> columns = stored.columns();
            return stored.table().rows().stream()
                    .map(values -> outer.with(columns, values::get))
                    .toList();
        }
        if (relation instanceof Relation.Joined joined) {
            return join(joined, rows(joined.left(), outer), rows(joined.right(), outer));
        }
        if (relation instanceof Relation.Lateral lateral) {
            return rows(lateral.left(), outer).stream()
                    .flatMap(row -> {
                        List<Row> partners = rows(lateral.right(), row);
                        return partners.isEmpty() && lateral.keepsAll()
                                ? Stream.of(row.with(lateral.right().columns(), place -> null))
                                : partners.stream().map(row::with);
                    })
                    .toList();
        }
        if (relation instanceof Relation.Walk walk) {
            return walk(walk, rows(walk.start(), outer), rows(walk.links(), outer), outer);
        }
        if (relation instanceof Relation.Combined combined) {
            return combine(
                    combined,
                    aligned(combined, rows(combined.left(), outer), Relation.Aligned::left),
                    aligned(combined, rows(combined.right(), outer), Relation.Aligned::right));
        }
        Relation.Step step = (Relation.Step) relation;
        return step(step, rows(step.input(), outer), outer);
    }

    private List<Row> step(Relation.Step step, List<Row> input, Row outer) {
        if (step instanceof Relation.Where where) {
            return input.stream()
                    .filter(row -> scalars.holds(where.condition(), row))
                    .toList();
        }
        if (step instanceof Relation.Extended extended) {
            return input.stream()
                    .map(row -> row.with(extended.name(), scalars.value(extended.value(), row)))
                    .toList();
        }
        if (step instanceof Relation.Windowed windowed) {
            return window(windowed, input);
        }
        if (step instanceof Relation.Top top) {
            return Order.split(input, top.partition()).stream()
                    .flatMap(part -> sorted(part, top.order(), true).stream().limit(top.count()))
                    .toList();
        }
        if (step instanceof Relation.Firsts firsts) {
            return step(new Relation.Top(firsts.input(), 1, firsts.keys(), firsts.order()), input, outer);
        }
        if (step instanceof Relation.Grouped grouped) {
            return group(grouped, input, outer);
        }
        if (step instanceof Relation.Chosen chosen && chosen.distinct()) {
            return distinct(input, chosen.columns());
        }
        if (step instanceof Relation.Sorted sort) {
            List<Row> rows = sorted(input, sort.order(), false);
            List<Column> columns = sort.columns();
            for (int place = 1; place < rows.size(); place++) {
                if (Order.by(sort.order()).compare(rows.get(place - 1), rows.get(place)) == 0
                        && !rows.get(place - 1)
                                .get(columns)
                                .equals(rows.get(place).get(columns))) {
                    throw new Undecided(new Answer.Ambiguous());
                }
            }
            return rows.stream()
                    .skip(sort.offset().orElse(0))
                    .limit(sort.limit().orElse(rows.size()))
                    .toList();
        }
        return input;
    }

    List<Row> walk(Relation.Walk walk, List<Row> start, List<Row> links, Row outer) {
        List<Column> columns = walk.columns();
        List<Row> rows = new ArrayList<>();
        List<Object> nodes = start.stream().map(row -> row.get(walk.first())).toList();
        for (int depth = 0; depth <= Relation.Walk.STEPS; depth++) {
            Row deep = outer.with(columns.get(1).name(), BigDecimal.valueOf(depth));
            List<Row> reached = nodes.stream()
                    .map(node -> deep.with(columns.get(0).name(), node))
                    .toList();
            List<Row> kept = walk.all() ? reached : distinct(reached, columns);
            rows.addAll(kept);
            nodes = kept.stream()
                    .limit(depth < Relation.Walk.STEPS ? kept.size() : 0)
                    .flatMap(row -> links.stream().filter(link -> scalars.holds(walk.link(), row.with(link))))
                    .map(link -> link.get(walk.to()))
                    .toList();
        }
        return rows;
    }

    private List<Row> window(Relation.Windowed window, List<Row> input) {
        List<Row> rows = new ArrayList<>();
        for (List<Row> part : Order.split(input, window.partition())) {
            List<Row> sorted = sorted(part, window.order(), window.measure().countsRows(window.frame()));
            Partition partition = new Partition(sorted, window, scalars);
            for (int place = 0; place < sorted.size(); place++) {
                rows.add(sorted.get(place).with(window.name(), partition.valueAt(place)));
            }
        }
        return rows;
    }

    private static List<Row> sorted(List<Row> rows, List<Key> order, boolean untied) {
        List<Column> columns = order.stream().map(Key::column).toList();
        if (Order.split(rows, columns).size() < rows.size() && untied) {
            throw new Undecided(new Answer.Ambiguous());
        }
        return rows.stream().sorted(Order.by(order)).toList();
    }

    private List<Row> group(Relation.Grouped grouped, List<Row> input, Row outer) {
        List<Column> keys = grouped.keys();
        List<Row> rows = new ArrayList<>();
        // A bit for each key that a set leaves out, the last key's lowest, as GROUPING gives it.
        for (int mask = 0; mask < 1 << keys.size(); mask++) {
            boolean wanted = switch (grouped.sets()) {
                case ONE -> mask == 0;
                case ROLLUP -> Integer.bitCount(mask + 1) == 1;
                case CUBE -> true;
                case EACH_ALONE -> Integer.bitCount(mask) == keys.size() - 1;
            };
            if (wanted) {
                rows.addAll(groupingSet(grouped, mask, input, outer));
            }
        }
        return rows;
    }

    private List<Row> groupingSet(Relation.Grouped grouped, int mask, List<Row> input, Row outer) {
        List<Column> keys = grouped.keys();
        List<Column> set = keys.stream()
                .filter(key -> (mask >> (keys.size() - 1 - keys.indexOf(key))) % 2 == 0)
                .toList();
        List<Row> rows = new ArrayList<>();
        for (List<Row> group : set.isEmpty() ? List.of(input) : Order.split(input, set)) {
            Row row = outer.with(
                    keys, place -> set.contains(keys.get(place)) ? group.get(0).get(keys.get(place)) : null);
            for (Relation.Aggregated each : grouped.aggregates()) {
                row = row.with(each.name(), Aggregates.over(group, each.measure(), scalars));
            }
            rows.add(grouped.mask().isPresent() ? row.with(grouped.mask().get(), BigDecimal.valueOf(mask)) : row);
        }
        return rows;
    }

    private List<Row> join(Relation.Joined joined, List<Row> left, List<Row> right) {
        List<Row> rows = new ArrayList<>();
        boolean[] leftMatched = new boolean[left.size()];
        boolean[] rightMatched = new boolean[right.size()];
        for (int first = 0; first < left.size(); first++) {
            for (int second = 0; second < right.size(); second++) {
                Row pair = left.get(first).with(right.get(second));
                if (scalars.holds(joined.condition(), pair)) {
                    rows.add(pair);
                    leftMatched[first] = true;
                    rightMatched[second] = true;
                }
            }
        }
        boolean full = joined.pairing() == Relation.Pairing.FULL;
        if (full || joined.pairing() == Relation.Pairing.LEFT) {
            rows.addAll(unmatched(left, leftMatched, joined.right().columns()));
        }
        if (full || joined.pairing() == Relation.Pairing.RIGHT) {
            rows.addAll(unmatched(right, rightMatched, joined.left().columns()));
        }
        return rows;
    }

    private static List<Row> unmatched(List<Row> rows, boolean[] matched, List<Column> missing) {
        return IntStream.range(0, rows.size())
                .filter(place -> !matched[place])
                .mapToObj(place -> rows.get(place).with(missing, column -> null))
                .toList();
    }

    /** One side's rows, under the names and in the types of the set operation. */
    List<Row> aligned(Relation.Combined combined, List<Row> rows, Function<Relation.Aligned, Column> own) {
        List<Column> columns = combined.columns();
        return rows.stream()
                .map(row -> row.with(
                        columns,
                        place -> scalars.noted(Conversions.widen(
                                row.get(own.apply(combined.aligned().get(place))),
                                columns.get(place).type()))))
                .toList();
    }

    private static List<Row> combine(Relation.Combined combined, List<Row> left, List<Row> right) {
        List<Column> columns = combined.columns();
        if (combined.combination() == Relation.Combination.UNION) {
            List<Row> both = Stream.concat(left.stream(), right.stream()).toList();
            return combined.all() ? both : distinct(both, columns);
        }
        List<Row> rows = new ArrayList<>();
        List<Row> unused = new ArrayList<>(right);
        for (Row row : combined.all() ? left : distinct(left, columns)) {
            Optional<Row> match = unused.stream()
                    .filter(other -> Order.same(row, other, columns))
                    .findFirst();
            match.ifPresent(unused::remove);
            if (match.isPresent() == (combined.combination() == Relation.Combination.INTERSECT)) {
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<Row> distinct(List<Row> rows, List<Column> columns) {
        return Order.split(rows, columns).stream().map(part -> part.get(0)).toList();
    }
}
