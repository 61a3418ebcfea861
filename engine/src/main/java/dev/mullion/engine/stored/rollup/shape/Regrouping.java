package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.stored.range.BucketGrids;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Averages;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Computes a query's grouping from a rollup's groups. That is right when both read the same rows, and all that the
 * query asks of a row, to keep it and to place it, is the same throughout each of the rollup's groups. A bound on the
 * time is the exception: it is handed on, for the buckets that it cuts to be computed from the raw rows.
 */
public final class Regrouping {

    private final Grouping query;
    private final BucketedQuery rollup;
    private final TopGrouping core;
    private final FlatQuery input;
    private final RexNode time;
    private final List<RexNode> conditions = new ArrayList<>();
    private final List<RexNode> projected = new ArrayList<>();
    private final List<GroupCall> merged = new ArrayList<>();
    private final List<RexNode> results = new ArrayList<>();
    private TickRanges window = TickRanges.ALL;
    private long nestsFrom = Ticks.MINUS_INFINITY;

    /** Why a rollup cannot answer. */
    public static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1L;

        public Mismatch(String reason) {
            super(reason, null, false, false);
        }
    }

    private Regrouping(Grouping query, BucketedQuery rollup, TopGrouping core, FlatQuery input) {
        this.query = query;
        this.rollup = rollup;
        this.core = core;
        this.input = input;
        this.time = input.column(rollup.raw(), rollup.time());
    }

    public static Regrouping of(Grouping query, BucketedQuery rollup) throws Mismatch {
        TopGrouping core = rollup.core()
                .orElseThrow(() -> new Mismatch("its query is more than a grouping of filtered and joined tables"));
        FlatQuery input = FlatQuery.of(query.getInput())
                .orElseThrow(() -> new Mismatch("the query groups more than filtered and joined tables"));
        if (!input.joinsAs(core.input())) {
            throw new Mismatch("the query joins other tables, or joins them in another way");
        }
        Regrouping regrouping = new Regrouping(query, rollup, core, input);
        regrouping.match();
        return regrouping;
    }

    /** The times of the raw rows that the query reads. */
    public TickRanges window() {
        return window;
    }

    /** Before this tick, a zone's history puts some of the rollup's buckets across two of the query's. */
    public long nestsFrom() {
        return nestsFrom;
    }

    /** The grouping's rows, from a table that has all of the rollup's stored columns for the {@link #window}. */
    public RelNode over(SourceTable groups) {
        RelNode rows = Plans.filter(Scan.of(query.getCluster(), groups), conditions);
        List<String> names = new ArrayList<>(
                query.getRowType().getFieldNames().subList(0, query.keys().size()));
        projected
                .subList(names.size(), projected.size())
                .forEach(part -> names.add(
                        part instanceof RexInputRef column
                                ? groups.columns().get(column.getIndex()).name()
                                : "value"));
        List<List<Integer>> sets = Each.map(query.sets(), set -> Each.map(set, query.keys()::indexOf));
        List<Integer> keys = IntStream.range(0, query.keys().size()).boxed().toList();
        Grouping grouping = new Grouping(Plans.project(rows, projected, names), keys, sets, merged);
        return Plans.project(grouping, results, query.getRowType().getFieldNames());
    }

    private void match() throws Mismatch {
        for (RexNode own : core.input().conditions()) {
            if (!input.conditions().contains(own)) {
                throw new Mismatch("it holds only rows where " + text(own));
            }
        }
        for (RexNode condition : input.conditions()) {
            Optional<TickRanges> bounds = TimeBounds.of(condition, time);
            if (core.input().conditions().contains(condition)) {
                continue;
            }
            if (bounds.isPresent()) {
                window = window.intersect(bounds.get());
            } else {
                conditions.add(fromKeys(condition).orElseThrow(() -> notOfKeys("filters on", condition)));
            }
        }
        for (int key : query.keys()) {
            RexNode value = input.columns().get(key);
            results.add(new RexInputRef(projected.size(), value.getType()));
            projected.add(fromKeys(value).orElseThrow(() -> notOfKeys("groups by", value)));
        }
        for (GroupCall call : query.calls()) {
            results.add(Expressions.cast(result(call), call.type()));
        }
    }

    private RexNode result(GroupCall call) throws Mismatch {
        Measure measure = Measure.of(call, input);
        Aggregation function = call.function();
        if (function == Aggregation.GROUPING) {
            return add(call.renumber(query.keys()::indexOf));
        }
        Optional<Integer> stored = core.column(measure);
        boolean extreme = function == Aggregation.MIN || function == Aggregation.MAX;
        if (stored.isPresent() && extreme) {
            return merge(function, stored.get(), call);
        }
        if (stored.isPresent() && !call.distinct() && function == Aggregation.SUM) {
            return merge(function, stored.get(), call);
        }
        if (stored.isPresent()
                && !call.distinct()
                && (function == Aggregation.COUNT || function == Aggregation.COUNT_ROWS)) {
            RexNode total = Expressions.cast(merge(Aggregation.SUM, stored.get(), call), Types.BIGINT);
            return Expressions.call(Form.COALESCE, Types.BIGINT, List.of(total, Constant.of(0L)));
        }
        Optional<Integer> sum = core.column(measure.as(Aggregation.SUM));
        Optional<Integer> count = core.column(measure.as(Aggregation.COUNT));
        if (function == Aggregation.AVG && !call.distinct() && sum.isPresent() && count.isPresent()) {
            return Averages.of(
                    call.arguments(),
                    merge(Aggregation.SUM, sum.get(), call),
                    merge(Aggregation.SUM, count.get(), call));
        }
        if (stored.isPresent() && hasOneGroupEach()) {
            return merge(Aggregation.MIN, stored.get(), call);
        }
        // How often a value comes changes none of these.
        Optional<RexNode> ofKeys = (extreme || call.distinct())
                        && call.order().isEmpty()
                        && call.arguments().size() == 1
                ? fromKeys(measure.arguments().get(0))
                : Optional.empty();
        if (ofKeys.isPresent()) {
            return add(
                    new GroupCall(function, List.of(project(ofKeys.get())), call.distinct(), List.of(), call.name()));
        }
        String written = function + "(" + (call.distinct() ? "DISTINCT " : "")
                + Each.text(measure.arguments(), this::text) + ")";
        throw new Mismatch(
                stored.isPresent()
                        ? written + " cannot be made from those of its groups"
                        : "it does not keep " + written);
    }

    private boolean hasOneGroupEach() {
        return query.isPlain()
                && Each.map(query.keys(), input.columns()::get)
                        .containsAll(core.keys().keySet());
    }

    private RexNode merge(Aggregation function, int stored, GroupCall wanted) {
        return add(new GroupCall(function, List.of(project(column(stored))), wanted.name()));
    }

    private RexNode project(RexNode value) {
        projected.add(value);
        return new RexInputRef(projected.size() - 1, value.getType());
    }

    private RexNode add(GroupCall call) {
        merged.add(call);
        return new RexInputRef(query.keys().size() + merged.size() - 1, call.type());
    }

    private RexNode column(int stored) {
        return Expressions.column(rollup.plan(), stored);
    }

    /** The expression over the stored columns, if it has one value in each group. */
    private Optional<RexNode> fromKeys(RexNode value) {
        Integer key = core.keys().get(value);
        if (key != null) {
            return Optional.of(column(key));
        }
        if (Expressions.inputs(value).isEmpty()) {
            return Optional.of(value);
        }
        long nests = Expressions.inputs(value).equals(Expressions.inputs(time))
                ? BucketGrids.steadyOn(value, time)
                        .map(rollup.grain()::nestsFrom)
                        .orElse(Ticks.END)
                : Ticks.END;
        if (nests != Ticks.END) {
            nestsFrom = Math.max(nestsFrom, nests);
            Functions functions = new Functions(rollup.grain().zone(), Instant.EPOCH);
            RexNode start = functions.value(functions.cast(Operand.of(column(rollup.bucket())), time.getType()));
            return Optional.of(Expressions.substitute(value, reference -> start));
        }
        if (!(value instanceof RexCall call)) {
            return Optional.empty();
        }
        // A group shows only one of the spellings of its key, which a function may tell apart.
        boolean compares = Expressions.form(call).flatMap(Form::comparison).isPresent();
        List<RexNode> operands = call.getOperands().stream()
                .filter(operand -> compares
                        || !core.keys().containsKey(operand)
                        || Kind.of(operand.getType()).equalsAsCarried())
                .flatMap(operand -> fromKeys(operand).stream())
                .toList();
        return operands.size() == call.getOperands().size()
                ? Optional.of(call.clone(call.getType(), operands))
                : Optional.empty();
    }

    private Mismatch notOfKeys(String use, RexNode value) {
        return new Mismatch("the query " + use + " " + text(value) + ", which its keys and its buckets of "
                + rollup.grain().width() + " do not settle");
    }

    private String text(RexNode value) {
        return ExpressionText.of(value, input.names());
    }
}
