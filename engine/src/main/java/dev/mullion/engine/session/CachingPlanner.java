package dev.mullion.engine.session;

import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.bind.LiteralLifting;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.plan.cache.PlanCache;
import dev.mullion.engine.plan.explain.Explanation;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scans;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the plan cache in front of a planner. */
record CachingPlanner(QueryPlanner planner, PlanCache cache) {
    /** Runs a script that starts with a query; empty, with nothing done, if it is not one for the cache. */
    Optional<Result> run(String script, List<@Nullable Object> parameters, QueryScope scope) {
        return request(script, parameters, scope)
                .map(request -> find(request)
                        .map(found -> run(found, scope))
                        .orElseGet(() ->
                                plan((Statement.Query) Script.parse(script).get(0), request, scope)));
    }

    /**
     * A plan is always explained as it is made anew, beside what the cache has for its query. Not under a policy, where a
     * plan that is gone would tell that hidden rows have changed.
     */
    Result.Rows explain(Statement.Explain explain, List<@Nullable Object> parameters, QueryScope scope) {
        Optional<Explanation.Cached> cached = request(explain.query().text(), parameters, scope)
                .flatMap(this::find)
                .filter(found -> !Scans.areVeiled(found.shared().plan()))
                .map(found ->
                        new Explanation.Cached(found.lifted(), found.placed().isPresent()));
        return planner.explain(explain, parameters, cached, scope);
    }

    private Result.Rows run(PlanCache.Found found, QueryScope scope) {
        return found.placed()
                .map(plan -> planner.runPlaced(found.shared(), plan, scope))
                .orElseGet(() -> {
                    BoundQuery copy = found.query();
                    return planner.runRewritten(copy, unweighed -> found.offer(copy.plan(), unweighed, scope), scope);
                });
    }

    /** A rollup may have been made since the plan was. */
    private Optional<PlanCache.Found> find(PlanCache.Request request) {
        return request.find()
                .filter(found -> !planner.isSubjectToRules(found.shared().plan()));
    }

    private Optional<PlanCache.Request> request(String script, List<@Nullable Object> parameters, QueryScope scope) {
        Settings settings = planner.settings();
        if (settings.get(Settings.PLAN_CACHE) == PlanCache.Use.OFF
                || !planner.scales().of(script, scope).equals(DecimalScales.UNTRIED)) {
            return Optional.empty();
        }
        List<String> definitions = Each.map(planner.definitions(), Statement.Definition::text);
        return cache.request(
                script,
                parameters,
                new PlanCache.Context(
                        planner.catalog().within(scope), settings.forPlans(), settings.timeZone(), definitions));
    }

    private Result.Rows plan(Statement.Query query, PlanCache.Request request, QueryScope scope) {
        LiteralLifting lifting = new LiteralLifting(query.body(), request.inputs());
        BoundQuery bound = planner.bind(query, request.inputs().parameters(), Optional.of(lifting), scope);
        return PlanCache.takes(bound) && !planner.isSubjectToRules(bound.plan())
                ? planner.runRewritten(request.keep(bound, lifting, planner::rewrite), _unweighed -> {}, scope)
                : planner.run(PlanCache.unlifted(bound, lifting), scope);
    }
}
