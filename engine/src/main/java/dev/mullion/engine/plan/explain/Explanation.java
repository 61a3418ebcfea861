package dev.mullion.engine.plan.explain;

import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.plan.Each;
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
        PhysicalPlan plan,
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
        lines.addAll(section("Rewrites", rewrites));
        lines.addAll(section("Placement", plan.placement().records()));
        lines.addAll(List.of("", "Before:"));
        lines.addAll(new PlanLines(Optional.empty()).placed(PlanTree.unplaced(bound)));
        lines.addAll(List.of("", "After:"));
        lines.addAll(lines());
        return lines;
    }

    public String json() {
        return new PlanJson(measured)
                .write(tree(), Each.concat(rewrites, plan.placement().records()), remarks, lifted);
    }

    private PlanTree tree() {
        return PlanTree.of(plan);
    }

    private static List<String> section(String heading, List<RuleRecord> records) {
        return Stream.concat(
                        Stream.of(heading + (records.isEmpty() ? ": none" : ":")),
                        records.stream()
                                .map(each -> PlanLines.oneLine("  " + each.code() + "  "
                                        + each.description().get()))
                                .distinct())
                .toList();
    }
}
