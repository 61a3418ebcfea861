package dev.mullion.engine.execute;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.plan.Subquery;
import dev.mullion.dialects.vendor.Dialects;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.place.Remote;
import dev.mullion.engine.source.Batch;
import dev.mullion.engine.source.BatchStream;
import dev.mullion.engine.source.Bridge;
import dev.mullion.engine.source.ChunkReader;
import dev.mullion.engine.source.DuckDbInternals;
import dev.mullion.engine.source.Faults;
import dev.mullion.engine.source.Fragment;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One plan running in the embedded DuckDB, on a connection of its own. Each fragment is a common table expression. */
final class LocalQuery implements BatchStream {
    static final Dialect DIALECT = Dialects.named("duckdb").orElseThrow();

    private static final SqlWriter WRITER =
            new SqlWriter(DIALECT, new Profile(DIALECT, Version.LATEST, Optional.of(true), true, Map.of()), false);

    private final RelNode plan;
    private final List<Remote> remotes;
    private final Run run;
    private final FeedFunction function;
    private final ExecutorService threads;
    private final Map<Remote, Feed> feeds = new LinkedHashMap<>();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    // Not a JDBC result set, which reports every error before the first row as "Invalid result set".
    private @Nullable ChunkReader chunks;

    LocalQuery(RelNode plan, Run run, FeedFunction function, ExecutorService threads) {
        this.plan = plan;
        this.remotes = Remote.within(plan);
        this.run = run;
        this.function = function;
        this.threads = threads;
    }

    void start(Supplier<Connection> connections, Set<Remote> spooled) {
        String select = select();
        Map<Remote, String> inputs = new LinkedHashMap<>();
        remotes.forEach(remote -> inputs.put(remote, input(remote)));
        if (spooled.isEmpty()) {
            // Before the connection, so that the sources work while the executor starts for the first time.
            feeds.values().forEach(feed -> feed.start(threads));
        }
        Connection connection = connections.get();
        resources.push(connection);
        resources.push(run.scope().onCancelRepeatedly(() -> DuckDbInternals.interrupt(connection)));
        try {
            for (Remote remote : remotes) {
                // Only a table tells how many rows a fragment had that the executor reads by itself.
                if (spooled.contains(remote) || (run.analyzing() && !feeds.containsKey(remote))) {
                    inputs.put(remote, spool(remote, Objects.requireNonNull(inputs.get(remote)), connection));
                }
            }
            if (!spooled.isEmpty()) {
                feeds.entrySet().stream()
                        .filter(entry -> !spooled.contains(entry.getKey()))
                        .forEach(entry -> entry.getValue().start(threads));
            }
            DuckDBChunkedResult result = prepare(connection, with(inputs) + select)
                    .unwrap(DuckDBPreparedStatement.class)
                    .query();
            resources.push(result);
            chunks = new ChunkReader(result, Plans.columnTypes(plan));
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
    }

    @Override
    public @Nullable Batch next() {
        Batch batch;
        try {
            batch = Objects.requireNonNull(chunks).next();
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
        // The executor must not have taken a failed input for a finished one.
        Optional<MullionException> failure = feedFailure();
        if (failure.isPresent()) {
            throw failure.get();
        }
        return batch;
    }

    @Override
    public void close() {
        // The feeds first: DuckDB cannot stop while one of its threads waits on one.
        feeds.values().forEach(Feed::stop);
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception failure) {
                LoggerFactory.getLogger(LocalQuery.class).debug("Could not close part of a local query", failure);
            }
        }
        feeds.keySet().forEach(function::remove);
        feeds.values().forEach(Feed::awaitEnd);
    }

    private String select() {
        String query;
        try {
            query = WRITER.write(plan).text();
        } catch (Refusal refusal) {
            throw new MullionException(ErrorCode.UNSUPPORTED, "the engine cannot run this query: " + refusal.reason());
        }
        List<RelDataType> types = Plans.columnTypes(plan);
        String carried = IntStream.range(0, types.size())
                .mapToObj(index -> Bridge.toCarried(SqlWriter.columnName(index), types.get(index), DIALECT))
                .collect(Collectors.joining(", "));
        return "SELECT " + (types.isEmpty() ? "1" : carried) + " FROM (" + query + ") result " + columnList(plan);
    }

    private String input(Remote remote) {
        if (remote.fragment() instanceof Fragment.Embedded embedded) {
            return embedded.query(run.scope());
        }
        Feed feed = new Feed(remote, run);
        feeds.put(remote, feed);
        return function.add(remote, feed);
    }

    /** Reads a fragment to its end into a temporary table, which spills like the rest, and gives the query of that. */
    private String spool(Remote remote, String query, Connection connection) throws SQLException {
        Optional<Feed> feed = Optional.ofNullable(feeds.get(remote));
        Measurements.Meter meter = run.measurements().start(remote);
        feed.ifPresent(each -> each.start(threads));
        String table = remote.relation() + "_spool";
        prepare(connection, "CREATE TEMPORARY TABLE " + table + " AS " + query).execute();
        feed.ifPresent(Feed::awaitEnd);
        if (feed.isEmpty()) {
            try (ResultSet count =
                    prepare(connection, "SELECT count(*) FROM " + table).executeQuery()) {
                count.next();
                meter.add(count.getLong(1));
            }
        }
        return "SELECT * FROM " + table;
    }

    private String with(Map<Remote, String> inputs) {
        // A subquery's text may be written more than once, and each copy would scan the feed.
        Set<Remote> inSubqueries = Plans.operators(plan).stream()
                .flatMap(operator -> Subquery.within(operator).stream())
                .flatMap(subquery -> Remote.within(subquery.plan()).stream())
                .collect(Collectors.toSet());
        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        inputs.forEach((remote, query) -> with.add(remote.relation() + " " + columnList(remote)
                + (inSubqueries.contains(remote) ? " AS MATERIALIZED (" : " AS (") + query + ")"));
        return with.toString();
    }

    private static String columnList(RelNode node) {
        return IntStream.range(0, Math.max(1, node.getRowType().getFieldCount()))
                .mapToObj(SqlWriter::columnName)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        resources.push(statement);
        run.scope().check();
        return statement;
    }

    private Optional<MullionException> feedFailure() {
        return feeds.values().stream().flatMap(feed -> feed.failure().stream()).findFirst();
    }

    /** The error to show for one from DuckDB, which may only be the echo of a source's. */
    private MullionException explain(Exception failure) {
        if (failure instanceof MullionException ours) {
            return ours;
        }
        String message = String.valueOf(failure.getMessage());
        return feedFailure()
                .or(() -> remotes.stream()
                        .flatMap(remote -> remote.fragment() instanceof Fragment.Embedded embedded
                                ? embedded.explain(message).stream()
                                : Stream.empty())
                        .findFirst())
                .or(() -> DIALECT.fault("", 0, message).map(Faults::of))
                .orElseGet(() -> ExecutorErrors.of(message, failure));
    }
}
