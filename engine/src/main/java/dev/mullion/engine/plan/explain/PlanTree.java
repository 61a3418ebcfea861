package dev.mullion.engine.plan.explain;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.physical.Boundedness;
import dev.mullion.engine.plan.physical.Charge;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.plan.physical.Work;
import dev.mullion.engine.plan.place.KeptReason;
import dev.mullion.engine.plan.place.OperatorText;
import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * A plan as it is shown, without the operators that only keep its books.
 *
 * @param charge the work of a window
 * @param inline whether it reads only rows written in the query
 * @param local why the cluster does not run it
 */
record PlanTree(
        OperatorText text,
        double estimate,
        boolean endless,
        Optional<Charge> charge,
        boolean inline,
        Optional<Remote> remote,
        Optional<Fragment.Split> split,
        Optional<KeptReason> kept,
        Optional<String> local,
        List<String> notes,
        List<String> runs,
        List<PlanTree> children) {

    static PlanTree of(PhysicalPlan plan) {
        return new Drawing(plan.placement(), plan.work(), new StepNotes(plan.steps()))
                .of(plan.placement().plan(), List.of());
    }

    /** A plan as it was bound, of which nothing has been decided. */
    static PlanTree unplaced(RelNode plan) {
        return new Drawing(
                        Placement.unplaced(plan),
                        Work.of(plan, Map.of(), Boundedness.isEndless(plan)),
                        new StepNotes(List.of()))
                .of(plan, List.of());
    }

    private record Drawing(Placement placement, Work work, StepNotes steps) {
        /** A node that starts no step runs as the bookkeeping above it does. */
        PlanTree of(RelNode node, List<String> above) {
            List<String> runs = steps.runs(node).isEmpty() ? above : steps.runs(node);
            if (OperatorText.isBookkeeping(node)) {
                return of(node.getInput(0), runs);
            }
            Optional<Remote> remote = node instanceof Remote found ? Optional.of(found) : Optional.empty();
            List<PlanTree> children = new ArrayList<>();
            remote.map(each -> List.of(each.plan()))
                    .orElse(node.getInputs())
                    .forEach(input -> children.add(of(input, List.of())));
            Subquery.within(node)
                    .forEach(subquery ->
                            children.add(of(subquery.plan(), List.of()).asSubquery()));
            return new PlanTree(
                    OperatorText.of(node),
                    RowEstimates.of(node),
                    Boundedness.isEndless(node),
                    work.charge(node).filter(_charge -> node instanceof Windowing),
                    node instanceof InlineRows
                            || (!children.isEmpty() && children.stream().allMatch(PlanTree::inline)),
                    remote,
                    steps.split(node),
                    Optional.ofNullable(placement.reasons().get(node)),
                    Optional.ofNullable(placement.local().get(node)),
                    steps.notes(node),
                    runs,
                    children);
        }
    }

    private PlanTree asSubquery() {
        return new PlanTree(
                new OperatorText("Subquery", "Subquery"),
                estimate,
                false,
                Optional.empty(),
                inline,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                List.of(),
                List.of(this));
    }

    /** The estimate as a count; an operator that may give a row is never shown with none. */
    long rows() {
        return estimate == 0 ? 0 : Math.max(1, Math.round(estimate));
    }

    /** This operator and all below it, parents first. */
    Stream<PlanTree> all() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(PlanTree::all));
    }
}
