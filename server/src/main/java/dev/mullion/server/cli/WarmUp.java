package dev.mullion.server.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.slf4j.LoggerFactory;

/**
 * Does in the background what a server's first query would otherwise wait for: loads the planner and the protocol, and
 * starts the executor. It reads only rows of its own, and leaves nothing in {@code system.queries} or the log.
 */
final class WarmUp implements AutoCloseable {
    private static final String ROWS =
            "(VALUES (1, 'a', TIMESTAMP '2026-01-01 09:00:00', 1.50), (2, 'b', TIMESTAMP '2026-01-02 09:00:00', 2.25))";

    private static final List<String> QUERIES = List.of(
            "SELECT * FROM (SELECT *, AVG(price) OVER (PARTITION BY k ORDER BY t ROWS 2 PRECEDING) AS mean FROM " + ROWS
                    + " v (id, k, t, price)) w WHERE k = 'a' AND t >= '2026-01-01' ORDER BY mean DESC LIMIT 10",
            "WITH v (id, k, t, price) AS " + ROWS
                    + " SELECT a.k, COUNT(*), SUM(a.price * b.id) FROM v a JOIN v b ON a.k = b.k"
                    + " WHERE a.id IN (SELECT id FROM v WHERE price BETWEEN 1 AND 2) AND b.k LIKE 'a%' GROUP BY a.k",
            "SELECT id + 1, price FROM " + ROWS + " v (id, k, t, price) WHERE id = 2");

    /** Enough for the JVM to compile the planner's inner loops. */
    private static final int PLANNINGS = 30;

    private final QueryScope scope = new QueryScope();
    private final Thread thread;

    private WarmUp(Engine engine) {
        thread = Daemons.named("warm-up").newThread(() -> attempt(engine));
    }

    static WarmUp start(Engine engine) {
        WarmUp warmUp = new WarmUp(engine);
        warmUp.thread.start();
        return warmUp;
    }

    private void attempt(Engine engine) {
        try {
            run(engine, scope);
        } catch (IOException | RuntimeException | LinkageError failure) {
            // A query that needs the same part reports it to its user.
            LoggerFactory.getLogger(WarmUp.class).debug("The warm-up stopped", failure);
        }
    }

    /** Gives how many rows it read. */
    static long run(Engine engine, QueryScope scope) throws IOException {
        ProtobufTranslation protobuf = new ProtobufTranslationImpl();
        protobuf.parseRequest(protobuf.serializeRequest(new Service.PrepareAndExecuteRequest("", 0, "", 0)));
        protobuf.serializeResponse(new Service.CreateStatementResponse("", 0, null));
        return query(engine, scope, PLANNINGS);
    }

    /** Plans each query so many times, and runs it once. Gives how many rows it read. */
    static long query(Engine engine, QueryScope scope, int plannings) {
        QueryPlanner planner = engine.planner(engine.caller(User.OPERATOR));
        long read = 0;
        for (int round = 0; round < plannings; round++) {
            for (String text : QUERIES) {
                scope.check();
                try (BatchStream rows =
                        planner.run((Statement.Query) Script.parse(text).get(0), List.of(), scope).stream()) {
                    read += round == 0 ? Objects.requireNonNull(rows.next()).size() : 0;
                }
            }
        }
        return read;
    }

    /** Waits, so that the engine is not closed under it. */
    @Override
    public void close() {
        scope.cancel();
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
