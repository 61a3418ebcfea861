package dev.mullion.server.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.Each;
import dev.mullion.server.postgres.wire.Output;
import dev.mullion.server.postgres.wire.RowWriter;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.slf4j.LoggerFactory;

/**
 * Does in the background what a server's first query would otherwise wait for: loads the planner and the protocol, starts the executor, connects to the database servers, and goes the way from a session to a source until the JVM has
 * compiled it. It reads only rows of its own, and leaves nothing in {@code system.queries} or the log.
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

    private static final int LOOK_UPS = 600;
    private static final Duration QUIET = Duration.ofMillis(200);

    private static final Pattern SERVER = Pattern.compile("jdbc:(postgresql|mysql|mariadb):|mongodb");

    private final QueryScope scope = new QueryScope();
    private final Thread thread;
    private volatile long lastAsked = System.nanoTime() - QUIET.toNanos();

    private WarmUp(Engine engine, List<SourceConfig> sources) {
        thread = Daemons.named("warm-up").newThread(() -> attempt(engine, sources));
    }

    static WarmUp start(Engine engine, List<SourceConfig> sources) {
        WarmUp warmUp = new WarmUp(engine, sources);
        warmUp.thread.start();
        return warmUp;
    }

    private void attempt(Engine engine, List<SourceConfig> sources) {
        try {
            // Opening a file would lock it, and asking a service may cost its owner.
            Each.filter(sources, source -> SERVER.matcher(source.location()).lookingAt())
                    .forEach(source -> reach(engine, source.name()));
            engine.queries().listen(_query -> lastAsked = System.nanoTime());
            run(engine, scope, () -> giveWay(engine));
        } catch (IOException | SQLException | RuntimeException | LinkageError failure) {
            // A query that needs the same part reports it to its user.
            LoggerFactory.getLogger(WarmUp.class).debug("The warm-up stopped", failure);
        }
    }

    /** Waits while clients ask. Their queries warm the same code, and would wait for the cores that this takes. */
    private void giveWay(Engine engine) {
        while (!scope.isCancelled()
                && (System.nanoTime() - lastAsked < QUIET.toNanos()
                        || !engine.queries().running().isEmpty())) {
            Uninterruptibles.sleepUninterruptibly(QUIET);
        }
    }

    /** On a thread of its own, since a source that does not answer must hold up nothing. */
    private void reach(Engine engine, String source) {
        Daemons.named("warm-up")
                .newThread(() -> {
                    try {
                        engine.catalog()
                                .within(scope)
                                .schema(source)
                                .defaultSchema()
                                .names();
                    } catch (RuntimeException down) {
                        LoggerFactory.getLogger(WarmUp.class).debug("A source was not reached at the start", down);
                    }
                })
                .start();
    }

    /** Through sessions of an engine of its own, over a database in memory, to the bytes of each row. */
    private static long lookUps(QueryScope scope, Runnable pause) throws SQLException {
        String url = "jdbc:h2:mem:warm-up-" + UUID.randomUUID();
        try (Connection owner = DriverManager.getConnection(url);
                java.sql.Statement statement = owner.createStatement();
                Engine engine = new Engine(
                        List.of(Sources.open(SourceConfig.of("own", url))), Limits.defaults(), Settings.DEFAULTS)) {
            statement.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY, k VARCHAR, t TIMESTAMP, price DECIMAL(10, 2)) AS VALUES "
                            + ROWS.substring("(VALUES ".length(), ROWS.length() - 1));
            Session session = engine.openSession();
            Output out = new Output();
            long found = 0;
            for (int round = 0; round < LOOK_UPS; round++) {
                pause.run();
                scope.check();

                String query = round % 4 == 0
                        ? "SELECT id, MAX(price) OVER (PARTITION BY k ORDER BY t ROWS 2 PRECEDING) FROM t WHERE k = 'a'"
                        : "SELECT * FROM t WHERE id = " + (1 + round % 2);
                Result.Rows rows =
                        (Result.Rows) session.execute(Script.split(query).get(0).text(), List.of(), new QueryScope());
                RowWriter writer =
                        RowWriter.counted(bytes -> bytes.begin('D'), rows.columns(), _column -> false, rows.zone());
                found += rows.stream().drainTo(batch -> writer.write(batch, 0, out));
                out.take();
            }
            return found;
        }
    }

    /** Gives how many rows it read. It pauses before each query. */
    static long run(Engine engine, QueryScope scope, Runnable pause) throws IOException, SQLException {
        long found = lookUps(scope, pause);
        ProtobufTranslation protobuf = new ProtobufTranslationImpl();
        protobuf.parseRequest(protobuf.serializeRequest(new Service.PrepareAndExecuteRequest("", 0, "", 0)));
        protobuf.serializeResponse(new Service.CreateStatementResponse("", 0, null));
        return found + query(engine, scope, PLANNINGS, pause);
    }

    /** Plans each query so many times, and runs it once. Gives how many rows it read. */
    static long query(Engine engine, QueryScope scope, int plannings, Runnable pause) {
        QueryPlanner planner = engine.planner(engine.caller(User.OPERATOR));
        long read = 0;
        for (int round = 0; round < plannings; round++) {
            for (String text : QUERIES) {
                pause.run();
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
