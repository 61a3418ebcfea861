package dev.mullion.engine.admin.probe;

import dev.mullion.engine.admin.probe.Samples.Sample;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The plans that try aggregates and windows, over rows of (id, partition, sort key with ties and NULLs, value). */
record AggregateTrials(RelOptCluster cluster) {
    private static final int ID = 0;
    private static final int PARTITION = 1;
    private static final int KEY = 2;
    private static final int VALUE = 3;

    List<RelNode> group(Aggregation function, Kind kind, boolean distinct) {
        RelNode rows = function == Aggregation.CONCAT_ARRAYS
                ? rows(Samples.texts("[1, 2]", "[]", "[\"a]\"]", "[[null]]"))
                : rows(kind);
        if (function == Aggregation.GROUPING) {
            GroupCall call = new GroupCall(function, List.of(Expressions.column(rows, VALUE)), "x");
            return List.of(new Grouping(rows, List.of(VALUE), List.of(List.of(VALUE), List.of()), List.of(call)));
        }
        List<GroupCall> calls = List.of(new GroupCall(function, arguments(function, rows), distinct, List.of(), "x"));
        RelNode none =
                Plans.filter(rows, List.of(Expressions.test(Form.LESS, Expressions.column(rows, ID), Constant.of(0))));
        Stream<RelNode> usual = Stream.of(
                new Grouping(rows, List.of(KEY), calls),
                // A seventh has no end in decimal, which shows how an average is rounded.
                new Grouping(Trials.firstRows(rows, 8), List.of(), calls),
                new Grouping(none, List.of(), calls));
        Stream<RelNode> rounding = nearHalf(function, kind)
                .map(near -> new Grouping(
                        near,
                        List.of(),
                        List.of(new GroupCall(function, arguments(function, near), distinct, List.of(), "x"))));
        return Stream.concat(usual, rounding).toList();
    }

    List<RelNode> window(Aggregation function, Kind kind) {
        boolean needsOneOrder = function != Aggregation.RANK
                && function != Aggregation.DENSE_RANK
                && function != Aggregation.PERCENT_RANK
                && function != Aggregation.CUME_DIST;
        if (function.use() == Aggregation.Use.PARTITION) {
            return List.of(window(function, kind, Frame.PARTITION, needsOneOrder, false, false));
        }
        if (function.isExponential()) {
            return List.of(window(function, kind, Frame.cumulative(), true, false, false));
        }
        Frame.Bound ahead = new Frame.Bound(Frame.Side.FOLLOWING, BigDecimal.ONE, 0);
        // The last frame is empty at the end of each partition.
        Stream<RelNode> framed = Stream.of(
                        Frame.trailing(2),
                        Frame.cumulative(),
                        new Frame(Frame.Unit.ROWS, ahead, ahead, Frame.Exclusion.NONE))
                .map(frame -> window(function, kind, frame, true, false, false));
        Stream<RelNode> usual =
                Stream.concat(framed, function.isSpread() ? Stream.of(afterSpike(function)) : Stream.empty());
        Stream<RelNode> rounding = nearHalf(function, kind)
                .map(near -> new Windowing(
                        near,
                        WindowCall.plain(
                                function, arguments(function, near), List.of(), List.of(), Frame.PARTITION, "x")));
        return Stream.concat(usual, rounding).toList();
    }

    /**
     * For an exact average, rows that average 5/11, or 0.4545…45|45. A source that keeps one more decimal than ours
     * and rounds it, where its dialect expects a cut, ends in 6. The decimal is wide, to leave it only that one.
     */
    private Stream<RelNode> nearHalf(Aggregation function, Kind kind) {
        if (function != Aggregation.AVG || !kind.isExactNumber()) {
            return Stream.empty();
        }
        RelDataType type = kind == Kind.DECIMAL ? Types.decimal(19, 0) : Types.of(kind);
        Object[] values = IntStream.range(0, 11)
                .map(row -> row < 5 ? 1 : 0)
                .mapToObj(value -> number(value, kind))
                .toArray();
        Sample one = Sample.of(Types.INTEGER, 1);
        return Stream.of(Samples.combined(cluster, List.of(one, one, Sample.of(type, values))));
    }

    /** A sum of squares loses these values' differences, and a running one keeps a trace of the spike. */
    private RelNode afterSpike(Aggregation function) {
        Sample values = Sample.of(Types.DOUBLE, 1e15, 1e9 + 0.001, 1e9 + 0.004, 1e9 + 0.002, 0.1, 0.1, 0.1, 0.1);
        RelNode rows = Samples.combined(cluster, List.of(values));
        List<RexNode> value = List.of(Expressions.column(rows, 1));
        List<SortKey> order = List.of(SortKey.ascending(ID));
        return new Windowing(rows, WindowCall.plain(function, value, List.of(), order, Frame.trailing(2), "x"));
    }

    /** A sum over a frame, ordered by the key with its ties. */
    RelNode framed(Frame frame, boolean distinct) {
        return window(Aggregation.SUM, Kind.INTEGER, frame, false, distinct, false);
    }

    RelNode ignoringNulls() {
        return window(Aggregation.LAG, Kind.INTEGER, Frame.PARTITION, true, false, true);
    }

    List<RelNode> computedOffsets() {
        RelNode rows = Samples.combined(cluster, List.of(Samples.integers(-1, 0, 2), Samples.integers(1, 2)));
        return Stream.of(Aggregation.LAG, Aggregation.LEAD, Aggregation.NTH_VALUE)
                .<RelNode>map(function -> new Windowing(
                        rows,
                        WindowCall.plain(
                                function,
                                List.of(
                                        Expressions.column(rows, ID),
                                        Expressions.column(rows, function == Aggregation.NTH_VALUE ? 2 : 1)),
                                List.of(),
                                List.of(SortKey.ascending(ID)),
                                Frame.PARTITION,
                                "x")))
                .toList();
    }

    List<RelNode> range(Kind kind) {
        RelNode rows = rows(kind);
        BigDecimal amount = BigDecimal.valueOf(kind.isNumber() ? 5 : 800);
        Frame.Bound before = new Frame.Bound(Frame.Side.PRECEDING, amount, 0);
        Frame frame = new Frame(Frame.Unit.RANGE, before, Frame.Bound.CURRENT, Frame.Exclusion.NONE);
        return Stream.of(false, true)
                .map(descending -> List.of(new SortKey(VALUE, descending, false)))
                .<RelNode>map(order -> new Windowing(
                        rows, WindowCall.plain(Aggregation.COUNT_ROWS, List.of(), List.of(), order, frame, "x")))
                .toList();
    }

    private RelNode window(
            Aggregation function, Kind kind, Frame frame, boolean byId, boolean distinct, boolean ignoreNulls) {
        RelNode rows = rows(kind);
        SortKey key = new SortKey(KEY, true, false);
        List<SortKey> order = byId ? List.of(key, SortKey.ascending(ID)) : List.of(key);
        return new Windowing(
                rows,
                new WindowCall(
                        function,
                        arguments(function, rows),
                        distinct,
                        ignoreNulls,
                        List.of(PARTITION),
                        order,
                        frame,
                        "x",
                        ""));
    }

    private static Object number(int value, Kind kind) {
        if (kind == Kind.INTEGER) {
            return value;
        }
        return kind == Kind.BIGINT ? Long.valueOf(value) : BigDecimal.valueOf(value);
    }

    private RelNode rows(Kind kind) {
        return rows(Samples.of(kind));
    }

    private RelNode rows(Sample values) {
        return Samples.combined(cluster, List.of(Sample.of(Types.INTEGER, 1, null), Samples.integers(1, 3), values));
    }

    private static List<RexNode> arguments(Aggregation function, RelNode rows) {
        RexNode value = Expressions.column(rows, VALUE);
        RexNode key = Expressions.column(rows, KEY);
        return switch (function) {
            case COUNT_ROWS, ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> List.of();
            case COUNT, SUM, AVG, MIN, MAX, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> List.of(value);
            case RANGE, COLLECT, GROUPING, FIRST_VALUE, LAST_VALUE, BIT_AND, BIT_OR, BIT_XOR -> List.of(value);
            case QUANTILE, EWMA, EWMVAR -> List.of(value, Constant.of(0.25, Types.DOUBLE));
            case QUANTILE_DISC -> List.of(value, Constant.of(true), Constant.of(0.25, Types.DOUBLE));
            case MODE -> List.of(value, Constant.of(true));
            case STRING_AGG -> List.of(value, Constant.of(","));
            case STRING_AGG_FIRST -> List.of(value, Constant.of(","), Constant.of(3));
            case CONCAT_ARRAYS -> List.of(value, Constant.of(7));
            case COLLECT_ROWS, QUANTILES, TOP_COUNT -> List.of(key, value, Constant.of(4));
            case TOP_SUM -> List.of(key, value, key, Constant.of(4));
            case ARG_MAX, ARG_MIN, COVAR_POP, COVAR_SAMP, CORR -> List.of(value, value);
            case NTILE -> List.of(Constant.of(4));
            case LAG, LEAD, NTH_VALUE -> List.of(value, Constant.of(2));
        };
    }
}
