package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.JoinEstimates;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.physical.KeyLinks.End;
import dev.mullion.engine.plan.physical.KeyLinks.Link;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.PickedColumns;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * Chooses which join keys are sent to which source. Parts are taken from the smallest up, and keys go only to parts not
 * yet taken, so no two wait for each other, and a part that keys have made small can pass its own on.
 */
final class KeyFilters {
    private static final int MOST_KEYS = 50_000;

    /** Where the large side's statistics do not tell whether the keys would drop any of its rows. */
    private static final int MOST_KEYS_UNGUIDED = 1_000;

    private static final double MOST_SHARE = 0.5;
    private static final double LEAST_NARROWED_ROWS = 10_000;

    /** The large side waits while the small one is read. */
    private static final double MOST_ROWS_READ_FIRST = 500_000;

    private final JoinReduction reduction;
    private final Map<Remote, Estimate> waiting = new LinkedHashMap<>();

    private final Map<Remote, Double> shares = new HashMap<>();
    private final Map<Remote, KeyNarrowing> narrowings = new HashMap<>();
    private final List<KeyFilter> chosen = new ArrayList<>();
    private final QueryScope scope;

    KeyFilters(RelNode placed, JoinReduction reduction, QueryScope scope) {
        this.reduction = reduction;
        this.scope = scope;
        if (reduction != JoinReduction.NEVER && !(placed instanceof Remote)) {
            chooseAmong(KeyLinks.within(placed).stream().distinct().toList());
        }
    }

    /** Each comes after all that narrow the part which its keys come from. */
    List<KeyFilter> all() {
        return chosen;
    }

    Optional<KeyNarrowing> narrowing(Remote part) {
        return Optional.ofNullable(narrowings.get(part));
    }

    /** About what share of a part's rows its keys leave. */
    double share(Remote part) {
        return shares.getOrDefault(part, 1.0);
    }

    private void chooseAmong(List<Link> links) {
        links.stream()
                .flatMap(link -> Stream.of(link.from().remote(), link.to().remote()))
                .forEach(remote -> waiting.computeIfAbsent(remote, RowEstimates::estimate));
        while (!waiting.isEmpty()) {
            Map.Entry<Remote, Estimate> smallest = Collections.min(
                    waiting.entrySet(),
                    Comparator.comparingDouble(entry -> entry.getValue().rows()));
            Remote from = smallest.getKey();
            Estimate size = smallest.getValue();
            waiting.remove(from);
            links.stream()
                    .filter(link -> link.from().remote().equals(from))
                    .forEach(link -> filter(link.from(), size, link.to()).ifPresent(chosen::add));
        }
    }

    private Optional<KeyFilter> filter(End from, Estimate small, End to) {
        Estimate large = waiting.get(to.remote());
        // The executor narrows what it reads by itself.
        if (large == null || !(to.remote().fragment() instanceof Fragment.Streamed)) {
            return Optional.empty();
        }
        Estimate.Spread target = large.columns().get(to.column());
        double keys = Math.min(small.rows(), small.columns().get(from.column()).most());
        int mostKeys = reduction == JoinReduction.ALWAYS ? MOST_KEYS : mostKeys(target);
        double rows = Math.max(large.rows(), rowsGrouped(to.remote()));
        boolean gains = keys <= mostKeys
                && small.rows() <= Math.min(MOST_ROWS_READ_FIRST, rows * MOST_SHARE)
                && (rows >= LEAST_NARROWED_ROWS || hasUnknownSize(to.remote()));
        KeyFilter filter = new KeyFilter(from.remote(), from.column(), to.remote(), to.column(), mostKeys);
        if ((!gains && reduction != JoinReduction.ALWAYS)
                || to.remote().convention().pushdown() == Pushdown.NEVER) {
            return Optional.empty();
        }
        KeyNarrowing narrowing = KeyNarrowing.of(Stream.concat(
                        chosen.stream().filter(other -> other.to().equals(to.remote())), Stream.of(filter))
                .toList());
        if (!narrowing.isTaken(scope)) {
            return Optional.empty();
        }
        narrowings.put(to.remote(), narrowing);
        double share = Math.min(1, keys / JoinEstimates.domain(small.columns().get(from.column()), target));
        shares.merge(to.remote(), share, (first, second) -> first * second);
        waiting.put(to.remote(), new Estimate(large.rows() * share, large.columns()));
        return Optional.of(filter);
    }

    private static int mostKeys(Estimate.Spread target) {
        return target.distinct().isPresent()
                ? (int) Math.min(MOST_KEYS, target.most() * MOST_SHARE)
                : MOST_KEYS_UNGUIDED;
    }

    /** The keys go below a grouping, and save the source its work. */
    private static double rowsGrouped(Remote remote) {
        return PickedColumns.of(remote.plan()).from() instanceof Grouping grouping
                ? RowEstimates.of(grouping.getInput())
                : 0;
    }

    /** A view has no statistics, and may be of any size. */
    private static boolean hasUnknownSize(Remote remote) {
        return Plans.has(
                remote.plan(),
                operator -> operator instanceof Scan scan && scan.rowEstimate().isEmpty());
    }
}
