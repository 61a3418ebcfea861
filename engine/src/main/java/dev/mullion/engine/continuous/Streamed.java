package dev.mullion.engine.continuous;

import dev.mullion.dialects.plan.Expressions;
import dev.mullion.dialects.plan.Grouping;
import dev.mullion.dialects.plan.Ordering;
import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.plan.Subquery;
import dev.mullion.dialects.plan.Windowing;
import dev.mullion.engine.bind.Appended;
import dev.mullion.engine.bind.Tumbled;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.function.TimeWindows;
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
record Streamed(
        Optional<TimeWindows> windows,
        Map<RexNode, Edge> edges,
        Map<Integer, Map<Appended, RexNode>> origins,
        Map<Appended, RexNode> clocks) {
    private static final int MOST_PARTS = 1000;

    enum Edge {
        START,
        END
    }

    /** Empty for an operator that reads no APPENDS. Fails with the reason if it could never give a final row. */
    static Optional<Streamed> of(RelNode node) {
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

    private static Optional<Streamed> of(RelNode node, List<RexNode> filtersAbove) {
        if (node instanceof Appended appended) {
            return Optional.of(source(appended));
        }
        if (Subquery.within(node).stream()
                .flatMap(subquery -> Plans.operators(subquery.plan()).stream())
                .anyMatch(Appended.class::isInstance)) {
            throw blocking("a subquery in an expression", "join two tumbled inputs on their window instead");
        }
        List<RexNode> filters =
                node instanceof Filter filter ? Expressions.conjuncts(filter.getCondition()) : List.of();
        List<Optional<Streamed>> inputs =
                node.getInputs().stream().map(input -> of(input, filters)).toList();
        if (inputs.stream().allMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        if (node instanceof Join join) {
            return Optional.of(StreamJoins.of(join, inputs.get(0), inputs.get(1), filtersAbove));
        }
        return Optional.of(
                node instanceof SetOp operation
                        ? combined(operation, inputs)
                        : inputs.get(0).orElseThrow().through(node));
    }

    private static Streamed source(Appended appended) {
        Map<Integer, Map<Appended, RexNode>> origins = new HashMap<>();
        Expressions.columns(appended).forEach(column -> origins.put(origins.size(), Map.of(appended, column)));
        return new Streamed(
                Optional.empty(),
                Map.of(appended.changeTime(), Edge.START),
                origins,
                Map.of(appended, appended.changeTime()));
    }

    private Streamed through(RelNode node) {
        if (node instanceof Project project) {
            return projected(project.getProjects());
        }
        if (node instanceof Tumbled tumbled) {
            return tumbled(tumbled);
        }
        if (node instanceof Grouping grouping) {
            return grouped(grouping);
        }
        if (node instanceof Windowing window
                && !staysInWindows(window.getInput(), window.call().partition())) {
            throw blocking("a window function", "use it over TUMBLE or HOP, with window_end in its PARTITION BY");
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

    private Streamed projected(List<RexNode> values) {
        Map<RexNode, Edge> kept = new HashMap<>();
        Map<Integer, Map<Appended, RexNode>> computed = new HashMap<>();
        for (int column = 0; column < values.size(); column++) {
            RexNode value = values.get(column);
            Edge edge = edges.get(value);
            if (edge != null) {
                kept.put(new RexInputRef(column, value.getType()), edge);
            }
            Map<Appended, RexNode> ways = new HashMap<>();
            clocks.keySet().forEach(input -> origin(value, input).ifPresent(way -> ways.put(input, way)));
            computed.put(column, ways);
        }
        return new Streamed(windows, kept, computed, clocks);
    }

    private Optional<RexNode> origin(RexNode value, Appended input) {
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

    private Streamed tumbled(Tumbled node) {
        if (windows.isPresent()) {
            throw new MullionException(
                    ErrorCode.UNSUPPORTED,
                    "a continuous query has one level of windows, and here they are windowed again");
        }
        Map<Appended, RexNode> times = origins.getOrDefault(node.time(), Map.of());
        if (!times.keySet().equals(clocks.keySet())) {
            throw new MullionException(
                    ErrorCode.UNSUPPORTED,
                    "the time of a continuous query's windows must be computed from the row of APPENDS alone, and "
                            + node.getRowType().getFieldNames().get(node.time()) + " is not");
        }
        return new Streamed(
                Optional.of(node.windows()), Map.of(node.start(), Edge.START, node.end(), Edge.END), Map.of(), times);
    }

    private Streamed grouped(Grouping grouping) {
        String name = grouping.calls().isEmpty() ? "DISTINCT, UNION or GROUP BY" : "an aggregate";
        if (windows.isEmpty()) {
            throw blocking(name, "read it through TUMBLE or HOP, and group by window_end");
        }
        if (!grouping.sets().stream().allMatch(set -> staysInWindows(grouping.getInput(), set))) {
            throw new MullionException(
                    ErrorCode.INVALID_GROUPING,
                    "a continuous query must group by window_start or window_end; any other group would never be complete");
        }
        Map<RexNode, Edge> kept = new HashMap<>();
        for (int key : grouping.keys()) {
            Edge edge = edges.get(Expressions.column(grouping.getInput(), key));
            if (edge != null && grouping.sets().stream().allMatch(set -> set.contains(key))) {
                kept.put(Expressions.column(grouping, grouping.keys().indexOf(key)), edge);
            }
        }
        return new Streamed(windows, kept, Map.of(), clocks);
    }

    private static Streamed combined(SetOp operation, List<Optional<Streamed>> inputs) {
        String name = operation.kind.name();
        List<Streamed> all = inputs.stream().flatMap(Optional::stream).toList();
        Streamed first = all.get(0);
        if (all.size() < inputs.size() || all.stream().anyMatch(each -> !each.windows.equals(first.windows))) {
            throw new MullionException(
                    ErrorCode.UNSUPPORTED, "each input of this " + name + " must read APPENDS, with the same windows");
        }
        Map<RexNode, Edge> shared = new HashMap<>(first.edges);
        Map<Integer, Map<Appended, RexNode>> origins = new HashMap<>();
        Map<Appended, RexNode> clocks = new HashMap<>();
        for (Streamed each : all) {
            shared.entrySet().retainAll(each.edges.entrySet());
            each.origins.forEach((column, ways) ->
                    origins.computeIfAbsent(column, _column -> new HashMap<>()).putAll(ways));
            clocks.putAll(each.clocks);
        }
        if (!(operation instanceof Union) && (first.windows.isEmpty() || shared.isEmpty())) {
            throw blocking(name, "read both sides through TUMBLE or HOP, and select window_end in each");
        }
        return new Streamed(first.windows, shared, origins, clocks);
    }

    static MullionException blocking(String operator, String advice) {
        return new MullionException(
                ErrorCode.ENDLESS_INPUT, operator + " would wait for the end of APPENDS, which has none; " + advice);
    }
}
