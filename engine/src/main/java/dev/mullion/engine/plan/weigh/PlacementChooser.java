package dev.mullion.engine.plan.weigh;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.KeepByCost;
import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** Weighs a placement that pushes all it can against the one that keeps what the engine should do sooner. Thread-safe. */
public final class PlacementChooser {
    /** Smaller parts stay in their sources, unless they are expected to take as long as the second says. */
    private static final double LEAST_ROWS = 200_000;

    private static final double LEAST_NANOS = 500e6;
    private static final double MOST_SKEW = 3;

    private final RowsSeen rowsSeen = new RowsSeen();

    /** Times are forgotten, since tables and machines change. */
    private final Cache<String, Contest> contests = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    /** How many times slower than expected each source has proved beside the engine. */
    private final Cache<SourceConvention, Double> skews =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

    /**
     * Chooses for a plan.
     *
     * @param narrowed gives the parts that will be sent join keys, and so are smaller than they look
     * @param again places the plan anew, with the rule
     */
    public Choice choose(
            RelNode plan,
            Placement pushed,
            Supplier<Set<Remote>> narrowed,
            Function<KeepByCost, Placement> again,
            QueryScope scope) {
        List<Remote> large = Each.filter(Remote.within(pushed.plan()), PlacementChooser::isLarge);
        Map<Remote, PartCosts> costs = new LinkedHashMap<>();
        if (!large.isEmpty()) {
            Set<String> seen = new HashSet<>();
            Sets.difference(new LinkedHashSet<>(large), narrowed.get()).stream()
                    .filter(part -> seen.add(PlanShape.of(part.plan())))
                    .forEach(part -> costsOf(part, scope).ifPresent(found -> costs.put(part, found)));
        }
        if (costs.isEmpty()) {
            return Choice.only(pushed);
        }
        List<Remote> gaining = List.copyOf(
                Maps.filterValues(costs, cost -> cost.kept() < cost.pushed()).keySet());
        List<Remote> parts = gaining.isEmpty()
                ? List.of(Collections.max(
                                costs.entrySet(),
                                Map.Entry.comparingByValue(Comparator.comparingDouble(PartCosts::pushed)))
                        .getKey())
                : gaining;
        double there =
                parts.stream().map(costs::get).mapToDouble(PartCosts::pushed).sum();
        double here =
                parts.stream().map(costs::get).mapToDouble(PartCosts::kept).sum();
        Set<String> shapes =
                parts.stream().map(part -> PlanShape.of(part.plan())).collect(Collectors.toCollection(TreeSet::new));
        Contest contest = contests.get(PlanShape.of(plan) + shapes, _shape -> new Contest());
        boolean keeps = contest.keeps(there, here);
        String both = time(here, contest.best(true)) + " in the engine against " + time(there, contest.best(false))
                + " in " + parts.stream().map(Remote::source).distinct().collect(Collectors.joining(" and "));
        Placement placement = !keeps
                ? pushed
                : again.apply(new KeepByCost(
                        part -> shapes.contains(PlanShape.of(part.plan()))
                                ? costsOf(part, scope).map(PartCosts::operators).orElse(Set.of())
                                : Set.of(),
                        both + "; pushdown = 'always' sends it anyway"));
        boolean alone = Remote.within(pushed.plan()).size() == 1;
        return new Choice(
                placement,
                Optional.of((keeps ? "Kept by cost: " : "Pushed by cost: ") + both),
                rows -> new TimedRows(rows, (nanos, ended) -> {
                    boolean firstTime = contest.best(keeps).isEmpty();
                    contest.ran(keeps, nanos, ended);
                    if (firstTime && ended && alone) {
                        contest.best(!keeps)
                                .ifPresent(other -> learn(
                                        parts.get(0).convention(),
                                        (keeps ? other / nanos : nanos / other) / (there / here)));
                    }
                }));
    }

    /** See {@link RowsSeen#recall}. */
    public Remote recall(Remote part) {
        return rowsSeen.recall(part);
    }

    /** One shape moves it only a part of the way. */
    private void learn(SourceConvention source, double surprise) {
        skews.put(source, Doubles.constrainToRange(skew(source) * Math.cbrt(surprise), 1 / MOST_SKEW, MOST_SKEW));
    }

    private double skew(SourceConvention source) {
        return Objects.requireNonNullElse(skews.getIfPresent(source), 1.0);
    }

    private static boolean isLarge(Remote part) {
        // If a join gave far fewer rows than expected, its source may well have handled few.
        boolean doubtful = part.rowsSeen().isPresent()
                && part.rowsSeen().getAsDouble() < RowEstimates.of(part.plan())
                && Plans.has(part.plan(), Join.class::isInstance);
        double rows =
                part.convention().pushdown() == Pushdown.AUTO && !doubtful ? PartCosts.rowsAtStake(part.plan()) : 0;
        return rows > 0
                && part.convention()
                        .speeds()
                        .filter(speeds -> rows >= LEAST_ROWS || rows * speeds.sort() >= LEAST_NANOS)
                        .isPresent();
    }

    private Optional<PartCosts> costsOf(Remote part, QueryScope scope) {
        SourceConvention source = part.convention();
        return source.speeds().flatMap(speeds -> PartCosts.of(part.plan(), speeds, skew(source), source.link(scope)));
    }

    private static String time(double expected, OptionalDouble measured) {
        long millis = Math.round(measured.orElse(expected) / 1e6);
        return millis + " ms " + (measured.isPresent() ? "measured" : "expected");
    }
}
