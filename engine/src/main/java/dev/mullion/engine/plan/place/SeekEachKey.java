package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Carrier;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * WINDOW-004. The first n rows of each key in an order are among the first n that have a value to order by and the first n that
 * have none, so the window or DISTINCT ON needs no others. With an index on the key and that value, the source finds them in a
 * few steps for each key. It must not fire for a function other than ROW_NUMBER, whose ties could bring more rows, and does only
 * where the keys are few, no other column is filtered, and the source takes the whole search.
 */
public final class SeekEachKey extends Rule<RelNode> {
    private static final double LEAST_ROWS = 20_000;
    private static final double LEAST_ROWS_FOR_EACH_FOUND = 50;

    private final Catalog catalog;
    private final QueryScope scope;

    public SeekEachKey(Catalog catalog, QueryScope scope) {
        super("WINDOW-004", RelNode.class);
        this.catalog = catalog;
        this.scope = scope;
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        Optional<RelNode> result = node instanceof DistinctOn first
                ? sought(first.getInput(), first.keys(), first.order(), 1)
                        .map(rows -> Plans.withInputs(first, List.of(rows)))
                : node instanceof Filter filter ? belowFilter(filter) : Optional.empty();
        result.ifPresent(_plan -> trace.record(code(), () -> "looked up each key's first rows by an index"));
        return result;
    }

    private Optional<RelNode> belowFilter(Filter filter) {
        RelNode input = filter.getInput();
        boolean picks = Plans.onlyPicks(input);
        if (!((picks ? input.getInput(0) : input) instanceof Windowing window)
                || window.call().function() != Aggregation.ROW_NUMBER) {
            return Optional.empty();
        }
        return Expressions.conjuncts(filter.getCondition()).stream()
                .map(conjunct -> picks
                        ? Expressions.substitute(
                                conjunct, column -> Plans.expressions(input).get(column.getIndex()))
                        : conjunct)
                .flatMap(conjunct -> bound(conjunct, Expressions.lastColumn(window)).stream())
                .min(Comparator.naturalOrder())
                .flatMap(count -> sought(
                        window.getInput(),
                        window.call().partition(),
                        window.call().order(),
                        count))
                .<RelNode>map(rows -> new Windowing(rows, window.call()))
                .map(ranked ->
                        Plans.withInputs(filter, List.of(picks ? Plans.withInputs(input, List.of(ranked)) : ranked)));
    }

    private static Optional<Long> bound(RexNode conjunct, RexNode number) {
        List<RexNode> sides = Expressions.operands(conjunct);
        return Stream.of(Form.EQUALS, Form.LESS, Form.LESS_OR_EQUAL).anyMatch(form -> Expressions.is(conjunct, form))
                        && sides.get(0).equals(number)
                        && Constant.is(sides.get(1))
                        && Constant.value(sides.get(1)) instanceof Long most
                        && most > 0
                ? Optional.of(most)
                : Optional.empty();
    }

    /** Rows of the input among which are the first so many of each key. */
    private Optional<RelNode> sought(RelNode input, List<Integer> keys, List<SortKey> order, long count) {
        if (input instanceof Project project && Plans.onlyPicks(project)) {
            IntUnaryOperator below =
                    column -> ((RexInputRef) project.getProjects().get(column)).getIndex();
            return sought(
                            project.getInput(),
                            Each.map(keys, below::applyAsInt),
                            Each.map(order, key -> key.renumber(below)),
                            count)
                    .map(rows -> Plans.withInputs(project, List.of(rows)));
        }
        if (keys.size() != 1
                || order.isEmpty()
                || !((input instanceof Filter ? input.getInput(0) : input) instanceof Scan scan)) {
            return Optional.empty();
        }
        int key = keys.get(0);
        int value = order.get(0).column();
        List<RexNode> conditions =
                input instanceof Filter filter ? Expressions.conjuncts(filter.getCondition()) : List.of();
        Estimate estimate = RowEstimates.estimate(input);
        // Text is ordered by its bytes here, and an index by its collation.
        boolean suits = scan.table()
                        .isIndexedBy(
                                List.of(scan.indexes().get(key), scan.indexes().get(value)))
                && Carrier.of(scan.columns().get(value).type()) != Carrier.TEXT
                && Subquery.within(input).isEmpty()
                && !Plans.isCorrelated(input)
                && conditions.stream()
                        .allMatch(each -> RexUtil.isDeterministic(each)
                                && ImmutableBitSet.of(key, value).contains(Expressions.inputs(each)))
                && estimate.rows()
                        >= Math.max(
                                LEAST_ROWS,
                                estimate.columns().get(key).most() * (double) count * LEAST_ROWS_FOR_EACH_FOUND);
        SourceConvention source = catalog.source(scan.table().source()).convention();
        if (!suits
                || source.pushdown() != Pushdown.AUTO
                || !(source.profile().dialect() instanceof Dialect dialect)
                || !dialect.seeksEachKey()) {
            return Optional.empty();
        }
        RexNode column = Expressions.column(scan, key);
        RelNode distinct = new Grouping(input, keys, List.of());
        RelNode each = first(
                scan,
                Each.concat(
                        conditions,
                        List.of(Expressions.test(Form.EQUALS, column, new OuterValue(0, column.getType())))),
                order,
                count);
        RelNode found = Plans.pick(
                new Lateral(distinct, Subquery.rows(each, Expressions.columns(distinct)), false),
                Each.index(Plans.width(scan), place -> place + 1));
        RelNode all = scan.columns().get(key).nullable()
                ? Plans.unionAll(List.of(
                        found,
                        first(
                                scan,
                                Each.concat(conditions, List.of(Expressions.test(Form.IS_NULL, column))),
                                order,
                                count)))
                : found;
        return Optional.of(all).filter(search -> source.translate(search, scope) instanceof Translation.Exact);
    }

    private static RelNode first(Scan scan, List<RexNode> conditions, List<SortKey> order, long count) {
        SortKey leading = order.get(0);
        List<SortKey> asIndexed = Each.concat(
                List.of(new SortKey(leading.column(), leading.descending(), leading.descending())),
                order.subList(1, order.size()));
        Function<List<RexNode>, RelNode> top = more -> new Ordering(
                Plans.filter(scan.copy(scan.getCluster(), scan.indexes()), Each.concat(conditions, more)),
                asIndexed,
                0,
                OptionalLong.of(count),
                false);
        return leading.nullsFirst() == leading.descending()
                        || !scan.columns().get(leading.column()).nullable()
                ? top.apply(List.of())
                : Plans.unionAll(Each.map(
                        List.of(Form.IS_NOT_NULL, Form.IS_NULL),
                        form -> top.apply(
                                List.of(Expressions.test(form, Expressions.column(scan, leading.column()))))));
    }
}
