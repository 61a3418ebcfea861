package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.PlanRule;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.rollup.refresh.LiveRollup;
import dev.mullion.engine.stored.rollup.refresh.RefreshBacklog;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.shape.Regrouping;
import dev.mullion.engine.stored.rollup.shape.Regrouping.Mismatch;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupContents;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * ROLLUP-001. Computes a grouping of a raw table from a rollup's groups; {@link Regrouping} says when that is right.
 * It must not fire unless triggers see every change to every table read, or the connection allows stale rows. That is
 * checked again when the plan runs, which computes from the raw rows whatever the rollup can no longer vouch for.
 */
record AnswerFromRollup(RollupQueries queries) implements PlanRule {

    @Override
    public Rule<?> rule(Settings settings, QueryScope scope) {
        return new Search(settings, scope);
    }

    @Override
    public boolean concerns(RelNode plan) {
        try {
            return groupsRawRows(plan)
                    && !candidates(queries.registry().all(), plan).isEmpty();
        } catch (MullionException unreadable) {
            return false;
        }
    }

    private static boolean groupsRawRows(RelNode plan) {
        return Plans.has(plan, Grouping.class::isInstance)
                && !Scans.areVeiled(plan)
                && !Set.of(RollupDefinition.SOURCE, Catalog.SYSTEM).containsAll(Plans.sources(plan));
    }

    /** The smallest first. One that reads more than the plan does is not even named, as the user may not know of it. */
    private static List<Rollup> candidates(List<Rollup> rollups, RelNode plan) {
        List<TableName> tables = TableName.within(plan);
        return rollups.stream()
                .filter(rollup -> tables.containsAll(rollup.definition().tables())
                        && rollup.definition().dependencies().isEmpty())
                .sorted(Comparator.comparingLong(rollup -> rollup.contents().rows()))
                .toList();
    }

    private final class Search extends Rule<Grouping> {
        private final Settings settings;
        private final QueryScope scope;
        private final Map<String, BucketedQuery> shapes = new HashMap<>();

        Search(Settings settings, QueryScope scope) {
            super("ROLLUP-001", Grouping.class);
            this.settings = settings;
            this.scope = scope;
        }

        @Override
        protected Optional<RelNode> apply(Grouping grouping, RuleTrace trace) {
            List<Rollup> rollups;
            try {
                rollups = groupsRawRows(grouping) ? queries.registry().all() : List.of();
            } catch (MullionException unreadable) {
                trace.remark("No rollup was considered, as the store is in use or cannot be read");
                return Optional.empty();
            }
            List<String> refusals = new ArrayList<>();
            for (Rollup rollup : candidates(rollups, grouping)) {
                try {
                    return Optional.of(answer(grouping, rollup, trace));
                } catch (Mismatch mismatch) {
                    refusals.add("Rollup " + rollup.name() + " was not used: " + mismatch.getMessage());
                }
            }
            refusals.forEach(trace::remark);
            return Optional.empty();
        }

        private RelNode answer(Grouping grouping, Rollup rollup, RuleTrace trace) throws Mismatch {
            if (settings.get(Settings.ROLLUP_REWRITE) == Settings.RollupRewrite.NEVER
                    || settings.pushdown() == Pushdown.NEVER) {
                throw new Mismatch(
                        (settings.pushdown() == Pushdown.NEVER ? "pushdown" : "rollup_rewrite") + " is 'never'");
            }
            RollupContents contents = rollup.contents();
            Regrouping regrouping = Regrouping.of(grouping, shape(rollup));
            Duration staleness = settings.get(Settings.ROLLUP_STALENESS);
            boolean stale = contents.youngerThan(staleness);
            if (!stale && !contents.gap().isEmpty()) {
                throw new Mismatch("it may be out of date (" + contents.gap() + "), and "
                        + (staleness.isZero()
                                ? "rollup_staleness is not set"
                                : "its last refresh is older than rollup_staleness"));
            }
            TickRanges window = regrouping.window();
            BucketGrid grain = rollup.definition().grain();
            if (!grain.touched(window)
                    .intersect(TickRanges.of(contents.earliest(), regrouping.nestsFrom()))
                    .isEmpty()) {
                throw new Mismatch(
                        "its oldest buckets lie across the query's, as the zone's offsets were different then");
            }
            if (grain.touched(window.complement()).union(contents.history()).covers(window)) {
                throw new Mismatch("the query's times hold no whole bucket, or only ones kept past their raw rows");
            }
            String how =
                    stale ? "as of its last refresh, which rollup_staleness allows" : "exactly, through its live form";
            trace.record(
                    code(),
                    () -> "answered a grouping of " + rollup.definition().raw() + " from rollup " + rollup.name() + ", "
                            + how);
            trace.remark("Rollup " + rollup.name() + " was used " + how);
            return regrouping.over(LiveRollup.of(
                    queries,
                    rollup,
                    Optional.of(new LiveRollup.StandIn(shape(rollup), window, staleness, regrouping.nestsFrom()))));
        }

        private BucketedQuery shape(Rollup rollup) throws Mismatch {
            if (!rollup.contents().loaded()) {
                throw new Mismatch("it has not been loaded");
            }
            try {
                BucketedQuery shape =
                        shapes.computeIfAbsent(rollup.id(), id -> queries.bind(rollup.definition(), scope));
                if (!RefreshBacklog.isAsRefreshed(rollup, shape)) {
                    throw new Mismatch("its tables or views have changed since its last refresh");
                }
                return shape;
            } catch (MullionException failure) {
                scope.check();
                throw new Mismatch("its query no longer fits its tables");
            }
        }
    }
}
