package dev.mullion.engine.plan.place;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.rewrite.PruneColumns;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SharedRows;
import dev.mullion.plan.Subquery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Places one plan, bottom up: an operator is offered to a source when that source has taken all that it reads. */
public final class Placer {
    private final Catalog catalog;
    private final Pushdown setting;
    private final IdentityHashMap<RelNode, Placement.Reason> reasons = new IdentityHashMap<>();
    private boolean reshaped;

    /** An operator as it will run, and the same with nothing cut out, to offer as part of a larger whole. */
    private record Placed(RelNode physical, RelNode logical) {}

    private Placer(Catalog catalog, Pushdown setting) {
        this.catalog = catalog;
        this.setting = setting;
    }

    public static Placement place(RelNode plan, Catalog catalog, Pushdown setting) {
        Placer placer = new Placer(catalog, setting);
        Placed placed = placer.place(plan);
        if (placer.reshaped) {
            // Columns that only the pushed half of a split reads need not leave the source.
            placer.reasons.clear();
            placed = placer.place(PruneColumns.apply(placed.logical()));
        }
        return new Placement(placed.physical(), placer.reasons, Map.of());
    }

    private Placed place(RelNode node) {
        return place(node, node.getInputs().stream().map(this::place).toList());
    }

    private Placed place(RelNode original, List<Placed> inputs) {
        RelNode node =
                Plans.withInputs(original, inputs.stream().map(Placed::logical).toList());
        if (node instanceof Scan scan) {
            return scan(scan);
        }
        if (node instanceof SharedRows) {
            return keep(node, inputs, "it could give other rows each time, so it is computed once for all its uses");
        }
        Optional<Source> taker = takerOfAll(inputs);
        if (taker.isEmpty()) {
            return limitBelowProject(node, inputs).orElseGet(() -> keep(node, inputs, whyNotOffered(node)));
        }
        Source source = taker.get();
        Translation decision = offer(source, node);
        if (decision instanceof Translation.Pushed pushed) {
            return new Placed(new Remote(source, node, pushed.fragment()), node);
        }
        return split(node, inputs, source).orElseGet(() -> keep(node, inputs, ((Translation.Kept) decision).reason()));
    }

    private Placed scan(Scan scan) {
        Source source = catalog.source(scan.table().source());
        Translation decision = source.offer(scan, source.pushdown().under(setting));
        if (decision instanceof Translation.Pushed pushed) {
            return new Placed(new Remote(source, scan, pushed.fragment()), scan);
        }
        throw new MullionException(
                ErrorCode.UNSUPPORTED,
                "cannot read " + source.name() + "." + scan.table().name() + ": "
                        + ((Translation.Kept) decision).reason());
    }

    /** The source that has taken every one of the inputs. */
    private static Optional<Source> takerOfAll(List<Placed> inputs) {
        Set<Source> takers = new HashSet<>();
        for (Placed input : inputs) {
            if (!(input.physical() instanceof Remote remote)) {
                return Optional.empty();
            }
            takers.add(remote.source());
        }
        return takers.size() == 1 ? takers.stream().findFirst() : Optional.empty();
    }

    private Translation offer(Source source, RelNode node) {
        Pushdown pushdown = source.pushdown().under(setting);
        if (pushdown == Pushdown.NEVER) {
            return new Translation.Kept(neverReason(source));
        }
        if (Plans.sources(node).size() > 1) {
            return new Translation.Kept("its subquery reads another source");
        }
        boolean inline = Subquery.within(node).stream()
                .flatMap(subquery -> Plans.operators(subquery.plan()).stream())
                .anyMatch(InlineRows.class::isInstance);
        return inline
                ? new Translation.Kept("its subquery reads rows written in the query")
                : source.offer(node, pushdown);
    }

    private String neverReason(Source source) {
        return setting == Pushdown.NEVER ? "pushdown is 'never'" : source.name() + " has pushdown: never";
    }

    private String whyNotOffered(RelNode node) {
        Set<String> sources = Plans.sources(node);
        if (sources.size() > 1) {
            return "it reads more than one source (" + String.join(", ", sources) + ")";
        }
        return sources.stream()
                .map(catalog::source)
                .filter(source -> source.pushdown().under(setting) == Pushdown.NEVER)
                .map(this::neverReason)
                .findFirst()
                .orElse("its input is computed in the engine");
    }

    /** Pushes those conjuncts of a refused filter or inner join that the source takes, and filters by the rest here. */
    private Optional<Placed> split(RelNode node, List<Placed> inputs, Source source) {
        Function<List<RexNode>, RelNode> with;
        if (node instanceof Filter filter) {
            with = conjuncts -> Plans.filter(filter.getInput(), conjuncts);
        } else if (node instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
            with = conjuncts ->
                    Plans.join(join.getLeft(), join.getRight(), JoinRelType.INNER, Plans.condition(conjuncts));
        } else {
            return Optional.empty();
        }
        List<RexNode> taken = new ArrayList<>();
        List<RexNode> refused = new ArrayList<>();
        List<RexNode> conjuncts = Expressions.conjuncts(Plans.expressions(node).get(0));
        for (RexNode conjunct : conjuncts.size() > 1 ? conjuncts : List.<RexNode>of()) {
            (offer(source, with.apply(List.of(conjunct))) instanceof Translation.Pushed ? taken : refused)
                    .add(conjunct);
        }
        if (taken.isEmpty() || refused.isEmpty()) {
            return Optional.empty();
        }
        reshaped = true;
        Placed below = place(with.apply(taken), inputs);
        return Optional.of(place(Plans.filter(below.logical(), refused), List.of(below)));
    }

    /**
     * A projection that stayed need not stop a limit: when the sort reads only columns that it passes through, the
     * source sorts and cuts, and the few rows left are projected and sorted again here.
     */
    private Optional<Placed> limitBelowProject(RelNode node, List<Placed> inputs) {
        if (!(node instanceof Ordering ordering && ordering.cuts())
                || !(inputs.get(0).physical() instanceof Project kept && kept.getInput() instanceof Remote remote)
                || !ordering.keys().stream()
                        .allMatch(key -> kept.getProjects().get(key.column()) instanceof RexInputRef)) {
            return Optional.empty();
        }
        Ordering cut = ordering.over(
                remote.plan(), column -> ((RexInputRef) kept.getProjects().get(column)).getIndex());
        if (!(offer(remote.source(), cut) instanceof Translation.Pushed pushed)) {
            return Optional.empty();
        }
        Placed below = new Placed(new Remote(remote.source(), cut, pushed.fragment()), cut);
        Placed projected = place(inputs.get(0).logical(), List.of(below));
        if (ordering.keys().isEmpty()) {
            return Optional.of(projected);
        }
        Ordering again = new Ordering(projected.logical(), ordering.keys(), 0, OptionalLong.empty(), true);
        return Optional.of(place(again, List.of(projected)));
    }

    private Placed keep(RelNode node, List<Placed> inputs, String reason) {
        RelNode physical =
                Plans.withInputs(node, inputs.stream().map(Placed::physical).toList());
        if (!Subquery.within(node).isEmpty()) {
            physical = Subquery.replacePlans(physical, plan -> place(plan).physical());
        }
        Set<String> sources = Plans.sources(node);
        if (!sources.isEmpty()) {
            Optional<String> only = sources.size() == 1 ? sources.stream().findFirst() : Optional.empty();
            reasons.put(physical, new Placement.Reason(only, reason));
        }
        return new Placed(physical, node);
    }
}
