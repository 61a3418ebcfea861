package dev.mullion.engine.admin.probe;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.admin.probe.Samples.Sample;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.WorkingRows;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** For each feature, the plans over literal rows that use it. A plan's rows count in order when it ends in a sort. */
public final class Trials {
    private final RelOptCluster cluster = Plans.newCluster();
    private final ScalarTrials scalars = new ScalarTrials(cluster);
    private final AggregateTrials aggregates = new AggregateTrials(cluster);

    public List<RelNode> of(Feature feature) {
        if (feature instanceof Feature.OfScalar scalar) {
            return scalars.of(scalar.function(), scalar.kind());
        }
        if (feature instanceof Feature.OfCast cast) {
            return scalars.of(cast);
        }
        if (feature instanceof Feature.OfExtreme extreme) {
            Sample value = Samples.of(extreme.kind());
            return List.of(scalars.apply(
                    operands -> Expressions.call(extreme.function(), value.type(), operands), value, value));
        }
        if (feature instanceof Feature.OfEquality equality) {
            RelNode twice = Samples.combined(cluster, List.of(Samples.integers(1), Samples.of(equality.kind())));
            return List.of(compared(Form.EQUALS, equality.kind()), counted(twice, 2));
        }
        if (feature instanceof Feature.OfOrder order) {
            return List.of(compared(Form.LESS, order.kind()), sorted(order.kind(), false, false));
        }
        if (feature instanceof Feature.OfGroup group) {
            return aggregates.group(group.function(), group.kind(), false);
        }
        if (feature instanceof Feature.OfWindow window) {
            return aggregates.window(window.function(), window.kind());
        }
        return feature instanceof Feature.OfRange range ? aggregates.range(range.kind()) : clause((Clause) feature);
    }

    /** The rows with one more column. */
    static RelNode adding(RelNode rows, RexNode expression) {
        List<RexNode> columns = new ArrayList<>(Expressions.columns(rows));
        columns.add(expression);
        return Plans.project(rows, columns, Collections.nCopies(columns.size(), "c"));
    }

    /** The rows whose number is below the count. */
    static RelNode firstRows(RelNode rows, int count) {
        return Plans.filter(
                rows, List.of(Expressions.test(Form.LESS, Expressions.column(rows, 0), Constant.of(count))));
    }

    private List<RelNode> clause(Clause clause) {
        RelNode left = numbers(1, 2, 2, 3);
        RelNode right = numbers(2, 3, 3, 4);
        RelNode lefts = Plans.pick(left, List.of(1));
        RelNode rights = Plans.pick(right, List.of(1));
        RexNode value = Expressions.column(left, 1);
        RexNode equal = Expressions.test(Form.EQUALS, value, new RexInputRef(3, Types.INTEGER));
        RexNode less = Expressions.test(Form.LESS, value, new RexInputRef(3, Types.INTEGER));
        RelNode matching = Plans.filter(
                rights,
                List.of(Expressions.test(
                        Form.EQUALS, Expressions.column(rights, 0), new OuterValue(0, Types.INTEGER))));
        Frame.Bound one = new Frame.Bound(Frame.Side.PRECEDING, BigDecimal.ONE, 0);
        return switch (clause) {
            case FILTER ->
                Stream.of(Form.NOT_EQUALS, Form.EQUALS)
                        .map(form -> Expressions.test(Form.NOT, Expressions.test(form, value, Constant.of(2))))
                        .map(condition -> Plans.filter(left, List.of(condition)))
                        .toList();
            case NON_ASCII_CONSTANT -> List.of(adding(left, Constant.of("é€😀")));
            case NOT_DISTINCT -> List.of(compared(Form.NOT_DISTINCT, Kind.INTEGER));
            case JOIN ->
                Each.map(List.of(JoinRelType.INNER, JoinRelType.LEFT), type -> Plans.join(left, right, type, equal));
            case FULL_JOIN -> List.of(Plans.join(left, right, JoinRelType.FULL, equal));
            case FULL_JOIN_ANY_CONDITION -> List.of(Plans.join(left, right, JoinRelType.FULL, less));
            case GROUP_BY -> List.of(counted(left, 1));
            // Over no rows, the grand total still has one.
            case GROUPING_SETS ->
                Stream.of(left, firstRows(left, 0))
                        .<RelNode>map(rows -> new Grouping(rows, List.of(1), List.of(List.of(1), List.of()), count()))
                        .toList();
            case DISTINCT_AGGREGATE -> aggregates.group(Aggregation.COUNT, Kind.TEXT, true);
            case SORT ->
                List.of(
                        sorted(Kind.INTEGER, true, false),
                        sorted(Kind.INTEGER, false, true),
                        sorted(Kind.INTEGER, true, true));
            case LIMIT ->
                Stream.of(OptionalLong.of(2), OptionalLong.empty())
                        .<RelNode>map(limit -> new Ordering(left, List.of(SortKey.ascending(0)), 1, limit, false))
                        .toList();
            case UNION_ALL -> List.of(Plans.unionAll(List.of(lefts, rights)));
            case INTERSECT, INTERSECT_ALL -> List.of(Plans.intersect(lefts, lefts, clause == Clause.INTERSECT_ALL));
            case EXCEPT, EXCEPT_ALL -> List.of(Plans.except(lefts, rights, clause == Clause.EXCEPT_ALL));
            case EXISTS_SUBQUERY ->
                List.of(
                        adding(left, Subquery.exists(matching, List.of(value))),
                        Plans.join(left, right, JoinRelType.ANTI, equal));
            case IN_SUBQUERY -> List.of(adding(left, Subquery.in(value, rights, List.of())));
            case SINGLE_ROW_SUBQUERY ->
                List.of(adding(left, Subquery.value(new Grouping(matching, List.of(), count()), List.of(value))));
            case SCALAR_SUBQUERY ->
                Stream.of(1, 2)
                        .map(rows ->
                                adding(left, Subquery.value(Plans.pick(firstRows(right, rows), List.of(1)), List.of())))
                        .toList();
            case CORRELATED_DERIVED_TABLE -> {
                RelNode groups = new Grouping(Grouping.distinct(matching), List.of(), count());
                yield List.of(adding(left, Subquery.value(groups, List.of(value))));
            }
            case SUBQUERY_IN_OUTER_JOIN -> {
                RexNode condition = Expressions.and(List.of(
                        equal, Subquery.in(value, Plans.pick(firstRows(right, 1), List.of(1)), List.of())));
                yield List.of(Plans.join(left, right, JoinRelType.LEFT, condition));
            }
            case LATERAL ->
                Each.map(
                        List.of(false, true),
                        outer -> new Lateral(
                                left,
                                Subquery.rows(
                                        new Ordering(matching, List.of(), 0, OptionalLong.of(1), false),
                                        List.of(value)),
                                outer));
            case DISTINCT_ON -> List.of(new DistinctOn(left, List.of(1), List.of(new SortKey(0, true, false))));
            case RECURSION ->
                Each.map(List.of(true, false), all -> new Recursion(lefts, countedUp(lefts), "r", 0, all));
            case COMPUTED_OFFSET -> aggregates.computedOffsets();
            case COMPUTED_FRAME -> {
                Frame.Bound own = new Frame.Bound(Frame.Side.PRECEDING, BigDecimal.ZERO, 0, OptionalInt.of(0));
                yield List.of(aggregates.framed(
                        new Frame(Frame.Unit.GROUPS, own, Frame.Bound.CURRENT, Frame.Exclusion.NONE), false));
            }
            case WINDOWS -> List.of(aggregates.framed(Frame.THROUGH_PEERS, false));
            case GROUPS_FRAME ->
                List.of(aggregates.framed(
                        new Frame(Frame.Unit.GROUPS, one, Frame.Bound.CURRENT, Frame.Exclusion.NONE), false));
            case FRAME_EXCLUSION ->
                Stream.of(Frame.Exclusion.CURRENT_ROW, Frame.Exclusion.GROUP, Frame.Exclusion.TIES)
                        .map(exclusion -> aggregates.framed(
                                new Frame(Frame.Unit.RANGE, Frame.Bound.FIRST, Frame.Bound.CURRENT, exclusion), false))
                        .toList();
            case UNUSUAL_FRAME -> {
                Frame.Bound far = new Frame.Bound(Frame.Side.PRECEDING, BigDecimal.valueOf(5_000_000_000L), 0);
                yield List.of(aggregates.framed(
                        new Frame(Frame.Unit.ROWS, far, Frame.Bound.LAST, Frame.Exclusion.NONE), false));
            }
            case DISTINCT_WINDOW -> List.of(aggregates.framed(Frame.THROUGH_PEERS, true));
            case IGNORE_NULLS -> List.of(aggregates.ignoringNulls());
            case REPETITION ->
                List.of(new Repetition(Samples.combined(cluster, List.of(Sample.of(Types.BIGINT, 1L, 3L))), 1));
            case UNNEST ->
                List.of(new Unnesting(Samples.combined(cluster, List.of(Samples.texts("[1,null]", "[]", "7"))), 1));
        };
    }

    /** The step that adds 1 to each number below 4. */
    private RelNode countedUp(RelNode seed) {
        RelNode small = firstRows(new WorkingRows(cluster, seed.getRowType(), "r", 0), 4);
        return Plans.project(
                small,
                List.of(Expressions.call(Scalar.PLUS, Types.INTEGER, Expressions.column(small, 0), Constant.of(1))),
                List.of("n"));
    }

    private RelNode numbers(Integer... values) {
        return Samples.combined(cluster, List.of(Samples.integers(values)));
    }

    private RelNode compared(Form form, Kind kind) {
        return scalars.apply(
                operands -> Expressions.call(form, Types.BOOLEAN, operands), Samples.of(kind), Samples.of(kind));
    }

    private RelNode sorted(Kind kind, boolean descending, boolean nullsFirst) {
        RelNode rows = Samples.combined(cluster, List.of(Samples.of(kind)));
        return new Ordering(rows, List.of(new SortKey(1, descending, nullsFirst)), 0, OptionalLong.empty(), false);
    }

    private static RelNode counted(RelNode rows, int key) {
        return new Grouping(rows, List.of(key), count());
    }

    private static List<GroupCall> count() {
        return List.of(new GroupCall(Aggregation.COUNT_ROWS, List.of(), "n"));
    }
}
