package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.access.User;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.refresh.RefreshBacklog;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupActivity;
import dev.mullion.engine.stored.rollup.state.RollupContents;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What SHOW ROLLUPS, {@code system.rollups}, the console and the metrics say of the rollups. */
record RollupOverview(RollupQueries queries, RollupSource source) {
    /** A source that is down must not hold up a page or a scrape. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    static final List<Column> COLUMNS = List.of(
            text("name"),
            text("source"),
            text("bucket"),
            text("time_zone"),
            new Column("watermark", Types.TIMESTAMP, true),
            new Column("last_refresh", Types.INSTANT, true),
            text("last_error"),
            new Column("dirty_buckets", Types.BIGINT, true),
            text("depends_on"),
            new Column("stored_rows", Types.BIGINT, true),
            text("state"),
            text("activity"),
            text("detect"),
            new Column("exact", Types.BOOLEAN, true),
            text("why_not_exact"),
            text("options"),
            text("exports"),
            new Column("refreshes", Types.BIGINT, true),
            new Column("failures", Types.BIGINT, true),
            new Column("refresh_time", Types.DURATION, true),
            text("query"));

    static final List<Column> GRAPH_COLUMNS = List.of(
            text("name"),
            text("depends_on"),
            new Column("depth", Types.INTEGER, true),
            new Column("refresh_order", Types.INTEGER, true),
            text("source"),
            text("bucket"));

    List<List<@Nullable Object>> rows(User user) {
        List<Rollup> rollups = source.visible(user);
        QueryScope scope = new QueryScope();
        try {
            List<CompletableFuture<OptionalLong>> counts = Each.map(rollups, rollup -> dirtyBuckets(rollup, scope));
            return Each.index(
                    rollups.size(),
                    index -> row(rollups.get(index), counts.get(index).join(), user));
        } finally {
            scope.cancel();
        }
    }

    List<List<@Nullable Object>> graph(User user) {
        Map<String, Integer> depths = queries.registry().depths();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Rollup rollup : source.visible(user)) {
            RollupDefinition definition = rollup.definition();
            rows.add(Arrays.<@Nullable Object>asList(
                    definition.name(),
                    orNull(String.join(", ", definition.dependencies())),
                    depths.getOrDefault(rollup.name(), 0),
                    rows.size() + 1,
                    definition.raw().toString(),
                    definition.grain().width()));
        }
        return rows;
    }

    /** An export's target, and so an error's words, are for admins. */
    private List<@Nullable Object> row(Rollup rollup, OptionalLong dirty, User user) {
        RollupDefinition definition = rollup.definition();
        RollupContents contents = rollup.contents();
        RollupActivity activity = queries.registry().activity(rollup);
        RollupActivity.Totals totals = activity.totals();
        String error = activity.unsavedError().isEmpty() ? rollup.error() : activity.unsavedError();
        String exports = Each.text(rollup.exports(), export -> export.target().toString());
        ZoneId clock = definition.timeKind() == Kind.INSTANT ? definition.zone() : ZoneOffset.UTC;
        return Arrays.<@Nullable Object>asList(
                rollup.name(),
                definition.raw().toString(),
                definition.grain().width(),
                definition.zone().getId(),
                Ticks.isFinite(contents.watermark())
                        ? LocalDateTime.ofInstant(Ticks.instant(contents.watermark()), clock)
                        : null,
                contents.loaded() ? Ticks.instant(contents.refreshed()) : null,
                orNull(user.admin() ? error : error.replaceFirst("(?s)].*", "]")),
                dirty.isPresent() ? dirty.getAsLong() : null,
                orNull(String.join(", ", definition.dependencies())),
                contents.rows(),
                !contents.loaded() ? "loading" : error.isEmpty() ? "ready" : "failing",
                orNull(activity.status()),
                rollup.options().detection(),
                contents.gap().isEmpty(),
                orNull(contents.gap()),
                orNull(rollup.options().toString()),
                user.admin() ? orNull(exports) : null,
                totals.refreshes(),
                totals.failures(),
                TimeUnit.MICROSECONDS.convert(totals.time()),
                definition.query());
    }

    /** Unknown while a change log cannot be read. */
    private CompletableFuture<OptionalLong> dirtyBuckets(Rollup rollup, QueryScope scope) {
        Executor where =
                rollup.watched().isEmpty() ? Runnable::run : queries.engine().scheduler()::execute;
        return CompletableFuture.supplyAsync(
                        () -> OptionalLong.of(RefreshBacklog.dirtyBuckets(queries, rollup, scope)), where)
                .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(unreadable -> OptionalLong.empty());
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private static Column text(String name) {
        return new Column(name, Types.TEXT, true);
    }
}
