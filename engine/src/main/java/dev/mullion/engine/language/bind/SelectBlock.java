package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Takes a relation through grouping and windows, in SQL's order of steps.
 *
 * <p>First every expression is bound over the input. An aggregate or a window is {@linkplain #add added} and stands
 * there as a reference past the input's last column. Then {@link #group} and {@link #window} build the operators, and
 * {@link #resolve} rewrites an expression to read what they give.
 */
final class SelectBlock {
    private final ColumnScope scope;
    private final Relation input;
    private final Map<Aggregate, RexNode> aggregates = new LinkedHashMap<>();
    private final Map<Window, RexNode> windows = new LinkedHashMap<>();
    private final Map<RexNode, Position> positions = new HashMap<>();
    private final Map<RexNode, String> names = new HashMap<>();

    /** Where the rows now hold each key, aggregate and window. */
    private final Map<RexNode, RexNode> computed = new HashMap<>();

    private Relation rows;
    private boolean grouped;

    /** The scope is the one that the block's expressions are bound in. */
    SelectBlock(ColumnScope scope, Relation input) {
        this.scope = scope;
        this.input = input;
        this.rows = input;
    }

    /** What stands for the call's result; the same for the same call. */
    RexNode add(Aggregate call, Position position) {
        return call.finish(aggregates.computeIfAbsent(call, _call -> placeholder(call, position)));
    }

    RexNode add(Window window, Position position) {
        return window.call().finish(windows.computeIfAbsent(window, _window -> placeholder(window.call(), position)));
    }

    /** Names, for EXPLAIN, the column of an aggregate, a window or a computed key. The first name stays. */
    void name(RexNode value, String name) {
        names.putIfAbsent(value, name);
    }

    boolean hasAggregates() {
        return !aggregates.isEmpty();
    }

    boolean readsAggregate(RexNode value) {
        return Expressions.has(value, aggregates::containsValue);
    }

    boolean readsWindow(RexNode value) {
        return Expressions.has(value, windows::containsValue);
    }

    /** Computes the aggregates, for each set of keys. A plain grouping has one set. */
    void group(List<List<RexNode>> sets) {
        Projection projection = new Projection(rows.plan());
        List<RexNode> keys = sets.stream().flatMap(List::stream).toList();
        List<Integer> columns = keys.stream()
                .map(key -> projection.column(key, names.getOrDefault(key, "key")))
                .distinct()
                .toList();
        for (RexNode key : keys) {
            RexNode result = new RexInputRef(columns.indexOf(projection.column(key)), key.getType());
            computed.put(key, result);
        }
        List<GroupCall> calls = new ArrayList<>();
        aggregates.forEach((call, placeholder) -> {
            if (call.function() == Aggregation.GROUPING
                    && !keys.contains(call.arguments().get(0))) {
                throw ErrorCode.INVALID_GROUPING.error(
                        "GROUPING takes only keys of GROUP BY", positions.get(placeholder));
            }
            if (call.function() == Aggregation.GROUPING && sets.size() == 1) {
                computed.put(placeholder, Constant.of(0));
                return;
            }
            computed.put(placeholder, new RexInputRef(columns.size() + calls.size(), call.type()));
            calls.add(new GroupCall(
                    call.function(),
                    call.planArguments(projection::reference),
                    call.distinct(),
                    SortTerm.keys(call.order(), projection::column),
                    nameOf(placeholder, call)));
        });
        List<List<Integer>> columnSets = Each.map(
                sets, set -> set.stream().map(projection::column).distinct().toList());
        rows = new Relation(new Grouping(projection.plan(), columns, columnSets, calls), List.of());
        grouped = true;
    }

    /** Computes the windows, over the groups if there are any. */
    void window() {
        if (windows.isEmpty()) {
            return;
        }
        Projection projection = new Projection(rows.plan());
        Map<RexNode, WindowCall> calls = new LinkedHashMap<>();
        windows.forEach((window, placeholder) -> calls.put(placeholder, windowCall(window, placeholder, projection)));
        RelNode plan = projection.plan();
        for (Map.Entry<RexNode, WindowCall> call : calls.entrySet()) {
            plan = new Windowing(plan, call.getValue());
            computed.put(call.getKey(), Expressions.lastColumn(plan));
        }
        rows = new Relation(plan, rows.fields());
    }

    void filter(RexNode condition) {
        rows = rows.filter(resolve(condition));
    }

    /** The rows so far. Until they are grouped, they keep the input's fields. */
    Relation rows() {
        return rows;
    }

    /** An expression that was bound over the input, as one over {@link #rows}. */
    RexNode resolve(RexNode value) {
        if (Constant.is(value) || (computed.isEmpty() && !grouped)) {
            return value;
        }
        RexNode known = computed.get(value);
        if (known != null) {
            return known;
        }
        if (value instanceof RexInputRef reference && grouped) {
            throw ungrouped(reference);
        }
        if (!(value instanceof RexCall call) || call.getOperands().isEmpty()) {
            return value;
        }
        return call.clone(call.getType(), Each.map(withKeysWhole(call), this::resolve));
    }

    /** AND, OR and || are flattened as they are bound, so a key may lie spread among a call's operands. */
    private List<RexNode> withKeysWhole(RexCall call) {
        List<RexNode> operands = new ArrayList<>(call.getOperands());
        if (!Expressions.is(call, Form.AND) && !Expressions.is(call, Form.OR) && !Expressions.is(call, Scalar.CONCAT)) {
            return operands;
        }
        List<RexNode> keys = computed.keySet().stream()
                .filter(key ->
                        key instanceof RexCall other && other.getOperator().equals(call.getOperator()))
                .sorted(Comparator.comparing(key -> -Expressions.operands(key).size()))
                .toList();
        for (RexNode key : keys) {
            List<RexNode> run = Expressions.operands(key);
            for (int at = Collections.indexOfSubList(operands, run);
                    at >= 0;
                    at = Collections.indexOfSubList(operands, run)) {
                operands.subList(at, at + run.size()).clear();
                operands.add(at, key);
            }
        }
        return operands;
    }

    private WindowCall windowCall(Window window, RexNode placeholder, Projection projection) {
        Function<RexNode, Integer> column = value -> projection.column(resolve(value));
        return new WindowCall(
                window.call().function(),
                window.call().planArguments(value -> projection.reference(resolve(value))),
                window.call().distinct(),
                window.ignoreNulls(),
                window.partition().stream().map(column).distinct().toList(),
                SortTerm.keys(window.order(), column),
                window.frame(),
                nameOf(placeholder, window.call()),
                "");
    }

    private RexNode placeholder(Aggregate call, Position position) {
        int index = input.width() + positions.size();
        PlanSize.checkColumns(index + 1);
        RexNode placeholder = new RexInputRef(index, call.type());
        positions.put(placeholder, position);
        if (call.function() == Aggregation.AVG) {
            scope.environment().functions().fitting().noteAverage(placeholder);
        }
        return placeholder;
    }

    private String nameOf(RexNode placeholder, Aggregate call) {
        Aggregation function = call.function() == Aggregation.COUNT_ROWS ? Aggregation.COUNT : call.function();
        return names.getOrDefault(placeholder, function.name().toLowerCase(Locale.ROOT));
    }

    private MullionException ungrouped(RexInputRef reference) {

        String name = input.fields().stream()
                .filter(field -> field.column() == reference.getIndex())
                .map(Field::name)
                .findFirst()
                .orElse("a column");
        return ErrorCode.INVALID_GROUPING.error(
                name + " must be a key of the grouping or stand inside an aggregate",
                scope.mention(reference).orElse(null));
    }
}
