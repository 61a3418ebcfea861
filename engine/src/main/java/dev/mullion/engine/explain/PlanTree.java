package dev.mullion.engine.explain;

import dev.mullion.dialects.plan.InlineRows;
import dev.mullion.dialects.plan.Scan;
import dev.mullion.dialects.plan.Subquery;
import dev.mullion.dialects.plan.Windowing;
import dev.mullion.engine.estimate.RowEstimates;
import dev.mullion.engine.execute.Lookup;
import dev.mullion.engine.place.KeyFilter;
import dev.mullion.engine.place.Placement;
import dev.mullion.engine.place.Remote;
import dev.mullion.engine.stream.Flow;
import dev.mullion.engine.work.Charge;
import dev.mullion.engine.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/**
 * A plan as it is shown, without the operators that only keep its books.
 *
 * @param charge the work of a window
 * @param inline whether it reads only rows written in the query
 * @param local why the cluster does not run it
 * @param notes what reading does to the values of a scan's columns, which join keys a source is sent, or how a join is run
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
                Flow.of(node).endless(),
                work.charge(node).filter(_charge -> node instanceof Windowing),
                node instanceof InlineRows
                        || (!children.isEmpty() && children.stream().allMatch(PlanTree::inline)),
                remote,
                Optional.ofNullable(placement.reasons().get(node)),
                Optional.ofNullable(placement.local().get(node)),
                notes(node, placement),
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

    private static List<String> notes(RelNode node, Placement placement) {
        if (node instanceof Join) {
            return Lookup.of(placement.plan()).filter(lookup -> lookup.join().equals(node)).stream()
                    .map(lookup -> "looks each row up among those from "
                            + lookup.small().remote().source().name() + ", without the executor, if those prove few")
                    .toList();
        }
        if (node instanceof Remote remote) {
            return remote.keyFilters().stream().map(PlanTree::note).toList();
        }
        if (!(node instanceof Scan scan)) {
            return List.of();
        }
        return scan.columns().stream()
                .filter(column -> !column.note().isEmpty())
                .map(column -> column.name() + ": " + column.note())
                .toList();
    }

    private static String note(KeyFilter filter) {
        return "narrowed to the rows whose "
                + filter.to().getRowType().getFieldNames().get(filter.toColumn())
                + " is among the values of "
                + filter.from().getRowType().getFieldNames().get(filter.fromColumn())
                + " from " + filter.from().source().name() + ", if those are at most " + filter.mostKeys();
    }
}
