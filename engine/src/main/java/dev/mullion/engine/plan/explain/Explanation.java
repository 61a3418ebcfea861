package dev.mullion.engine.plan.explain;

import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.plan.rule.RuleRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * All that EXPLAIN can tell of one query.
 *
 * @param bound the plan before any rule ran
 * @param remarks what a feature's rule did, or why it did not
 * @param measured what running it took, for EXPLAIN ANALYZE
 * @param lifted present if the plan cache holds the query: how many of its literals and parameters may change
 */
public record Explanation(
        RelNode bound,
        List<RuleRecord> rewrites,
        List<String> remarks,
        Placement placement,
        Optional<Measurements> measured,
        Optional<Integer> lifted) {
    /** The placed plan, a line an operator, with what was sent and what was kept under each. */
    public List<String> lines() {
        // A plain EXPLAIN reads the same whatever ran before it.
        Optional<String> cached = lifted.filter(_count -> measured.isPresent())
                .map(count -> "In the plan cache; literals and parameters lifted out: " + count);
        return Stream.of(
                        new PlanLines(measured).placed(tree()).stream(),
                        remarks.stream().map(PlanLines::oneLine),
                        cached.stream())
                .flatMap(lines -> lines)
                .toList();
    }

    /** The rules' records, and the plan before and after them. */
    public List<String> rewriteLines() {
        List<String> lines = new ArrayList<>();
        lines.add(rewrites.isEmpty() ? "Rewrites: none" : "Rewrites:");
        rewrites.forEach(rewrite -> lines.add(PlanLines.oneLine("  " + rewrite.code() + "  " + rewrite.description())));
        lines.addAll(List.of("", "Before:"));
        lines.addAll(new PlanLines(Optional.empty()).placed(PlanTree.of(Placement.unplaced(bound))));
        lines.addAll(List.of("", "After:"));
        lines.addAll(lines());
        return lines;
    }

    public String json() {
        return new PlanJson(measured).write(tree(), rewrites, remarks, lifted);
    }

    private PlanTree tree() {
        return PlanTree.of(placement);
    }
}
