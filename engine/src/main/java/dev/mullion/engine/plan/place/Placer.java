package dev.mullion.engine.plan.place;

import com.google.common.collect.ImmutableList;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.plan.rewrite.PruneColumns;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.Rules;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;

/** Runs the placement rules over one plan, and then over the subqueries of the operators that have stayed. */
public final class Placer {
    static final List<KeepRule> KEEP_RULES =
            List.of(new KeepFilterAboveWindow(), new KeepWideFrame(), new KeepCrossProduct(), new KeepPairwiseJoin());

    private static final List<Rule<?>> RULES = ImmutableList.<Rule<?>>builder()
            .add(new PushScan(), new PushRecursion())
            .addAll(KEEP_RULES)
            .add(new PushFilter(), new PushProjection(), new PushGrouping(), new PushWindow(), new PushSortLimit())
            .add(new PushJoin(), new PushSetOperation(), new PushUnnest(), new PushRepetition())
            .add(new PushLateral(), new PushDistinctOn(), new PushSomeConjuncts(), new PushLimitBelowProjection())
            .build();

    private final Placing placing;
    private final List<Rule<?>> afterwards;
    private final UnaryOperator<Remote> history;
    private final Map<RelNode, KeptReason> reasons = new HashMap<>();

    private Placer(Placing placing, List<Rule<?>> afterwards, UnaryOperator<Remote> history) {
        this.history = history;
        this.afterwards = afterwards;
        this.placing = placing;
    }

    /** The catalog has every source that the plan reads, and the setting is the connection's. */
    public static Placement place(RelNode plan, Catalog catalog, Pushdown setting, QueryScope scope) {
        return place(plan, catalog, setting, List.of(), UnaryOperator.identity(), scope);
    }

    /** The same, with the rules that then go by cost, and each part with what is known of its rows. */
    public static Placement place(
            RelNode plan,
            Catalog catalog,
            Pushdown setting,
            List<Rule<?>> afterwards,
            UnaryOperator<Remote> history,
            QueryScope scope) {
        Placer placer = new Placer(new Placing(catalog, setting, scope), afterwards, history);
        RelNode placed = placer.place(plan);
        if (placer.placing.records().stream().anyMatch(each -> each.code().equals(PushSomeConjuncts.CODE))) {
            // Columns that only the conjuncts that were sent read need not leave the source.
            placed = PruneColumns.RULE
                    .tryOn(unplaced(placed), placer.placing)
                    .map(placer::place)
                    .orElse(placed);
        }
        return new Placement(placed, placer.reasons, Map.of(), placer.placing.records());
    }

    /**
     * What the rules would make of a chain of operators over one table, if its source takes all of it. That costs one question
     * in the place of one for each operator, and leaves no records.
     */
    public static Optional<Placement> placeWhole(RelNode plan, Catalog catalog, Pushdown setting, QueryScope scope) {
        List<RelNode> chain = new ArrayList<>();
        RelNode node = plan;
        for (; isChained(node) && Subquery.within(node).isEmpty(); node = node.getInput(0)) {
            chain.add(node);
        }
        if (!(node instanceof Scan scan)) {
            return Optional.empty();
        }
        SourceConvention source = catalog.source(scan.table().source()).convention();
        Pushdown pushdown = source.pushdown().under(setting);
        return pushdown != Pushdown.NEVER
                        && KeepRule.objectionTo(chain, source, pushdown).isEmpty()
                        && source.translate(plan, scope) instanceof Translation.Exact exact
                ? Optional.of(Placement.unplaced(new Remote(source, plan, exact.fragment())))
                : Optional.empty();
    }

    private static boolean isChained(RelNode node) {
        return node instanceof Project
                || node instanceof Filter
                || node instanceof Ordering
                || node instanceof Windowing
                || node instanceof Grouping;
    }

    private RelNode place(RelNode plan) {
        RelNode placed = Rules.untilSettled(plan, RULES, placing);
        for (Rule<?> rule : afterwards) {
            placed = Rules.upward(placed, rule, placing);
        }
        return withReasons(placed);
    }

    private RelNode withReasons(RelNode node) {
        if (node instanceof Remote part) {
            return history.apply(part);
        }
        RelNode over = Plans.mapInputs(node, this::withReasons);
        RelNode kept = Subquery.within(over).isEmpty() ? over : Subquery.replacePlans(over, this::place);
        Set<String> sources =
                Remote.within(kept).stream().map(Remote::source).collect(Collectors.toCollection(TreeSet::new));
        if (!sources.isEmpty()) {
            reasons.put(kept, placing.kept(node).orElseGet(() -> placing.whyNotOffered(kept, sources)));
        }
        return kept;
    }

    static RelNode unplaced(RelNode vertex) {
        RelNode node = vertex.stripped();
        return node instanceof Remote remote ? remote.plan() : Plans.mapBelow(node, Placer::unplaced);
    }
}
