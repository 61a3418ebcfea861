package dev.mullion.engine.run;

import com.google.common.collect.Maps;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.duckdb.ChunkReader;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.ExecutorQuery.Input;
import dev.mullion.engine.plan.physical.KeyFilter;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Each;
import dev.mullion.plan.Series;
import dev.mullion.plan.type.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/**
 * The inputs of one query of the executor, each made readable as a common table expression. Most stream in while the query
 * runs. One is read to its end first if it has no connection of its own, or if another waits for its join keys.
 */
final class QueryInputs {
    /** Prepares a statement on the query's connection, to be closed with it. */
    @FunctionalInterface
    interface Statements {
        PreparedStatement prepare(String sql) throws SQLException;
    }

    private final ExecutorQuery query;
    private final Run run;
    private final FeedFunction function;
    private final Executor threads;

    // All by an input's name.
    private final Map<String, String> queries = new HashMap<>();
    private final Map<String, Feed> feeds = new LinkedHashMap<>();
    private final Set<String> opened = new HashSet<>();
    private final Set<String> stored = new HashSet<>();
    private volatile Thread asking = Thread.currentThread();

    QueryInputs(ExecutorQuery query, Run run, FeedFunction function, Executor threads) {
        this.query = query;
        this.run = run;
        this.function = function;
        this.threads = threads;
    }

    /** Opens what waits for nothing, so that the sources work while the executor starts. */
    void begin() {
        query.reads().forEach(input -> queries.put(input.name(), query(input)));
        if (query.reads().stream().noneMatch(Input::readFirst)) {
            query.reads().stream()
                    .filter(input -> input.isFed() && input.keyFilters().isEmpty() && opened.add(input.name()))
                    .forEach(input -> start(input, Map.of()));
        }
    }

    /** An input's rows, if it has been opened and they all fit its queue, where they stay. May wait to see. */
    Optional<List<Batch>> whole(Input input) {
        return opened.contains(input.name()) ? feed(input).whole() : Optional.empty();
    }

    /** Opens an input, for the caller to read, whose key filters all come from the given rows. */
    Feed openAfter(Input input, List<Batch> other) {
        if (opened.add(input.name())) {
            start(input, Maps.toMap(input.keyFilters(), filter -> keys(filter, other)));
        }
        return feed(input);
    }

    /** Reads what must come first, opens the rest, and gives the WITH clause that names them all. */
    String finish(Statements statements) throws SQLException {
        for (Input input : query.reads()) {
            // Only a table tells how many rows the executor has read by itself.
            if (input.readFirst() || (run.analyzing() && input.step() instanceof Step.FileRead)) {
                store(input, statements);
            }
        }
        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        for (Input input : query.reads()) {
            open(input, statements);
        }
        query.reads()
                .forEach(input -> with.add(input.name() + " " + columnList(input)
                        + (input.materialized() ? " AS MATERIALIZED (" : " AS (") + queries.get(input.name()) + ")"));
        return with.toString();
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
        return files().flatMap(file -> file.explain(message).stream()).findFirst();
    }

    /** Fails if a fragment that DuckDB read by itself was changed under it. */
    void checkRead() {
        files().forEach(Fragment.Embedded::checkRead);
    }

    void stop() {
        feeds.values().forEach(Feed::stop);
    }

    /** Waits until the sources have their connections back. */
    void awaitEnd() {
        feeds.values().forEach(function::remove);
        feeds.values().forEach(Feed::awaitEnd);
    }

    private static String columnList(Input input) {
        return ExecutorQuery.columnList(input.step().operator());
    }

    private Stream<Fragment.Embedded> files() {
        return query.inputs().stream()
                .filter(Step.FileRead.class::isInstance)
                .map(step -> ((Step.FileRead) step).fragment());
    }

    private String query(Input input) {
        if (input.step() instanceof Step.FileRead file) {
            return file.fragment().query(run.scope());
        }
        if (input.step() instanceof Step.Generate generator) {
            Series series = run.rows(generator);
            long count = series.count().orElseThrow();
            return count == 0
                    ? "SELECT * FROM range(0)"
                    : "SELECT * FROM generate_series('" + series.first() + "'::BIGINT, '" + series.at(count - 1)
                            + "'::BIGINT, " + series.step() + ")";
        }
        Feed feed = new Feed(input, run.scope(), () -> Thread.currentThread().equals(asking));
        feeds.put(input.name(), feed);
        return function.add(feed);
    }

    private void open(Input input, Statements statements) throws SQLException {
        if (input.isFed() && opened.add(input.name())) {
            Map<KeyFilter, List<Object>> keys = new HashMap<>();
            for (KeyFilter filter : input.keyFilters()) {
                keys.put(filter, keys(filter, statements));
            }
            start(input, keys);
        }
    }

    private Feed feed(Input input) {
        return Objects.requireNonNull(feeds.get(input.name()));
    }

    private void start(Input input, Map<KeyFilter, List<Object>> found) {
        Map<KeyFilter, List<Object>> keys = Maps.filterEntries(
                found, entry -> entry.getValue().size() <= entry.getKey().mostKeys());
        if (keys.isEmpty() || !(input.step() instanceof Step.SourceRead read)) {
            feed(input).start(threads, scope -> ((Step.Streaming) input.step()).accept(run.within(scope)));
        } else if (keys.containsValue(List.of())) {
            run.measurements().start(read.operator());
            feed(input).start(Runnable::run, _scope -> BatchStream.of(List.of(), List.of()));
        } else {
            feed(input)
                    .start(
                            threads,
                            scope -> new FragmentStream(
                                    read, read.narrowing().orElseThrow().with(keys, scope), run.within(scope)));
        }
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
        Input from = Each.first(query.reads(), input -> input.step().operator().equals(filter.from()))
                .orElseThrow();
        store(from, statements);
        String column = SqlWriter.columnName(filter.fromColumn());
        String distinct = "SELECT DISTINCT " + VectorBridge.toCarried(column, filter.keyType()) + " FROM "
                + table(from) + " kept " + columnList(from) + " WHERE " + column
                + " IS NOT NULL ORDER BY 1 LIMIT " + (filter.mostKeys() + 1);
        List<Object> keys = new ArrayList<>();
        try (DuckDBChunkedResult result = statements
                .prepare(distinct)
                .unwrap(DuckDBPreparedStatement.class)
                .query()) {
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
    private void store(Input input, Statements statements) throws SQLException {
        if (!stored.add(input.name())) {
            return;
        }
        open(input, statements);
        Optional<Measurements.Meter> meter = input.step() instanceof Step.FileRead file
                ? Optional.of(run.measurements().start(file.operator()))
                : Optional.empty();
        if (input.isFed()) {
            // One task stores the rows. If a worker took it, this thread would spin for as long as the source is
            // silent.
            feed(input).awaitFlow();
        }
        statements
                .prepare("CREATE TEMPORARY TABLE " + table(input) + " AS " + queries.get(input.name()))
                .execute();
        queries.put(input.name(), "SELECT * FROM " + table(input));
        if (meter.isEmpty()) {
            feed(input).awaitEnd();
            return;
        }
        try (ResultSet count =
                statements.prepare("SELECT count(*) FROM " + table(input)).executeQuery()) {
            count.next();
            meter.get().add(count.getLong(1));
        }
    }

    private static String table(Input input) {
        return input.name() + "_spool";
    }
}
