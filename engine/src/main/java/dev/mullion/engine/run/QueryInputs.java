package dev.mullion.engine.run;

import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.duckdb.ChunkReader;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.AnyOrder;
import dev.mullion.engine.plan.physical.KeyFilter;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/**
 * The fragments of one local query, each made readable as a common table expression. Most stream in while the query
 * runs. One is read to its end first if it has no connection of its own, or if another waits for its join keys.
 */
final class QueryInputs {
    /** Prepares a statement on the query's connection, to be closed with it. */
    @FunctionalInterface
    interface Statements {
        PreparedStatement prepare(String sql) throws SQLException;
    }

    private final RelNode plan;
    private final Run run;
    private final FeedFunction function;
    private final ExecutorService threads;
    private final Map<Remote, String> queries = new LinkedHashMap<>();
    private final Map<Remote, Feed> feeds = new LinkedHashMap<>();
    private final Set<Remote> opened = new HashSet<>();
    private final Set<Remote> stored = new HashSet<>();
    private volatile Thread asking = Thread.currentThread();

    QueryInputs(RelNode plan, Run run, FeedFunction function, ExecutorService threads) {
        this.plan = plan;
        this.run = run;
        this.function = function;
        this.threads = threads;
    }

    /** Opens what waits for nothing, so that the sources work while the executor starts. */
    void begin(Set<Remote> spooled) {
        Remote.within(plan).forEach(remote -> queries.put(remote, query(remote)));
        feeds.forEach((remote, feed) -> {
            if (spooled.isEmpty() && remote.keyFilters().isEmpty() && opened.add(remote)) {
                feed.start((Fragment.Streamed) remote.fragment(), threads);
            }
        });
    }

    /** A fragment's rows, if it has been opened and they all fit its queue, where they stay. May wait to see. */
    Optional<List<Batch>> whole(Remote remote) {
        return opened.contains(remote) ? feed(remote).whole() : Optional.empty();
    }

    /** Opens a fragment, for the caller to read, whose key filters all come from the given rows. */
    Feed openAfter(Remote remote, List<Batch> other) {
        if (opened.add(remote)) {
            Map<KeyFilter, List<Object>> keys = new LinkedHashMap<>();
            remote.keyFilters().forEach(filter -> keys.put(filter, keys(filter, other)));
            start(remote, keys);
        }
        return feed(remote);
    }

    /** Reads what must come first, opens the rest, and gives the WITH clause that names them all. */
    String finish(Set<Remote> spooled, Statements statements) throws SQLException {
        for (Remote remote : List.copyOf(queries.keySet())) {
            // Only a table tells how many rows a fragment had that the executor reads by itself.
            if (spooled.contains(remote) || (run.analyzing() && !feeds.containsKey(remote))) {
                store(remote, statements);
            }
        }
        for (Remote remote : feeds.keySet()) {
            open(remote, statements);
        }
        return with();
    }

    /** Notes that this thread is about to ask DuckDB for rows. */
    void askedHere() {
        asking = Thread.currentThread();
    }

    /** The failure that a fragment's scan met, if any. */
    Optional<MullionException> failure() {
        return feeds.values().stream().flatMap(feed -> feed.failure().stream()).findFirst();
    }

    /** The error to report for a DuckDB message, if a fragment that it reads by itself caused it. */
    Optional<MullionException> explain(String message) {
        return queries.keySet().stream()
                .flatMap(remote -> remote.fragment() instanceof Fragment.Embedded embedded
                        ? embedded.explain(message).stream()
                        : Stream.empty())
                .findFirst();
    }

    /** Fails if a fragment that DuckDB read by itself was changed under it. */
    void checkRead() {
        for (Remote remote : queries.keySet()) {
            if (remote.fragment() instanceof Fragment.Embedded embedded) {
                embedded.checkRead();
            }
        }
    }

    void stop() {
        feeds.values().forEach(Feed::stop);
    }

    /** Waits until the sources have their connections back. */
    void awaitEnd() {
        feeds.keySet().forEach(function::remove);
        feeds.values().forEach(Feed::awaitEnd);
    }

    static String columnList(RelNode node) {
        return IntStream.range(0, Math.max(1, node.getRowType().getFieldCount()))
                .mapToObj(SqlWriter::columnName)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private String query(Remote remote) {
        if (remote.fragment() instanceof Fragment.Embedded embedded) {
            return embedded.query(run.scope());
        }
        Feed feed = new Feed(
                remote,
                run,
                AnyOrder.suitsInput(plan, remote),
                () -> Thread.currentThread().equals(asking));
        feeds.put(remote, feed);
        return function.add(remote, feed);
    }

    private void open(Remote remote, Statements statements) throws SQLException {
        if (!feeds.containsKey(remote) || !opened.add(remote)) {
            return;
        }
        Map<KeyFilter, List<Object>> keys = new LinkedHashMap<>();
        for (KeyFilter filter : remote.keyFilters()) {
            keys.put(filter, keys(filter, statements));
        }
        start(remote, keys);
    }

    private Feed feed(Remote remote) {
        return Objects.requireNonNull(feeds.get(remote));
    }

    private void start(Remote remote, Map<KeyFilter, List<Object>> found) {
        Feed feed = feed(remote);
        Map<KeyFilter, List<Object>> keys = new LinkedHashMap<>(found);
        keys.entrySet()
                .removeIf(entry -> entry.getValue().size() > entry.getKey().mostKeys());
        if (keys.values().stream().anyMatch(List::isEmpty)) {
            feed.skip();
            return;
        }
        Optional<Fragment.Streamed> narrowed = keys.isEmpty() ? Optional.empty() : remote.narrowed(keys);
        feed.start(narrowed.orElse((Fragment.Streamed) remote.fragment()), threads);
    }

    private static List<Object> keys(KeyFilter filter, List<Batch> rows) {
        return rows.stream()
                .flatMap(batch -> IntStream.range(0, batch.size())
                        .boxed()
                        .flatMap(row -> Stream.ofNullable(batch.get(row, filter.fromColumn()))))
                .distinct()
                .sorted(Values::compare)
                .toList();
    }

    /** The keys are taken from the very rows that the join will read, so a writer cannot make the two disagree. */
    private List<Object> keys(KeyFilter filter, Statements statements) throws SQLException {
        store(filter.from(), statements);
        String column = SqlWriter.columnName(filter.fromColumn());
        String query =
                "SELECT DISTINCT " + VectorBridge.toCarried(column, filter.keyType(), LocalQuery.DIALECT) + " FROM "
                        + table(filter.from()) + " kept " + columnList(filter.from()) + " WHERE " + column
                        + " IS NOT NULL ORDER BY 1 LIMIT " + (filter.mostKeys() + 1);
        List<Object> keys = new ArrayList<>();
        try (DuckDBChunkedResult result =
                statements.prepare(query).unwrap(DuckDBPreparedStatement.class).query()) {
            ChunkReader chunks = new ChunkReader(result, List.of(filter.keyType()));
            for (Batch batch = chunks.next(); batch != null; batch = chunks.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    keys.add(Objects.requireNonNull(batch.get(row, 0)));
                }
            }
        }
        return keys;
    }

    /** Reads a fragment to its end into a temporary table, which spills like the rest. */
    private void store(Remote remote, Statements statements) throws SQLException {
        if (!stored.add(remote)) {
            return;
        }
        open(remote, statements);
        Measurements.Meter meter = run.measurements().start(remote);
        statements
                .prepare("CREATE TEMPORARY TABLE " + table(remote) + " AS " + queries.get(remote))
                .execute();
        queries.put(remote, "SELECT * FROM " + table(remote));
        Feed feed = feeds.get(remote);
        if (feed != null) {
            feed.awaitEnd();
            return;
        }
        try (ResultSet count =
                statements.prepare("SELECT count(*) FROM " + table(remote)).executeQuery()) {
            count.next();
            meter.add(count.getLong(1));
        }
    }

    private static String table(Remote remote) {
        return remote.relation() + "_spool";
    }

    private String with() {
        // A subquery's text may be written more than once, and each copy would scan the feed.
        Set<Remote> inSubqueries = Plans.operators(plan).stream()
                .flatMap(operator -> Subquery.within(operator).stream())
                .flatMap(subquery -> Remote.within(subquery.plan()).stream())
                .collect(Collectors.toSet());
        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        queries.forEach((remote, query) -> with.add(remote.relation() + " " + columnList(remote)
                + (inSubqueries.contains(remote) ? " AS MATERIALIZED (" : " AS (") + query + ")"));
        return with.toString();
    }
}
