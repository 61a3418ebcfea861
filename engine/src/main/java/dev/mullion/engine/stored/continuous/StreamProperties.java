package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.AppendedRows;
import dev.mullion.engine.language.bind.TumbledRows;
import dev.mullion.engine.language.function.TimeWindows;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * What is known of the rows of an operator over APPENDS. An operator is allowed if running it on each window's rows
 * apart gives what it would give on all of them together.
 *
 * @param windows empty below TUMBLE and HOP
 * @param edges the expressions over its columns that give a row's window; without windows, its change time
 * @param origins below TUMBLE and HOP, how each APPENDS computes a column from its table's row, where it does
 * @param clocks for each APPENDS, the time by which its rows fall into windows
 */
record StreamProperties(
        Optional<TimeWindows> windows,
        Map<RexNode, Edge> edges,
        Map<Integer, Map<AppendedRows, RexNode>> origins,
        Map<AppendedRows, RexNode> clocks) {
    private static final int MOST_PARTS = 1000;

    enum Edge {
        START,
        END
    }

    /** Empty for an operator that reads no APPENDS. Fails with the reason if it could never give a final row. */
    static Optional<StreamProperties> of(RelNode node) {
        return of(node, List.of());
    }

    /** A column that tells each row's window. */
    Optional<RexInputRef> edgeColumn() {
        return edges.keySet().stream()
                .filter(RexInputRef.class::isInstance)
                .map(RexInputRef.class::cast)
                .min(Comparator.comparingInt(RexInputRef::getIndex));
    }

    boolean isEdge(RelNode node, int column) {
        return edges.containsKey(Expressions.column(node, column));
    }

    private static Optional<StreamProperties> of(RelNode node, List<RexNode> filtersAbove) {
        if (node instanceof AppendedRows appended) {
            return Optional.of(source(appended));
        }
        if (Subquery.within(node).stream()
                .flatMap(subquery -> Plans.operators(subquery.plan()).stream())
                .anyMatch(AppendedRows.class::isInstance)) {
            throw blocking("a subquery in an expression", "join two tumbled inputs on their window instead");
        }
        List<RexNode> filters =
                node instanceof Filter filter ? Expressions.conjuncts(filter.getCondition()) : List.of();
        List<Optional<StreamProperties>> inputs = Each.map(node.getInputs(), input -> of(input, filters));
        if (inputs.stream().allMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        if (node instanceof Recursion) {
            throw blocking("WITH RECURSIVE", "store the appended rows, and query those");
        }
        if (node instanceof Join join) {
            return Optional.of(StreamJoins.of(join, inputs.get(0), inputs.get(1), filtersAbove));
        }
        return Optional.of(
                node instanceof SetOp operation
                        ? combined(operation, inputs)
                        : inputs.get(0).orElseThrow().through(node));
    }

    private static StreamProperties source(AppendedRows appended) {
        Map<Integer, Map<AppendedRows, RexNode>> origins = new HashMap<>();
        Expressions.columns(appended).forEach(column -> origins.put(origins.size(), Map.of(appended, column)));
        return new StreamProperties(
                Optional.empty(),
                Map.of(appended.changeTime(), Edge.START),
                origins,
                Map.of(appended, appended.changeTime()));
    }

    private StreamProperties through(RelNode node) {
        if (node instanceof Project project) {
            return projected(project.getProjects());
        }
        if (node instanceof TumbledRows tumbled) {
            return tumbled(tumbled);
        }
        if (node instanceof Grouping grouping) {
            return grouped(grouping);
        }
        if (node instanceof Windowing window
                && !staysInWindows(window.getInput(), window.call().partition())) {
            throw blocking("a window function", "use it over TUMBLE or HOP, with window_end in its PARTITION BY");
        }
        if (node instanceof DistinctOn first && !staysInWindows(first.getInput(), first.keys())) {
            throw blocking("DISTINCT ON", "use it over TUMBLE or HOP, with window_end among its keys");
        }
        if (node instanceof Ordering ordering && !ordering.isFence()) {
            throw blocking(
                    ordering.cuts() ? "LIMIT or OFFSET" : "ORDER BY",
                    "for each window's first rows, use QUALIFY ROW_NUMBER() OVER (PARTITION BY window_end ...) <= n");
        }
        return this;
    }

    private boolean staysInWindows(RelNode input, List<Integer> keys) {
        return windows.isPresent() && keys.stream().anyMatch(key -> isEdge(input, key));
    }

    private StreamProperties projected(List<RexNode> values) {
        Map<RexNode, Edge> kept = new HashMap<>();
        Map<Integer, Map<AppendedRows, RexNode>> computed = new HashMap<>();
        for (int column = 0; column < values.size(); column++) {
            RexNode value = values.get(column);
            Edge edge = edges.get(value);
            if (edge != null) {
                kept.put(new RexInputRef(column, value.getType()), edge);
            }
            Map<AppendedRows, RexNode> ways = new HashMap<>();
            clocks.keySet().forEach(input -> origin(value, input).ifPresent(way -> ways.put(input, way)));
            computed.put(column, ways);
        }
        return new StreamProperties(windows, kept, computed, clocks);
    }

    private Optional<RexNode> origin(RexNode value, AppendedRows input) {
        Map<Integer, RexNode> read = new HashMap<>();
        for (int column : Expressions.inputs(value)) {
            RexNode way = origins.getOrDefault(column, Map.of()).get(input);
            if (way == null) {
                return Optional.empty();
            }
            read.put(column, way);
        }
        return Optional.of(Expressions.substitute(value, column -> read.getOrDefault(column.getIndex(), column)))
                .filter(way -> !read.isEmpty() && way.nodeCount() <= MOST_PARTS && RexUtil.isDeterministic(way))
                .filter(way -> Expressions.parts(way).stream()
                        .allMatch(part -> Subquery.of(part).isEmpty()));
    }

    private StreamProperties tumbled(TumbledRows node) {
        if (windows.isPresent()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "a continuous query has one level of windows, and here they are windowed again");
        }
        Map<AppendedRows, RexNode> times = origins.getOrDefault(node.time(), Map.of());
        if (!times.keySet().equals(clocks.keySet())) {
            throw ErrorCode.UNSUPPORTED.error(
                    "the time of a continuous query's windows must be computed from the row of APPENDS alone, and "
                            + node.getRowType().getFieldNames().get(node.time()) + " is not");
        }
        return new StreamProperties(
                Optional.of(node.windows()), Map.of(node.start(), Edge.START, node.end(), Edge.END), Map.of(), times);
    }

    private StreamProperties grouped(Grouping grouping) {
        String name = grouping.calls().isEmpty() ? "DISTINCT, UNION or GROUP BY" : "an aggregate";
        if (windows.isEmpty()) {
            throw blocking(name, "read it through TUMBLE or HOP, and group by window_end");
        }
        if (!grouping.sets().stream().allMatch(set -> staysInWindows(grouping.getInput(), set))) {
            throw ErrorCode.INVALID_GROUPING.error(
                    "a continuous query must group by window_start or window_end; any other group would never be complete");
        }
        Map<RexNode, Edge> kept = new HashMap<>();
        for (int key : grouping.keys()) {
            Edge edge = edges.get(Expressions.column(grouping.getInput(), key));
            if (edge != null && grouping.sets().stream().allMatch(set -> set.contains(key))) {
                kept.put(Expressions.column(grouping, grouping.keys().indexOf(key)), edge);
            }
        }
        return new StreamProperties(windows, kept, Map.of(), clocks);
    }

    private static StreamProperties combined(SetOp operation, List<Optional<StreamProperties>> inputs) {
        String name = operation.kind.name();
        List<StreamProperties> all = inputs.stream().flatMap(Optional::stream).toList();
        StreamProperties first = all.get(0);
        if (all.size() < inputs.size() || all.stream().anyMatch(each -> !each.windows.equals(first.windows))) {
            throw ErrorCode.UNSUPPORTED.error(
                    "each input of this " + name + " must read APPENDS, with the same windows");
        }
        Map<RexNode, Edge> shared = new HashMap<>(first.edges);
        Map<Integer, Map<AppendedRows, RexNode>> origins = new HashMap<>();
        Map<AppendedRows, RexNode> clocks = new HashMap<>();
        for (StreamProperties each : all) {
            shared.entrySet().retainAll(each.edges.entrySet());
            each.origins.forEach((column, ways) ->
                    origins.computeIfAbsent(column, _column -> new HashMap<>()).putAll(ways));
            clocks.putAll(each.clocks);
        }
        if (!(operation instanceof Union) && (first.windows.isEmpty() || shared.isEmpty())) {
            throw blocking(name, "read both sides through TUMBLE or HOP, and select window_end in each");
        }
        return new StreamProperties(first.windows, shared, origins, clocks);
    }

    static MullionException blocking(String operator, String advice) {
        return ErrorCode.ENDLESS_INPUT.error(
                operator + " would wait for the end of APPENDS, which has none; " + advice);
    }
}
