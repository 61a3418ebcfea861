package dev.mullion.engine.rollup.refresh;

import com.google.common.collect.Streams;
import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.dialects.plan.Expressions;
import dev.mullion.dialects.plan.GroupCall;
import dev.mullion.dialects.plan.Grouping;
import dev.mullion.dialects.plan.Ordering;
import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.plan.Scan;
import dev.mullion.dialects.plan.Table;
import dev.mullion.dialects.type.Types;
import dev.mullion.engine.bind.BoundQuery;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.parse.Script;
import dev.mullion.engine.parse.Statement;
import dev.mullion.engine.range.Grain;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.range.Ticks;
import dev.mullion.engine.rollup.shape.Bucketed;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Export;
import dev.mullion.engine.rollup.state.Registry;
import dev.mullion.engine.rollup.state.Rollup;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Batch;
import dev.mullion.engine.source.BatchStream;
import dev.mullion.engine.source.Fingerprints;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.source.User;
import dev.mullion.engine.store.StoredTypes;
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
public record Queries(Engine engine, Registry registry) {
    private static final Duration MUCH_LATER =
            Duration.ofDays(400).plusSeconds(3661).plusNanos(1_001_000);

    /** The shape of a new rollup's query; fails with the reason if it cannot be one. */
    public Bucketed examine(Statement.Query query, Caller caller, QueryScope scope) {
        BoundQuery bound = engine.planner(caller).bindAt(query, Instant.EPOCH, scope);
        List<String> definitions = bound.reads().definitions();
        if (!definitions.isEmpty()) {
            throw new MullionException(
                    ErrorCode.UNSUPPORTED,
                    "a rollup cannot read " + definitions.get(0) + ", which ends with this connection; make it a view");
        }
        Bucketed shape = shape(bound);
        if (!shape.digest()
                .equals(shape(engine.planner(caller).bindAt(query, Instant.EPOCH.plus(MUCH_LATER), scope))
                        .digest())) {
            throw Bucketed.dependent("it reads the clock, so a bucket changes with no change in its rows");
        }
        return shape;
    }

    /** The rollup's query over the tables as they are now. Its types may differ from those stored. */
    public Bucketed bind(Definition definition, QueryScope scope) {
        Bucketed shape;
        try {
            Statement.Query query =
                    (Statement.Query) Script.parse(definition.query()).get(0);
            shape = shape(planner(definition.settings()).bindAt(query, Instant.now(), scope));
        } catch (MullionException failure) {
            // Its position is one in another text than the caller's.
            throw new MullionException(
                    failure.code(), "rollup " + definition.name() + ": " + failure.detail(), null, failure.getCause());
        }
        Definition now = Definition.of(
                definition.id(), definition.name(), definition.query(), definition.zone(), definition.home(), shape);
        if (now.types().size() != definition.types().size()
                || !now.withTypes(definition.storedTypes()).equals(definition)) {
            throw outgrown(definition, "other columns, tables or buckets");
        }
        return shape;
    }

    /** For each stored column, a type that holds both what is stored and what the query now gives. */
    static List<RelDataType> commonTypes(Definition definition, Bucketed shape) {
        return Streams.zip(
                        definition.storedTypes().stream(),
                        Plans.columnTypes(shape.plan()).stream(),
                        (old, now) -> StoredTypes.holding(old, now)
                                .orElseThrow(() -> outgrown(
                                        definition, Types.shortName(now) + " where it gave " + Types.shortName(old))))
                .toList();
    }

    /** The rollup, whose turn the caller holds, with types for what its query now gives. That they change must not cost it its history. */
    Rollup widened(Rollup rollup, Bucketed shape) {
        List<RelDataType> stored = rollup.definition().storedTypes();
        List<RelDataType> common = commonTypes(rollup.definition(), shape);
        Definition wider =
                rollup.definition().withTypes(rollup.contents().loaded() ? common : Plans.columnTypes(shape.plan()));
        return wider.equals(rollup.definition())
                ? rollup
                : registry.update(rollup, (now, transaction) -> {
                    StoredTypes.alter(transaction, wider.storage(), stored, wider.storedTypes());
                    // A value may be spelled anew in its new type.
                    return now.with(now.definition().withTypes(wider.storedTypes()))
                            .withExports(now.exports().stream()
                                    .map(export -> new Export(export.target(), Ranges.ALL, export.version()))
                                    .toList());
                });
    }

    /** The source of that name, if the config still has it. */
    public Optional<Source> source(TableName table) {
        return engine.catalog().sources().stream()
                .filter(source -> source.name().equals(table.source()))
                .findFirst();
    }

    Source requireSource(TableName table) {
        return source(table)
                .orElseThrow(
                        () -> new MullionException(ErrorCode.UNKNOWN_TABLE, "there is no source " + table.source()));
    }

    void run(RelNode plan, QueryScope scope, Consumer<Batch> batches) {
        try (BatchStream rows = planner(Settings.DEFAULTS).run(plan, scope)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batches.accept(batch);
            }
        }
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
    long extreme(Bucketed shape, Aggregation which, QueryScope scope) {
        RelNode times = times(shape, Ranges.ALL);
        GroupCall call = new GroupCall(which, Expressions.columns(times), false, List.of(), "time");
        Object found = rows(new Grouping(times, List.of(), List.of(call)), scope)
                .get(0)
                .get(0);
        return found == null ? Ticks.END : Ticks.of(found);
    }

    /** See {@link Fingerprints#hashed}. */
    Optional<Table> hashed(Table table, int kept, List<Integer> hashed) {
        return requireSource(TableName.of(table)) instanceof Fingerprints source
                ? source.hashed(table, kept, hashed)
                : Optional.empty();
    }

    /** For each bucket of one of the rows' columns, the count of rows, and then each function of its argument. */
    Map<Long, List<@Nullable Object>> byBucket(
            Definition definition,
            Bucketed shape,
            RelNode rows,
            int time,
            List<RexNode> arguments,
            List<Aggregation> functions,
            QueryScope scope) {
        RexNode bucket = shape.bucketOf(Expressions.column(rows, time));
        boolean bins = requireSource(TableName.of(shape.raw())) instanceof Fingerprints source && source.binsFaster();
        List<RexNode> values = new ArrayList<>(List.of(bins ? Bins.of(bucket) : bucket));
        values.addAll(arguments);
        RelNode input = Plans.project(rows, values, Collections.nCopies(values.size(), "value"));
        List<GroupCall> calls =
                new ArrayList<>(List.of(new GroupCall(Aggregation.COUNT_ROWS, List.of(), false, List.of(), "count")));
        functions.forEach(function -> calls.add(
                new GroupCall(function, List.of(Expressions.column(input, calls.size())), false, List.of(), "value")));
        Map<Long, List<@Nullable Object>> found = new HashMap<>();
        rows(new Grouping(input, List.of(0), calls), scope)
                .forEach(row -> found.put(definition.tickOf(row.get(0)), row.subList(1, row.size())));
        return found;
    }

    /** The raw table's times that lie in the ranges. */
    static RelNode times(Bucketed shape, Ranges ranges) {
        RelNode scan = new Scan(shape.plan().getCluster(), shape.raw(), List.of(shape.time()));
        return Plans.filter(scan, List.of(ranges.condition(Expressions.column(scan, 0))));
    }

    private Bucketed shape(BoundQuery bound) {
        return Bucketed.of(bound.plan(), bound.labels(), this::grainOf);
    }

    private Optional<Grain> grainOf(Table table, int column) {
        return table instanceof StoredRollup stored && stored.definition().bucket() == column
                ? Optional.of(stored.definition().valueGrain())
                : Optional.empty();
    }

    private QueryPlanner planner(Settings settings) {
        return engine.planner(new Caller(User.OPERATOR, settings, engine.catalog(), List.of()));
    }

    private static MullionException outgrown(Definition definition, String what) {
        return new MullionException(
                ErrorCode.TYPE_MISMATCH,
                "the query of rollup " + definition.name() + " now gives " + what
                        + "; restore its tables, or drop it and create it again");
    }
}
