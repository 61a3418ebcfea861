package dev.mullion.engine.stored.rollup.refresh;

import com.google.common.collect.Streams;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Fingerprints;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoredTypes;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Export;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds and runs the queries that rollups make, as the operator and through the ordinary planner. */
public record RollupQueries(Engine engine, RollupRegistry registry) {
    private static final Duration MUCH_LATER =
            Duration.ofDays(400).plusSeconds(3661).plusNanos(1_001_000);

    /** The shape of a new rollup's query; fails with the reason if it cannot be one. */
    public BucketedQuery examine(Statement.Query query, Caller caller, QueryScope scope) {
        BoundQuery bound = engine.planner(caller).bindAt(query, Instant.EPOCH, scope);
        List<String> definitions = bound.reads().definitions();
        if (!definitions.isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "a rollup cannot read " + definitions.get(0) + ", which ends with this connection; make it a view");
        }
        BucketedQuery shape = shape(bound);
        if (!shape.digest()
                .equals(shape(engine.planner(caller).bindAt(query, Instant.EPOCH.plus(MUCH_LATER), scope))
                        .digest())) {
            throw BucketedQuery.dependent("it reads the clock, so a bucket changes with no change in its rows");
        }
        return shape;
    }

    /** The rollup's query over the tables as they are now. Its types may differ from those stored. */
    public BucketedQuery bind(RollupDefinition definition, QueryScope scope) {
        BucketedQuery shape;
        try {
            Statement.Query query =
                    (Statement.Query) Script.parse(definition.query()).get(0);
            shape = shape(planner(definition.settings()).bindAt(query, Instant.now(), scope));
        } catch (MullionException failure) {
            // Its position is one in another text than the caller's.
            throw failure.code().causedBy(failure.getCause(), "rollup " + definition.name() + ": " + failure.detail());
        }
        RollupDefinition now = RollupDefinition.of(
                definition.id(), definition.name(), definition.query(), definition.settings(), shape);
        if (now.types().size() != definition.types().size()
                || !now.withTypes(definition.storedTypes()).equals(definition)) {
            throw outgrown(definition, "other columns, tables or buckets");
        }
        return shape;
    }

    /** For each stored column, a type that holds both what is stored and what the query now gives. */
    static List<RelDataType> commonTypes(RollupDefinition definition, BucketedQuery shape) {
        return Streams.zip(
                        definition.storedTypes().stream(),
                        Plans.columnTypes(shape.plan()).stream(),
                        (old, now) -> StoredTypes.holding(old, now)
                                .orElseThrow(() -> outgrown(
                                        definition, Types.shortName(now) + " where it gave " + Types.shortName(old))))
                .toList();
    }

    /** The rollup, whose turn the caller holds, with types for what its query now gives. That they change must not cost it its history. */
    Rollup widened(Rollup rollup, BucketedQuery shape) {
        List<RelDataType> stored = rollup.definition().storedTypes();
        List<RelDataType> common = commonTypes(rollup.definition(), shape);
        RollupDefinition wider =
                rollup.definition().withTypes(rollup.contents().loaded() ? common : Plans.columnTypes(shape.plan()));
        return wider.equals(rollup.definition())
                ? rollup
                : registry.update(rollup, (now, transaction) -> {
                    StoredTypes.alter(transaction, wider.storage(), stored, wider.storedTypes());
                    // A value may be spelled anew in its new type.
                    return now.with(now.definition().withTypes(wider.storedTypes()))
                            .withExports(Each.map(
                                    now.exports(),
                                    export -> new Export(export.target(), TickRanges.ALL, export.version())));
                });
    }

    /** The source of that name, if the config still has it. */
    public Optional<Source> source(TableName table) {
        return Each.first(engine.catalog().sources(), source -> source.name().equals(table.source()));
    }

    Source requireSource(TableName table) {
        return source(table).orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("there is no source " + table.source()));
    }

    void run(RelNode plan, QueryScope scope, Consumer<Batch> batches) {
        planner(Settings.DEFAULTS).run(plan, scope).drainTo(batches);
    }

    List<List<@Nullable Object>> rows(RelNode plan, QueryScope scope) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        run(plan, scope, batch -> IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row))));
        return rows;
    }

    boolean hasRows(RelNode plan, QueryScope scope) {
        return !rows(new Ordering(plan, List.of(), 0, OptionalLong.of(1), false), scope)
                .isEmpty();
    }

    /** The tick of the raw table's least or greatest time; END if it has none. */
    long extreme(BucketedQuery shape, Aggregation which, QueryScope scope) {
        RelNode times = times(shape, TickRanges.ALL);
        GroupCall call = new GroupCall(which, Expressions.columns(times), "time");
        Object found = rows(new Grouping(times, List.of(), List.of(call)), scope)
                .get(0)
                .get(0);
        return found == null ? Ticks.END : Ticks.of(found);
    }

    /** See {@link Fingerprints#hashed}. */
    Optional<SourceTable> hashed(SourceTable table, int kept, List<Integer> hashed) {
        return requireSource(TableName.of(table)) instanceof Fingerprints source
                ? source.hashed(table, kept, hashed)
                : Optional.empty();
    }

    /** For each bucket of one of the rows' columns, the count of rows, and then each function of its argument. */
    Map<Long, List<@Nullable Object>> byBucket(
            RollupDefinition definition,
            BucketedQuery shape,
            RelNode rows,
            int time,
            List<RexNode> arguments,
            List<Aggregation> functions,
            QueryScope scope) {
        RexNode bucket = shape.bucketOf(Expressions.column(rows, time));
        boolean bins = requireSource(TableName.of(shape.raw())) instanceof Fingerprints source && source.binsFaster();
        List<RexNode> values = new ArrayList<>(List.of(bins ? TimeBins.of(bucket) : bucket));
        values.addAll(arguments);
        RelNode input = Plans.project(rows, values, Collections.nCopies(values.size(), "value"));
        List<GroupCall> calls = new ArrayList<>(List.of(new GroupCall(Aggregation.COUNT_ROWS, List.of(), "count")));
        functions.forEach(function ->
                calls.add(new GroupCall(function, List.of(Expressions.column(input, calls.size())), "value")));
        Map<Long, List<@Nullable Object>> found = new HashMap<>();
        rows(new Grouping(input, List.of(0), calls), scope)
                .forEach(row -> found.put(definition.tickOf(row.get(0)), row.subList(1, row.size())));
        return found;
    }

    /** The raw table's times that lie in the ranges. */
    static RelNode times(BucketedQuery shape, TickRanges ranges) {
        RelNode scan = Scan.of(shape.plan().getCluster(), shape.raw(), List.of(shape.time()));
        return Plans.filter(scan, List.of(ranges.condition(Expressions.column(scan, 0))));
    }

    private BucketedQuery shape(BoundQuery bound) {
        return BucketedQuery.of(bound.plan(), bound.labels(), this::grainOf);
    }

    private Optional<BucketGrid> grainOf(SourceTable table, int column) {
        return table instanceof StoredRollup stored && stored.definition().bucket() == column
                ? Optional.of(stored.definition().valueGrain())
                : Optional.empty();
    }

    private QueryPlanner planner(Settings settings) {
        return engine.planner(new Caller(User.OPERATOR, settings, engine.catalog(), List.of()));
    }

    private static MullionException outgrown(RollupDefinition definition, String what) {
        return ErrorCode.TYPE_MISMATCH.error("the query of rollup " + definition.name() + " now gives " + what
                + "; restore its tables, or drop it and create it again");
    }
}
