package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.duckdb.ChunkReader;
import dev.mullion.engine.duckdb.DuckDbInternals;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.Threading;
import dev.mullion.engine.value.Faults;
import dev.mullion.plan.Plans;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One plan running in the embedded DuckDB, on a connection of its own. */
final class LocalQuery implements BatchStream {

    /** Opens a connection to the instance that suits a plan. */
    @FunctionalInterface
    interface Connections {
        Connection open(boolean singleTask);
    }

    private final ExecutorQuery query;
    private final Run run;
    private final QueryInputs inputs;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    // Not a JDBC result set, which reports every error before the first row as "Invalid result set".
    private @Nullable ChunkReader chunks;

    /** Takes over inputs that have begun. */
    LocalQuery(ExecutorQuery query, Run run, QueryInputs inputs) {
        this.query = query;
        this.run = run;
        this.inputs = inputs;
    }

    void start(Connections connections) {
        Threading threading = query.threading();
        boolean singleTask = threading.singleTask()
                && threading
                        .ifFew()
                        .map(small -> inputs.whole(small).isPresent())
                        .orElse(true);
        Connection connection = connections.open(singleTask);
        resources.push(connection);
        resources.push(run.scope().onCancelRepeatedly(() -> DuckDbInternals.interrupt(connection)));
        try {
            String with = inputs.finish(sql -> prepare(connection, sql));
            if (!singleTask && threading.anyOrder()) {
                prepare(connection, "SET SESSION preserve_insertion_order = false")
                        .execute();
            }
            DuckDBChunkedResult result = prepare(connection, with + query.sql())
                    .unwrap(DuckDBPreparedStatement.class)
                    .query();
            resources.push(result);
            chunks = new ChunkReader(result, Plans.columnTypes(query.operator()));
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
    }

    @Override
    public @Nullable Batch next() {
        inputs.askedHere();
        Batch batch;
        try {
            batch = Objects.requireNonNull(chunks).next();
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
        // The executor must not have taken a failed input for a finished one.
        Optional<MullionException> failure = inputs.failure();
        if (failure.isPresent()) {
            throw failure.get();
        }
        if (batch == null) {
            inputs.checkRead();
        }
        return batch;
    }

    @Override
    public void close() {
        // The feeds first: DuckDB cannot stop while one of its threads waits on one.
        inputs.stop();
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception failure) {
                LoggerFactory.getLogger(LocalQuery.class).debug("Could not close part of a local query", failure);
            }
        }
        inputs.awaitEnd();
    }

    private PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        resources.push(statement);
        run.scope().check();
        return statement;
    }

    /** The error to show for one from DuckDB, which may only be the echo of a source's. */
    private MullionException explain(Exception failure) {
        if (failure instanceof MullionException ours) {
            return ours;
        }
        String message = String.valueOf(failure.getMessage());
        return inputs.failure()
                .or(() -> inputs.explain(message))
                .or(() -> EmbeddedDuckDb.DIALECT.fault("", 0, message).map(Faults::of))
                .orElseGet(() -> ExecutorErrors.of(message, failure));
    }
}
