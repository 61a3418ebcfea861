package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * The grouping at the top of a plain aggregate query, every part of which is stored, so that coarser groups can be
 * made of its groups.
 */
public final class TopGrouping {
    private final RelNode plan;
    private final FlatQuery input;
    private final Map<RexNode, Integer> keys = new HashMap<>();
    private final Map<Measure, Integer> measures = new HashMap<>();

    private TopGrouping(Grouping written, List<RexNode> selected, FlatQuery input) {
        this.input = input;
        Grouping grouping = new Grouping(written.getInput(), written.keys(), withParts(written.calls(), input));
        List<RexNode> stored = new ArrayList<>(selected);
        for (RexNode column : Expressions.columns(grouping)) {
            int index = ((RexInputRef) column).getIndex();
            if (!stored.contains(column)) {
                stored.add(column);
            }
            if (index < grouping.keys().size()) {
                keys.put(input.columns().get(grouping.keys().get(index)), stored.indexOf(column));
            } else {
                measures.put(
                        Measure.of(grouping.calls().get(index - grouping.keys().size()), input),
                        stored.indexOf(column));
            }
        }
        this.plan = Plans.project(grouping, stored, Collections.nCopies(stored.size(), "stored"));
    }

    /** Empty if anything but computing and sorting follows the grouping, or its input is not {@link FlatQuery}. */
    static Optional<TopGrouping> of(RelNode bound) {
        List<RexNode> selected = Expressions.columns(bound);
        RelNode node = bound;
        for (int projections = 0; projections <= 3 && Subquery.within(node).isEmpty(); node = node.getInput(0)) {
            if (node instanceof Grouping grouping && grouping.isPlain()) {
                List<RexNode> outputs = selected;
                return FlatQuery.of(grouping.getInput()).map(flat -> new TopGrouping(grouping, outputs, flat));
            }
            if (node instanceof Project project) {
                projections++;
                selected = Each.map(
                        selected,
                        each -> Expressions.substitute(
                                each, reference -> project.getProjects().get(reference.getIndex())));
            } else if (!(node instanceof Ordering)) {
                break;
            }
        }
        return Optional.empty();
    }

    RelNode plan() {
        return plan;
    }

    FlatQuery input() {
        return input;
    }

    /** Each key, with the stored column that holds it. */
    Map<RexNode, Integer> keys() {
        return keys;
    }

    Optional<Integer> column(Measure measure) {
        return Optional.ofNullable(measures.get(measure));
    }

    /** The calls, then the sum and the count behind each average, and the count of rows. */
    private static List<GroupCall> withParts(List<GroupCall> calls, FlatQuery input) {
        List<GroupCall> wanted = new ArrayList<>();
        for (GroupCall call : calls) {
            if (call.function() == Aggregation.AVG && !call.distinct()) {
                wanted.add(new GroupCall(Aggregation.SUM, call.arguments().subList(0, 1), "sum"));
                wanted.add(new GroupCall(Aggregation.COUNT, call.arguments().subList(0, 1), "count"));
            }
        }
        wanted.add(new GroupCall(Aggregation.COUNT_ROWS, List.of(), "count"));
        Set<Measure> present =
                calls.stream().map(call -> Measure.of(call, input)).collect(Collectors.toCollection(HashSet::new));
        List<GroupCall> all = new ArrayList<>(calls);
        for (GroupCall call : wanted) {
            if (present.add(Measure.of(call, input))) {
                all.add(call);
            }
        }
        return all;
    }
}
