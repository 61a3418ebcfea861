package dev.mullion.engine.language.bind;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Cardinality;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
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
    /** For each array whose elements are selected, what stands for one; in the order in which they were bound. */
    private final Map<RexNode, RexNode> arrays = new LinkedHashMap<>();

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

    /** What stands for an element of the array, of which each gets a row. */
    RexNode addElements(RexNode array, Position position) {
        return arrays.computeIfAbsent(array, _array -> placeholder(Types.element(array.getType()), position));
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

    /** Whether a function that gives rows is called by none of the expressions. */
    boolean hasElementsBeside(List<RexNode> values) {
        return arrays.values().stream()
                .anyMatch(element -> values.stream().noneMatch(value -> Expressions.has(value, element::equals)));
    }

    /** The input columns that the expressions read outside these keys and the aggregates. */
    List<RexNode> readBeside(List<RexNode> keys, List<RexNode> values) {
        Deque<RexNode> waiting = new ArrayDeque<>(Each.concat(values, arrays.keySet()));
        windows.keySet().forEach(window -> waiting.addAll(window.parts()));
        Set<RexNode> read = new LinkedHashSet<>();
        while (!waiting.isEmpty()) {
            RexNode next = waiting.remove();
            if (next instanceof RexInputRef && !positions.containsKey(next) && !keys.contains(next)) {
                read.add(next);
            }
            waiting.addAll(keys.contains(next) ? List.of() : Expressions.operands(next));
        }
        return List.copyOf(read);
    }

    /** Gives a row for each place in the arrays, side by side. Those that a key reads were taken before the grouping. */
    void expand() {
        expand(List.copyOf(arrays.keySet()));
    }

    /** Computes the aggregates, for each set of keys. A plain grouping has one set. */
    void group(List<List<RexNode>> sets) {
        List<RexNode> keys = sets.stream().flatMap(List::stream).toList();
        expand(List.copyOf(Maps.filterValues(
                        arrays, element -> keys.stream().anyMatch(key -> Expressions.has(key, element::equals)))
                .keySet()));
        Map<RexNode, RexNode> places = Maps.toMap(keys, this::resolve);
        arrays.values().removeIf(element -> computed.remove(element) != null);
        Projection projection = new Projection(rows.plan());
        Function<RexNode, Integer> column =
                key -> projection.column(places.getOrDefault(key, key), names.getOrDefault(key, "key"));
        List<Integer> columns = keys.stream().map(column).distinct().toList();
        for (RexNode key : keys) {
            RexNode result = new RexInputRef(columns.indexOf(column.apply(key)), key.getType());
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
                    SortTerm.keys(listOrder(call), projection::column),
                    nameOf(placeholder, call)));
        });
        List<List<Integer>> columnSets =
                Each.map(sets, set -> set.stream().map(column).distinct().toList());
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

    private void expand(List<RexNode> chosen) {
        if (chosen.isEmpty()) {
            return;
        }
        Unnest.Zipped zipped =
                Unnest.zipped(scope.environment().binding(), rows, Each.map(chosen, this::resolve), false);
        Streams.forEachPair(
                chosen.stream(),
                zipped.elements().stream(),
                (array, element) -> computed.put(Objects.requireNonNull(arrays.get(array)), element.reference()));
        boolean ordered = !rows.order().isEmpty() || Cardinality.atMostOne(rows.plan());
        rows = new Relation(
                zipped.plan(),
                rows.fields(),
                ordered
                        ? Each.concat(
                                rows.order(),
                                List.of(SortKey.ascending(zipped.position().column())))
                        : List.of(),
                true);
    }

    /** In PostgreSQL and Trino a list with no order of its own has that of its rows, so several lists of a group agree in theirs. */
    private List<SortTerm> listOrder(Aggregate call) {
        Predicate<Aggregate> free =
                each -> ListAggregates.lists(each.function()) && each.order().isEmpty() && !each.distinct();
        if (scope.environment().compatibility() == Compatibility.MULLION || !free.test(call)) {
            return call.order();
        }
        List<SortTerm> values = aggregates.keySet().stream()
                .filter(free)
                .map(each -> new SortTerm(each.value(), false, false))
                .toList();
        return input.order().isEmpty() && values.size() == 1 ? List.of() : Each.concat(input.orderTerms(), values);
    }

    /** Likewise a window with no order goes through the rows in theirs, if that makes a difference. */
    private List<SortKey> windowOrder(Window window, Function<RexNode, Integer> column) {
        Aggregation function = window.call().function();
        boolean counts = function == Aggregation.ROW_NUMBER || function == Aggregation.NTILE;
        boolean byPlace = window.frame().unit() == Frame.Unit.ROWS
                && (List.of(Aggregation.picks()).contains(function)
                        || ListAggregates.lists(function)
                        || !window.frame().equals(Frame.PARTITION));
        return window.order().isEmpty()
                        && !grouped
                        && (counts || (byPlace && scope.environment().compatibility() != Compatibility.MULLION))
                ? input.order()
                : SortTerm.keys(window.order(), column);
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
                windowOrder(window, column),
                window.frame().renumber(offset -> column.apply(window.offsets().get(offset))),
                nameOf(placeholder, window.call()),
                "");
    }

    private RexNode placeholder(Aggregate call, Position position) {
        RexNode placeholder = placeholder(call.type(), position);
        if (call.function() == Aggregation.AVG) {
            scope.environment().functions().fitting().noteAverage(placeholder);
        }
        return placeholder;
    }

    private RexNode placeholder(RelDataType type, Position position) {
        int index = input.width() + positions.size();
        PlanSize.checkColumns(index + 1);
        RexNode placeholder = new RexInputRef(index, type);
        positions.put(placeholder, position);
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
