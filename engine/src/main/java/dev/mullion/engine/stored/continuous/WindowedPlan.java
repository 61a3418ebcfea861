package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.AppendedRows;
import dev.mullion.engine.language.bind.TumbledRows;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.continuous.StreamProperties.Edge;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A continuous query's plan, from which an ordinary one is cut for any run of windows. */
final class WindowedPlan {
    private final RelNode body;
    private final StreamProperties streamed;
    private final Map<AppendedRows, ArrivedRows> inputs = new LinkedHashMap<>();
    private final Optional<Ordering> ordering;

    /**
     * Examines a bound plan, and fails with the reason if it cannot be continuous.
     *
     * @param starts those that {@link #starts} gave when the query was made; none if that is now
     */
    WindowedPlan(RelNode plan, List<Long> starts) {
        RelNode top = plan;
        while (top instanceof Project project) {
            top = project.getInput();
        }
        ordering = top instanceof Ordering last && !last.isFence() ? Optional.of(last) : Optional.empty();
        body = ordering.isPresent() ? withoutOrdering(plan) : plan;
        streamed = StreamProperties.of(body)
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error(
                        "a continuous query reads a growing table, as APPENDS(TABLE t)"));
        for (RelNode node : Plans.operators(body)) {
            if (node instanceof AppendedRows table) {
                long start = starts.isEmpty()
                        ? table.start().map(Ticks::of).orElse(Ticks.MINUS_INFINITY)
                        : starts.get(inputs.size());
                inputs.put(
                        table,
                        new ArrivedRows(
                                table, Objects.requireNonNull(streamed.clocks().get(table)), start));
            }
        }
        if (inputs.values().stream()
                        .map(input -> input.time().getType())
                        .distinct()
                        .count()
                > 1) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "one input's time has a time zone and another's has none; convert one before TUMBLE or HOP");
        }
        ordering.ifPresent(WindowedPlan::checkOrder);
    }

    WindowGrid grid() {
        return streamed.windows().map(WindowGrid::new).orElse(WindowGrid.MOMENTS);
    }

    /** Whether the times are TIMESTAMP or INSTANT. */
    Kind kind() {
        return Kind.of(arrivals().get(0).time().getType());
    }

    List<Long> starts() {
        return Each.map(inputs.values(), ArrivedRows::start);
    }

    /** The inputs, with those that are alike as one. */
    List<ArrivedRows> arrivals() {
        Map<List<Object>, ArrivedRows> distinct = new LinkedHashMap<>();
        inputs.values().forEach(input -> distinct.putIfAbsent(input.identity(), input));
        return List.copyOf(distinct.values());
    }

    List<TableName> tables() {
        return TableName.within(body).stream().distinct().toList();
    }

    /** After how many rows the query ends, if it does. */
    OptionalLong limit() {
        return ordering.map(Ordering::limit).orElse(OptionalLong.empty());
    }

    /** The result's column that tells a row's window, if it has one. */
    Optional<Integer> edgeColumn() {
        return streamed.edgeColumn().map(RexInputRef::getIndex);
    }

    /** What a query may select to have an {@link #edgeColumn}. */
    String edgeNames() {
        return grid().equals(WindowGrid.MOMENTS) ? "_CHANGE_TIMESTAMP" : "window_start or window_end";
    }

    /** The values that {@link #edgeColumn} has in the windows with these starts. */
    Span edges(Span starts) {
        return streamed.edges().get(streamed.edgeColumn().orElseThrow()) == Edge.START
                ? starts
                : new Span(grid().end(starts.from()), grid().endBefore(starts.to()) + 1);
    }

    /** The rows of the windows with these starts, in no order. */
    RelNode rows(Span starts) {
        return restricted(body, starts);
    }

    /** The same rows, window by window, with one more column that changes from one window to the next. */
    RelNode rowsInOrder(Span starts) {
        RelNode below = ordering.map(Ordering::getInput).orElse(body);
        List<SortKey> keys = ordering.map(Ordering::keys).orElse(List.of());
        int width = Plans.width(below);
        RelNode sorted = new Ordering(
                restricted(withEdge(below), starts),
                keys.isEmpty() ? List.of(SortKey.ascending(width)) : keys,
                0,
                OptionalLong.empty(),
                false);
        return over(body, below, sorted);
    }

    /** The projections from a node down to one of its descendants, over rows that have one more column. */
    private static RelNode over(RelNode node, RelNode descendant, RelNode rows) {
        return node.equals(descendant) ? rows : extended((Project) node, over(node.getInput(0), descendant, rows));
    }

    /** Adds the window as a last column; a constant if the query has lost it beyond reach. */
    private static RelNode withEdge(RelNode node) {
        Optional<RexNode> edge = StreamProperties.of(node).stream()
                .flatMap(known -> known.edges().keySet().stream())
                .findFirst();
        if (edge.isEmpty() && node instanceof Project project) {
            return extended(project, withEdge(project.getInput()));
        }
        if (edge.isEmpty() && node instanceof Filter filter) {
            return Plans.filter(withEdge(filter.getInput()), List.of(filter.getCondition()));
        }
        return appended(node, Expressions.columns(node), node, edge.orElse(Constant.of(0)));
    }

    private static RelNode extended(Project project, RelNode input) {
        return appended(input, project.getProjects(), project, Expressions.lastColumn(input));
    }

    private static RelNode appended(RelNode input, List<RexNode> values, RelNode named, RexNode last) {
        return Plans.project(
                input,
                Each.concat(values, List.of(last)),
                Each.concat(named.getRowType().getFieldNames(), List.of("window")));
    }

    private RelNode restricted(RelNode node, Span starts) {
        if (node instanceof AppendedRows table) {
            return Objects.requireNonNull(inputs.get(table)).rows(grid().times(starts));
        }
        List<RelNode> below = Each.map(node.getInputs(), input -> restricted(input, starts));
        if (node instanceof TumbledRows tumbled) {
            // The rows that complete these windows also lie in some before and after them.
            return tumbled.windows().tumbles() || StreamProperties.of(tumbled).isEmpty()
                    ? below.get(0)
                    : Plans.filter(below.get(0), List.of(new TickRanges(List.of(starts)).condition(tumbled.start())));
        }
        RelNode copy = Plans.withInputs(node, below);
        return Subquery.within(copy).isEmpty() ? copy : Subquery.replacePlans(copy, plan -> restricted(plan, starts));
    }

    private static RelNode withoutOrdering(RelNode node) {
        return node instanceof Ordering last
                ? last.getInput()
                : Plans.withInputs(node, List.of(withoutOrdering(node.getInput(0))));
    }

    private static void checkOrder(Ordering last) {
        if (last.offset() > 0) {
            throw ErrorCode.UNSUPPORTED.error("a continuous query takes no OFFSET; give APPENDS a start");
        }
        StreamProperties rows = StreamProperties.of(last.getInput()).orElseThrow();
        if (last.keys().stream().limit(1).anyMatch(key -> key.descending() || !rows.isEdge(last, key.column()))) {
            throw StreamProperties.blocking(
                    "ORDER BY", "its first key can only be window_start or window_end, ascending");
        }
    }
}
