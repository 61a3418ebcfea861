package dev.mullion.engine.session;

import com.google.common.base.Suppliers;
import dev.mullion.dialects.capability.ColumnOrigins;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.dictionary.Dictionary;
import dev.mullion.engine.admin.dictionary.Viewpoint;
import dev.mullion.engine.admin.probe.FirstUseProbe;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.BindContext;
import dev.mullion.engine.language.bind.Binder;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.bind.LiteralLifting;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.plan.explain.Explanation;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.Boundedness;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.plan.physical.PhysicalPlanner;
import dev.mullion.engine.plan.place.ExecutorChoice;
import dev.mullion.engine.plan.place.KeepByCost;
import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.plan.place.Placer;
import dev.mullion.engine.plan.place.PushToCluster;
import dev.mullion.engine.plan.place.ReadInWindowOrder;
import dev.mullion.engine.plan.place.SeekEachKey;
import dev.mullion.engine.plan.rewrite.CheckLongValues;
import dev.mullion.engine.plan.rewrite.DropIdleFence;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.plan.rewrite.Rewriter;
import dev.mullion.engine.plan.rewrite.ShareRepeatedGrouping;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.plan.rule.Rules;
import dev.mullion.engine.plan.weigh.Choice;
import dev.mullion.engine.plan.weigh.PlacementChooser;
import dev.mullion.engine.run.QueryRunner;
import dev.mullion.engine.scope.Progress;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scans;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Takes a parsed query through binding, rewriting and placement, to its rows or its explanation. */
public record QueryPlanner(
        Catalog catalog,
        QueryRunner runner,
        Optional<Cluster> cluster,
        FirstUseProbe firstUse,
        Dictionary dictionary,
        PlacementChooser weighing,
        ScaleLessons scales,
        Settings settings,
        List<Statement.Definition> definitions,
        List<PlanRule> rules) {
    static final List<ResultColumn> PLAN_COLUMNS = List.of(new ResultColumn("plan", Types.TEXT));

    private static final int MOST_CORES_FOR_ONE_STREAM = 4;

    public static List<ResultColumn> columns(BoundQuery bound) {
        List<RelDataType> types = Plans.columnTypes(bound.plan());
        return Each.index(
                types.size(),
                index -> new ResultColumn(
                        bound.labels().get(index),
                        types.get(index),
                        Timestamps.NATIVE,
                        Kind.of(types.get(index)) == Kind.DECIMAL && ColumnOrigins.isUncomputed(bound.plan(), index)));
    }

    public BoundQuery bind(Statement.Query query, List<@Nullable Object> parameters, QueryScope scope) {
        return bind(query, parameters, Optional.empty(), scope);
    }

    /** Binds a query without parameters, as if {@code now()} were that instant. */
    public BoundQuery bindAt(Statement.Query query, Instant now, QueryScope scope) {
        return bind(query, List.of(), Optional.empty(), now, scope);
    }

    BoundQuery bind(
            Statement.Query query,
            List<@Nullable Object> parameters,
            Optional<LiteralLifting> lifting,
            QueryScope scope) {
        return bind(query, parameters, lifting, settings.now(), scope);
    }

    private BoundQuery bind(
            Statement.Query query,
            List<@Nullable Object> parameters,
            Optional<LiteralLifting> lifting,
            Instant now,
            QueryScope scope) {
        if (parameters.size() != query.parameters()) {
            throw ErrorCode.INVALID_PARAMETER.error(
                    "the statement has " + query.parameters() + " parameters (?), and was given " + parameters.size(),
                    query.position());
        }

        BoundQuery bound = runner.inTime(
                scope,
                timed -> Binder.bind(
                        query,
                        new BindContext(
                                catalog.within(timed),
                                definitions,
                                parameters,
                                settings.timeZone(),
                                now,
                                settings.get(Settings.NON_FINITE) == Settings.NonFinite.REFUSE,
                                scales.of(query.text(), scope),
                                settings.compatibility()),
                        lifting));
        scope.progress().place(query.text(), bound.sites());
        return bound;
    }

    public Result.Rows run(Statement.Query query, List<@Nullable Object> parameters, QueryScope scope) {
        return run(bind(query, parameters, scope), scope);
    }

    public Result.Rows run(BoundQuery bound, QueryScope scope) {
        bound.warnings().forEach(scope::warn);
        BatchStream rows = bound.reads()
                .seal()
                .map(seal -> seal.rows(
                        scope, muted -> start(rewrite(applyRules(bound.plan(), new RuleTrace(), muted)), muted)))
                .orElseGet(() -> start(rewrite(applyRules(bound.plan(), new RuleTrace(), scope)), scope));
        return new Result.Rows(columns(bound), rows, settings.timeZone(), false);
    }

    /** Runs a plan that a feature built for itself. No {@link PlanRule} sees it, and it never goes to the cluster. */
    public BatchStream run(RelNode plan, QueryScope scope) {
        return VeiledRuns.start(
                plan,
                scope,
                own -> watched(
                        plan,
                        own,
                        () -> place(rewrite(plan), ExecutorChoice.LOCAL, Optional.empty(), own)
                                .run(runner, own)));
    }

    /** Whether a {@link PlanRule} must see the plan each time that it runs. */
    boolean isSubjectToRules(RelNode plan) {
        return rules.stream().anyMatch(rule -> rule.concerns(plan));
    }

    private RelNode applyRules(RelNode bound, RuleTrace trace, QueryScope scope) {
        RelNode plan = bound;
        for (PlanRule feature : rules) {
            plan = everywhere(plan, feature.rule(settings, scope), trace);
        }
        return plan;
    }

    private static RelNode everywhere(RelNode plan, Rule<?> rule, RuleTrace trace) {
        RelNode node = Plans.mapBelow(plan, below -> everywhere(below, rule, trace));
        return rule.tryOn(node, trace).orElse(node);
    }

    /** Runs a query whose plan has been through {@link #rewrite}, and reads no view. Shows its placement, unless cost decided that. */
    Result.Rows runRewritten(BoundQuery rewritten, Consumer<PhysicalPlan> unweighed, QueryScope scope) {
        rewritten.warnings().forEach(scope::warn);
        return new Result.Rows(
                columns(rewritten), start(rewritten.plan(), unweighed, scope), settings.timeZone(), false);
    }

    /** The same for one that has been placed before. */
    Result.Rows runPlaced(BoundQuery rewritten, PhysicalPlan plan, QueryScope scope) {
        rewritten.warnings().forEach(scope::warn);
        noteReads(rewritten.plan(), scope);
        GuessedPlans.note(rewritten.plan(), scope);
        return new Result.Rows(
                columns(rewritten),
                VeiledRuns.start(
                        rewritten.plan(), scope, own -> watched(rewritten.plan(), own, () -> runner.run(plan, own))),
                settings.timeZone(),
                false);
    }

    /** The plan cache keeps what this gives, so it may depend only on the plan, its tables and the settings. */
    RelNode rewrite(RelNode plan) {
        return rewrite(plan, new RuleTrace());
    }

    private RelNode rewrite(RelNode plan, RuleTrace trace) {
        RelNode rewritten = new Rewriter(reduction(), trace).rewrite(plan);
        RelNode open = DropIdleFence.RULE.tryOn(rewritten, trace).orElse(rewritten);
        RelNode checked = CheckLongValues.RULE.tryOn(open, trace).orElse(open);
        return settings.pushdown() == Pushdown.ALWAYS
                ? checked
                : ShareRepeatedGrouping.RULE.tryOn(checked, trace).orElse(checked);
    }

    private BatchStream start(RelNode rewritten, QueryScope scope) {
        return start(rewritten, _unweighed -> {}, scope);
    }

    private BatchStream start(RelNode rewritten, Consumer<PhysicalPlan> unweighed, QueryScope scope) {
        noteReads(rewritten, scope);
        return VeiledRuns.start(rewritten, scope, own -> {
            Placed placed = place(rewritten, settings.get(Settings.EXECUTOR), Optional.empty(), own);
            if (!placed.weighed()) {
                unweighed.accept(placed.plan());
            }
            GuessedPlans.note(rewritten, own);
            return watched(rewritten, own, () -> placed.run(runner, own));
        });
    }

    /** Enters the tables and columns of a plan in its statement's record. */
    public static void noteReads(RelNode plan, QueryScope scope) {
        scope.progress()
                .reads(Each.map(
                        Scans.within(plan),
                        scan -> new Progress.Read(
                                scan.table().source(),
                                scan.table().schema(),
                                scan.table().name(),
                                Each.map(scan.columns(), Column::name))));
    }

    private BatchStream watched(RelNode plan, QueryScope scope, Supplier<BatchStream> start) {
        return GuessedPlans.watched(plan, catalog.as(User.OPERATOR), scales, scope, start);
    }

    Result.Rows explain(
            Statement.Explain explain,
            List<@Nullable Object> parameters,
            Optional<Explanation.Cached> cached,
            QueryScope scope) {
        BoundQuery bound = bind(explain.query(), parameters, scope);
        bound.reads().seal().ifPresent(seal -> {
            throw seal.planRefusal();
        });
        bound.warnings().forEach(scope::warn);
        if (explain.analyze() && Scans.areVeiled(bound.plan())) {
            throw ErrorCode.PERMISSION_DENIED.error(
                    "EXPLAIN ANALYZE would count rows that a policy hides from you; EXPLAIN alone gives the plan");
        }
        RuleTrace trace = new RuleTrace();
        RelNode ruled = applyRules(bound.plan(), trace, scope);
        RelNode rewritten = rewrite(ruled, trace);
        PhysicalPlan plan = place(rewritten, settings.get(Settings.EXECUTOR), Optional.of(trace), scope)
                .plan();
        if (explain.analyze()) {
            noteReads(rewritten, scope);
            GuessedPlans.note(ruled, scope);
        }
        Supplier<BatchStream> lines = () -> {
            Optional<Measurements> measured =
                    explain.analyze() ? Optional.of(runner.measure(plan, scope)) : Optional.empty();
            return lines(
                    explain, new Explanation(bound.plan(), trace.records(), trace.remarks(), plan, measured, cached));
        };
        return new Result.Rows(PLAN_COLUMNS, watched(ruled, scope, () -> deferred(lines)), settings.timeZone(), true);
    }

    private record Placed(PhysicalPlan plan, boolean weighed, UnaryOperator<BatchStream> timing) {
        BatchStream run(QueryRunner runner, QueryScope scope) {
            return timing.apply(runner.run(plan, scope));
        }
    }

    /** There is a trace only if the plan is to be explained. */
    private Placed place(RelNode rewritten, ExecutorChoice executor, Optional<RuleTrace> trace, QueryScope scope) {
        Boundedness.check(rewritten);
        RelNode plan = dictionary.fill(
                rewritten,
                new Viewpoint(catalog.within(scope), () -> settings.shown(catalog.user()), settings.processId(), scope),
                part -> run(part, scope.child()));
        // Binding has checked the grants, and a published view reads sources that its reader cannot name.
        Catalog whole = catalog.as(User.OPERATOR);
        Plans.sources(plan).stream()
                .map(whole::source)
                .filter(source -> source.convention().pushdown().under(settings.pushdown()) != Pushdown.NEVER)
                .forEach(source -> firstUse.ensure(source, scope));
        Choice choice = choose(plan, whole, executor, trace, scope);
        trace.ifPresent(explained -> choice.remark().ifPresent(explained::remark));
        Placement placement = PushToCluster.place(choice.placement(), cluster, executor, scope);
        return new Placed(
                PhysicalPlanner.plan(placement, reduction(), settings.get(Settings.PARALLEL_READS), scope),
                choice.remark().isPresent(),
                choice.timing());
    }

    private Choice choose(
            RelNode filled, Catalog whole, ExecutorChoice executor, Optional<RuleTrace> trace, QueryScope scope) {
        Pushdown pushdown = settings.pushdown();
        // Costs and past times depend on the rows that a policy hides.
        boolean weighs = pushdown == Pushdown.AUTO && executor != ExecutorChoice.CLUSTER && !Scans.areVeiled(filled);
        RelNode plan =
                weighs ? Rules.upward(filled, new SeekEachKey(whole, scope), trace.orElseGet(RuleTrace::new)) : filled;
        Function<KeepByCost, Placement> placing = byCost -> Placer.place(
                plan,
                whole,
                pushdown,
                weighs && readsOneStream(plan) ? List.of(byCost, new ReadInWindowOrder()) : List.of(byCost),
                weighing::recall,
                scope);
        Placement pushed = (trace.isPresent()
                        ? Optional.<Placement>empty()
                        : Placer.placeWhole(plan, whole, pushdown, scope))
                .orElseGet(() -> placing.apply(KeepByCost.NOTHING));
        return !weighs
                ? Choice.only(pushed)
                : weighing.choose(
                        plan, pushed, () -> PhysicalPlanner.narrowed(pushed, reduction(), scope), placing, scope);
    }

    /** With many cores, a table is sooner read in parts and sorted here. Another table's keys would not pass a window in Java. */
    private boolean readsOneStream(RelNode plan) {
        ParallelReads parts = settings.get(Settings.PARALLEL_READS);
        boolean few = Runtime.getRuntime().availableProcessors() <= MOST_CORES_FOR_ONE_STREAM;
        return (parts == ParallelReads.NEVER || (parts == ParallelReads.AUTO && few))
                && Scans.within(plan).size() == 1;
    }

    private JoinReduction reduction() {
        return settings.pushdown() == Pushdown.NEVER ? JoinReduction.NEVER : settings.get(Settings.JOIN_REDUCTION);
    }

    private static BatchStream lines(Statement.Explain explain, Explanation explanation) {
        List<String> lines = explain.json()
                ? List.of(explanation.json())
                : explain.optimize() ? explanation.rewriteLines() : explanation.lines();
        return BatchStream.of(List.of(Types.TEXT), Each.map(lines, List::<@Nullable Object>of));
    }

    /** EXPLAIN ANALYZE runs its query, which like any other must wait for the first read. */
    private static BatchStream deferred(Supplier<BatchStream> rows) {
        Supplier<BatchStream> once = Suppliers.memoize(rows::get);
        return BatchStream.of(() -> once.get().next(), () -> {});
    }
}
