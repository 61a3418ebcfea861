package dev.mullion.engine.plan.explain;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.physical.Charge;
import dev.mullion.engine.plan.physical.RowFlow;
import dev.mullion.engine.plan.physical.Work;
import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.List;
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
        Optional<Placement.Reason> kept,
        Optional<String> local,
        List<String> notes,
        List<PlanTree> children) {

    static PlanTree of(Placement placement) {
        return of(placement.plan(), placement, Work.of(placement.plan()));
    }

    private static PlanTree of(RelNode node, Placement placement, Work work) {
        if (OperatorText.isBookkeeping(node)) {
            return of(node.getInput(0), placement, work);
        }
        Optional<Remote> remote = node instanceof Remote found ? Optional.of(found) : Optional.empty();
        List<PlanTree> children = new ArrayList<>();
        remote.map(each -> List.of(each.plan()))
                .orElse(node.getInputs())
                .forEach(input -> children.add(of(input, placement, work)));
        double estimate = RowEstimates.of(node);
        for (Subquery subquery : Subquery.within(node)) {
            PlanTree plan = of(subquery.plan(), placement, work);
            OperatorText text = new OperatorText("Subquery", "Subquery");
            children.add(new PlanTree(
                    text,
                    plan.estimate(),
                    false,
                    Optional.empty(),
                    plan.inline(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    List.of(plan)));
        }
        return new PlanTree(
                OperatorText.of(node),
                estimate,
                RowFlow.of(node).endless(),
                work.charge(node).filter(_charge -> node instanceof Windowing),
                node instanceof InlineRows
                        || (!children.isEmpty() && children.stream().allMatch(PlanTree::inline)),
                remote,
                Optional.ofNullable(placement.reasons().get(node)),
                Optional.ofNullable(placement.local().get(node)),
                PlanNotes.on(node, placement.plan()),
                children);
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
