package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE ROLLUP settled.
 *
 * @param id never used again, so that nothing of a dropped rollup is taken for its successor's
 * @param zone in which the query is bound
 * @param home where its names without a source are looked for
 * @param labels of the columns that the query selects
 * @param types the names of the types of all stored columns, those first
 * @param bucket the column that holds a bucket's start
 * @param tables the raw table, and then the others that the query reads
 * @param time the raw table's time column
 */
public record RollupDefinition(
        String id,
        String name,
        String query,
        ZoneId zone,
        DefaultSchema home,
        List<String> labels,
        List<String> types,
        int bucket,
        List<TableName> tables,
        String time,
        Kind timeKind,
        BucketGrid grain,
        Compatibility compatibility) {
    /** The source in which rollups are tables. */
    public static final String SOURCE = "rollups";

    /** The column of the store's table, after all others, that holds each row's bucket as a tick. */
    public static final String TICK = "tick";

    public RollupDefinition {
        compatibility = Compatibility.stored(compatibility);
    }

    public static RollupDefinition of(String id, String name, String query, Settings settings, BucketedQuery shape) {
        return new RollupDefinition(
                id,
                name,
                query,
                settings.timeZone(),
                settings.home(),
                shape.labels(),
                Each.map(Plans.columnTypes(shape.plan()), Types::name),
                shape.bucket(),
                shape.tables(),
                shape.timeColumn().name(),
                Kind.of(shape.timeColumn().type()),
                shape.grain(),
                settings.compatibility());
    }

    public RollupDefinition withTypes(List<RelDataType> wider) {
        return new RollupDefinition(
                id,
                name,
                query,
                zone,
                home,
                labels,
                Each.map(wider, Types::name),
                bucket,
                tables,
                time,
                timeKind,
                grain,
                compatibility);
    }

    /** All that its query is bound with; the server's defaults must not change what it means. */
    public Settings settings() {
        return new Settings(Map.of(Settings.TIME_ZONE.key(), zone, Settings.COMPATIBILITY.key(), compatibility))
                .at(home);
    }

    public TableName raw() {
        return tables.get(0);
    }

    public TableName asTable() {
        return new TableName(SOURCE, SOURCE, name);
    }

    /** The names of the rollups that it reads. */
    public List<String> dependencies() {
        return tables.stream()
                .filter(table -> table.source().equals(SOURCE))
                .map(TableName::table)
                .toList();
    }

    /** The name of its rows' table in the store. */
    public String storage() {
        return "rollup_" + id;
    }

    public List<RelDataType> storedTypes() {
        return Each.map(types, StoreRows::type);
    }

    /** The columns of a table for its rows, as CREATE TABLE lists them. */
    public String storedColumns() {
        return "(" + StoreRows.definitions(storedTypes()) + ", " + TICK + " BIGINT)";
    }

    /** The selected columns, and then those kept for other queries. */
    public List<Column> columns() {
        List<RelDataType> all = storedTypes();
        return Each.index(
                all.size(),
                index -> new Column(
                        index < labels.size() ? labels.get(index) : "part" + (index - labels.size() + 1),
                        all.get(index),
                        true));
    }

    public List<Column> selectedColumns() {
        return columns().subList(0, labels.size());
    }

    public long now() {
        return Ticks.at(Instant.now(), timeKind, zone);
    }

    /** The raw time at which the bucket with this value begins. */
    public long tickOf(@Nullable Object start) {
        long tick = Ticks.of(start);
        return timeKind == Kind.INSTANT && start instanceof LocalDate date && Ticks.isFinite(tick)
                ? Ticks.of(date.atStartOfDay(grain.zone()).toInstant())
                : tick;
    }

    /** The values that the bucket column has in these buckets. They differ where instants are bucketed as dates. */
    public TickRanges asValues(TickRanges buckets) {
        if (timeKind != Kind.INSTANT || Kind.of(StoreRows.type(types.get(bucket))) == Kind.INSTANT) {
            return buckets;
        }
        return new TickRanges(
                Each.map(buckets.spans(), span -> new TickRanges.Span(localDay(span.from()), localDay(span.to()))));
    }

    /** The grid of the bucket column's own values. */
    public BucketGrid valueGrain() {
        return Kind.of(StoreRows.type(types.get(bucket))) == Kind.DATE && timeKind == Kind.INSTANT
                ? BucketGrid.ofMicros(Ticks.DAY, 0, ZoneOffset.UTC)
                : grain;
    }

    private long localDay(long tick) {
        return Ticks.isFinite(tick) ? Ticks.of(LocalDate.ofInstant(Ticks.instant(tick), grain.zone())) : tick;
    }
}
