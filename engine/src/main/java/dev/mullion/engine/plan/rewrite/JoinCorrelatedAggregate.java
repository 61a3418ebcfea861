package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Series;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * SUBQUERY-001. A subquery that aggregates the rows whose keys equal the outer row's gives, for each key, what a grouping by
 * those keys gives; for a key with no rows, NULL or a count of 0, as a left join does. A source would compute it anew for each
 * outer row. It must not fire where an expression below could fail on a key that no outer row has, and does only where the
 * outer rows would read more than the whole input twice, or would ask about the same few keys many times.
 */
final class JoinCorrelatedAggregate extends Rule<RelNode> {
    private static final double LEAST_ROWS_READ = 1e6;

    /** A row that an index finds costs about as much as so many that are scanned. */
    private static final double COST_OF_SEEKING = 10;

    private static final double LEAST_ROWS_SOUGHT = LEAST_ROWS_READ / COST_OF_SEEKING;

    private static final double LEAST_ASKINGS_OF_A_KEY = 4;
    private static final Set<Aggregation> COUNTS = EnumSet.of(Aggregation.COUNT, Aggregation.COUNT_ROWS);
    private static final Set<Aggregation> PLAIN =
            EnumSet.of(Aggregation.SUM, Aggregation.AVG, Aggregation.MIN, Aggregation.MAX);

    private static final Predicate<RexNode> ASKS =
            conjunct -> Expressions.has(conjunct, part -> Subquery.of(part).isPresent());

    private final JoinReduction reduction;
    private final boolean limited;

    /**
     * A plan without its equalities to outer values.
     *
     * @param keys for each of those, the outer value's index and the plan's column
     * @param rowsEach how many rows the plan read for one outer row
     */
    private record Lifted(RelNode plan, List<Map.Entry<Integer, Integer>> keys, double rowsEach, double rowsInAll) {
        Lifted under(RelNode other, IntUnaryOperator column) {
            return new Lifted(
                    other,
                    Each.map(keys, key -> Map.entry(key.getKey(), column.applyAsInt(key.getValue()))),
                    rowsEach,
                    rowsInAll);
        }
    }

    /** In a plan that is limited, few outer rows may ever be asked about. */
    JoinCorrelatedAggregate(JoinReduction reduction, boolean limited) {
        super("SUBQUERY-001", RelNode.class);
        this.reduction = reduction;
        this.limited = limited;
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        if (node instanceof Join join
                && join.getJoinType() == JoinRelType.INNER
                && !Subquery.within(join).isEmpty()) {
            List<RexNode> on = Expressions.conjuncts(join.getCondition());
            RelNode pairs = Plans.join(
                    join.getLeft(),
                    join.getRight(),
                    JoinRelType.INNER,
                    Expressions.and(Each.filter(on, ASKS.negate())));
            return JoinKeys.hasEquality((Join) pairs)
                    ? apply(Plans.filter(pairs, Each.filter(on, ASKS)), trace)
                    : Optional.empty();
        }
        if (!(node instanceof Filter || node instanceof Project)
                || Subquery.within(node).isEmpty()
                || Plans.isCorrelated(node)) {
            return Optional.empty();
        }
        List<RexNode> conjuncts =
                node instanceof Filter filter ? Expressions.conjuncts(filter.getCondition()) : List.of();
        RelNode outer = Plans.filter(node.getInput(0), Each.filter(conjuncts, ASKS.negate()));
        // A source tests a list of keys before it asks about each row.
        double outerRows = RowEstimates.of(Plans.filter(
                outer, Each.filter(conjuncts, test -> Subquery.listOf(test).isPresent())));
        RelNode joined = outer;
        Map<RexNode, RexNode> values = new HashMap<>();
        for (RexNode call : Plans.parts(node).distinct().toList()) {
            joined = join(joined, call, outerRows, values).orElse(joined);
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        trace.record(
                code(),
                () -> "computed a subquery's aggregate once for all keys, and joined it to the rows that ask for it");
        RexShuttle replacing = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                return values.containsKey(call) ? values.get(call) : super.visitCall(call);
            }
        };
        return Optional.of(
                node instanceof Project project
                        ? Plans.project(
                                joined,
                                replacing.visitList(project.getProjects()),
                                project.getRowType().getFieldNames())
                        : Plans.pick(
                                Plans.filter(joined, replacing.visitList(Each.filter(conjuncts, ASKS))),
                                Each.index(Plans.width(outer), column -> column)));
    }

    /** The rows joined to the call's aggregates, if it is such a subquery. Adds what then stands for it. */
    private Optional<RelNode> join(RelNode rows, RexNode call, double outerRows, Map<RexNode, RexNode> values) {
        RelNode plan = Subquery.of(call)
                .filter(subquery -> subquery.question() == Subquery.Question.VALUE)
                .map(Subquery::plan)
                .orElse(null);
        List<RexNode> operands = Expressions.operands(call);
        if (plan == null
                || Plans.readsOuter(plan)
                || Plans.has(plan, each -> !Subquery.within(each).isEmpty())
                || !operands.stream().allMatch(HarmlessExpressions::is)
                || !((plan instanceof Project ? plan.getInput(0) : plan) instanceof Grouping total)
                || !total.keys().isEmpty()
                || !isPlain(total)) {
            return Optional.empty();
        }
        return lift(total.getInput())
                .filter(lifted -> !lifted.keys().isEmpty())
                .flatMap(lifted -> narrowed(lifted, rows, operands, outerRows)
                        .or(() -> Optional.of(lifted).filter(whole -> gains(whole, outerRows))))
                .map(lifted -> {
                    List<Integer> keys = lifted.keys().stream()
                            .map(Map.Entry::getValue)
                            .distinct()
                            .toList();
                    RelNode grouped = new Grouping(lifted.plan(), keys, total.calls());
                    IntFunction<RexNode> right = column -> new RexInputRef(
                            Plans.width(rows) + column,
                            Plans.columnTypes(grouped).get(column));
                    RexNode result =
                            plan instanceof Project top ? top.getProjects().get(0) : Expressions.column(total, 0);
                    values.put(
                            call,
                            Expressions.substitute(
                                    result,
                                    column -> COUNTS.contains(total.calls()
                                                    .get(column.getIndex())
                                                    .function())
                                            ? Expressions.call(
                                                    Form.COALESCE,
                                                    Types.BIGINT,
                                                    List.of(
                                                            right.apply(keys.size() + column.getIndex()),
                                                            Constant.of(0L)))
                                            : right.apply(keys.size() + column.getIndex())));
                    return Plans.join(
                            rows,
                            grouped,
                            JoinRelType.LEFT,
                            Expressions.and(Each.map(
                                    lifted.keys(),
                                    key -> Expressions.test(
                                            Form.EQUALS,
                                            operands.get(key.getKey()),
                                            right.apply(keys.indexOf(key.getValue()))))));
                });
    }

    /** The plan for only the keys that the outer rows can have, if a join repeats those few and an index finds their rows. */
    private Optional<Lifted> narrowed(Lifted lifted, RelNode rows, List<RexNode> operands, double outerRows) {
        if (reduction == JoinReduction.NEVER) {
            return Optional.empty();
        }
        for (Map.Entry<Integer, Integer> key : lifted.keys()) {
            RexNode column = Expressions.column(lifted.plan(), key.getValue());
            Optional<RelNode> keys = KeyOrigins.table(rows, operands.get(key.getKey()))
                    .filter(found -> Plans.sources(found).equals(Plans.sources(lifted.plan())))
                    .filter(found -> Kind.of(Plans.columnTypes(found).get(0)) == Kind.of(column.getType()))
                    .filter(found -> reduction == JoinReduction.ALWAYS
                            || (!limited
                                    && lifted.keys().size() == 1
                                    && RowEstimates.of(found) * LEAST_ASKINGS_OF_A_KEY <= outerRows
                                    && RowEstimates.of(found) * lifted.rowsEach() * COST_OF_SEEKING < lifted.rowsInAll()
                                    && outerRows * lifted.rowsEach() > LEAST_ROWS_SOUGHT));
            if (keys.isPresent()) {
                RelNode few = Plans.filter(lifted.plan(), List.of(Subquery.in(column, keys.get(), List.of())));
                return Optional.of(lifted.under(few, IntUnaryOperator.identity()));
            }
        }
        return Optional.empty();
    }

    private boolean gains(Lifted lifted, double outerRows) {
        boolean byIndex = lifted.rowsEach() < lifted.rowsInAll();
        return reduction == JoinReduction.ALWAYS
                || (!(limited && byIndex)
                        && outerRows * lifted.rowsEach() > Math.max(LEAST_ROWS_READ, 2 * lifted.rowsInAll()));
    }

    private static boolean isPlain(Grouping grouping) {
        return grouping.isPlain()
                && grouping.calls().stream()
                        .allMatch(call -> PLAIN.contains(call.function()) || COUNTS.contains(call.function()));
    }

    private static Optional<Lifted> lift(RelNode node) {
        if (!Plans.isCorrelated(node)) {
            double rows =
                    Scans.within(node).stream().mapToDouble(RowEstimates::of).sum();
            boolean repeatable = Plans.operators(node).stream()
                    .flatMap(each -> Plans.expressions(each).stream())
                    .allMatch(HarmlessExpressions::is);
            return Optional.of(new Lifted(node, List.of(), rows, rows))
                    .filter(_lifted -> repeatable && !Plans.has(node, Series.class::isInstance));
        }
        if (node instanceof Filter filter) {
            return lift(filter.getInput()).flatMap(below -> lift(filter, below));
        }
        if (node instanceof Project project
                && project.getProjects().stream().allMatch(HarmlessExpressions::is)
                && !Plans.readsOuter(project)) {
            return lift(project.getInput()).map(below -> {
                List<RexNode> columns = new ArrayList<>(project.getProjects());
                below.keys().stream()
                        .map(key -> Expressions.column(below.plan(), key.getValue()))
                        .filter(key -> !columns.contains(key))
                        .forEachOrdered(columns::add);
                List<String> names = Each.concat(
                        project.getRowType().getFieldNames(),
                        Collections.nCopies(columns.size() - Plans.width(project), "key"));
                return below.under(
                        Plans.project(below.plan(), columns, names),
                        column -> columns.indexOf(Expressions.column(below.plan(), column)));
            });
        }
        return node instanceof Grouping grouping && isPlain(grouping)
                ? lift(grouping.getInput())
                        .filter(below -> below.keys().stream()
                                .allMatch(key -> grouping.keys().contains(key.getValue())))
                        .map(below -> below.under(
                                Plans.withInputs(grouping, List.of(below.plan())), grouping.keys()::indexOf))
                : Optional.empty();
    }

    private static Optional<Lifted> lift(Filter filter, Lifted below) {
        List<RexNode> rest = new ArrayList<>();
        List<Map.Entry<Integer, Integer>> keys = new ArrayList<>(below.keys());
        double rowsEach = below.rowsEach();
        for (RexNode conjunct : Expressions.conjuncts(filter.getCondition())) {
            List<RexNode> sides = Expressions.is(conjunct, Form.EQUALS) ? Expressions.operands(conjunct) : List.of();
            Optional<OuterValue> outer = sides.stream()
                    .filter(OuterValue.class::isInstance)
                    .map(OuterValue.class::cast)
                    .findAny();
            Optional<Integer> column = sides.stream()
                    .filter(RexInputRef.class::isInstance)
                    .map(side -> ((RexInputRef) side).getIndex())
                    .findAny();
            if (outer.isPresent()
                    && column.isPresent()
                    && Kind.of(outer.get().getType()).hasOneSpelling()) {
                keys.add(Map.entry(outer.get().getIndex(), column.get()));
                if (filter.getInput() instanceof Scan scan
                        && scan.table().isIndexedBy(List.of(scan.indexes().get(column.get())))) {
                    rowsEach = Math.min(rowsEach, RowEstimates.of(Plans.filter(scan, List.of(conjunct))));
                }
            } else if (HarmlessExpressions.is(conjunct) && !Expressions.has(conjunct, OuterValue.class::isInstance)) {
                rest.add(conjunct);
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Lifted(Plans.filter(below.plan(), rest), keys, rowsEach, below.rowsInAll()));
    }
}
