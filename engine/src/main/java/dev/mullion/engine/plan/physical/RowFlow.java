package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Who computes an operator's rows, and in what order they arrive.
 *
 * @param java absent if the executor does
 *
 * @param generator present if the rows come from one generator, in its order, through operators that all stream
 * @param rising the columns that are greater in each row than in the one before
 * @param sortedFor the window that the rows have been sorted for, by the columns they have here
 */
record RowFlow(
        Optional<JavaOperator> java,
        Optional<Series> generator,
        boolean endless,
        ImmutableBitSet rising,
        Optional<Sorting> sortedFor) {
    static final RowFlow UNORDERED =
            new RowFlow(Optional.empty(), Optional.empty(), false, ImmutableBitSet.of(), Optional.empty());

    /** Each partition in order: one after another, unless they are mixed. */
    record Sorting(List<Integer> partition, List<SortKey> order, boolean mixed) {
        boolean mixesPartitionsOf(WindowCall call) {
            return mixed && order.equals(call.order()) && (partition.isEmpty() || partition.equals(call.partition()));
        }

        static Sorting of(WindowCall call) {
            return new Sorting(call.partition(), call.order(), false);
        }
    }

    /** The flow if the executor computes all that it can. */
    static RowFlow of(RelNode node) {
        return of(node, _window -> false);
    }

    /** The test says which windows may leave the executor to be computed sooner. */
    static RowFlow of(RelNode node, Predicate<Windowing> mayLeave) {
        if (node instanceof Series series) {
            return new RowFlow(
                    Optional.empty(), Optional.of(series), series.isEndless(), ImmutableBitSet.of(0), Optional.empty());
        }
        if (node instanceof Remote part && part.plan() instanceof Ordering sort && !sort.cuts()) {
            return sorted(Optional.empty(), new Sorting(List.of(), sort.keys(), true));
        }
        if (node.getInputs().size() != 1 || !Subquery.within(node).isEmpty()) {
            // The executor makes a join of a subquery, and a join keeps no order.
            return UNORDERED;
        }
        RowFlow input = of(node.getInput(0), mayLeave);
        if (node instanceof Filter) {
            return new RowFlow(Optional.empty(), input.generator, input.endless, input.rising, Optional.empty());
        }
        if (node instanceof Project project) {
            return input.through(project);
        }
        if (node instanceof Ordering ordering
                && input.isInOrder(ordering.keys().stream().findFirst())) {
            return new RowFlow(
                    Optional.of(JavaOperator.CUT),
                    input.generator,
                    input.endless && ordering.limit().isEmpty(),
                    input.rising,
                    Optional.empty());
        }
        return node instanceof Windowing window ? input.through(window, mayLeave) : UNORDERED;
    }

    /** Whether a generator's rows arrive sorted by keys that start with this one, or by no key. */
    boolean isInOrder(Optional<SortKey> leading) {
        return generator.isPresent()
                && leading.map(key -> !key.descending() && rising.get(key.column()))
                        .orElse(true);
    }

    private RowFlow through(Project project) {
        List<RexNode> values = project.getProjects();
        ImmutableBitSet kept = ImmutableBitSet.of(IntStream.range(0, values.size())
                .filter(index -> RisingExpressions.is(values.get(index), rising))
                .toArray());
        Optional<JavaOperator> own =
                java.filter(_below -> Plans.onlyPicks(project)).map(_below -> JavaOperator.PICK);
        return new RowFlow(own, generator, endless, kept, sortedFor.flatMap(sorting -> renumbered(sorting, project)));
    }

    private static Optional<Sorting> renumbered(Sorting sorting, Project project) {
        IntUnaryOperator place =
                column -> project.getProjects().indexOf(Expressions.column(project.getInput(), column));
        List<Integer> partition = Each.map(sorting.partition(), place::applyAsInt);
        List<SortKey> order = Each.map(sorting.order(), key -> key.renumber(place));
        boolean lost = partition.contains(-1) || order.stream().anyMatch(key -> key.column() < 0);
        return lost ? Optional.empty() : Optional.of(new Sorting(partition, order, sorting.mixed()));
    }

    private RowFlow through(Windowing window, Predicate<Windowing> mayLeave) {
        WindowCall call = window.call();
        Frame frame = call.frame();
        if (!RollingWindows.computes(call)) {
            return UNORDERED;
        }
        boolean arrives = isInOrder(call.leadingKey());
        if (endless) {
            return arrives && frame.isTrailing() ? by(JavaOperator.ARRIVING_WINDOW) : UNORDERED;
        }
        // The executor can spill a wide frame, and any number of open partitions.
        if (frame.width().orElse(0) > RollingWindows.MAX_HELD_ROWS) {
            return UNORDERED;
        }
        if (arrives && call.partition().isEmpty()) {
            return by(JavaOperator.ARRIVING_WINDOW);
        }
        Sorting sorting = Sorting.of(call);
        if (sortedFor.equals(Optional.of(sorting))) {
            return by(JavaOperator.SORTED_WINDOW);
        }
        if (sortedFor.filter(below -> below.mixesPartitionsOf(call)).isPresent()
                && mayLeave.test(window)
                && !Plans.isCorrelated(window)
                && RollingWindows.holdsEveryPartition(window)) {
            return sorted(Optional.of(JavaOperator.MIXED_WINDOW), new Sorting(call.partition(), call.order(), true));
        }
        boolean ours = RollingWindows.isOnlyOurs(call) || (RollingWindows.isSooner(call) && mayLeave.test(window));
        return ours && !Plans.isCorrelated(window)
                ? sorted(Optional.of(JavaOperator.SORTING_WINDOW), sorting)
                : UNORDERED;
    }

    private static RowFlow sorted(Optional<JavaOperator> java, Sorting sorting) {
        return new RowFlow(java, Optional.empty(), false, ImmutableBitSet.of(), Optional.of(sorting));
    }

    private RowFlow by(JavaOperator other) {
        return new RowFlow(Optional.of(other), generator, endless, rising, sortedFor);
    }
}
