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
 * @param cached present if the plan cache holds the query
 */
public record Explanation(
        RelNode bound,
        List<RuleRecord> rewrites,
        List<String> remarks,
        PhysicalPlan plan,
        Optional<Measurements> measured,
        Optional<Cached> cached) {
    /**
     * What the plan cache holds of a query.
     *
     * @param lifted how many of its literals and parameters may change
     * @param placed whether its placement and its source's text are there too
     */
    public record Cached(int lifted, boolean placed) {}

    /** The placed plan, a line an operator, with what was sent and what was kept under each. */
    public List<String> lines() {
        // A plain EXPLAIN reads the same whatever ran before it.
        Optional<String> inCache = cached.filter(_found -> measured.isPresent())
                .map(found -> "In the plan cache; literals and parameters lifted out: " + found.lifted());
        return Stream.of(
                        new PlanLines(measured).placed(tree()).stream(),
                        remarks.stream().map(PlanLines::oneLine),
                        inCache.stream())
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
                .write(tree(), Each.concat(rewrites, plan.placement().records()), remarks, cached);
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
