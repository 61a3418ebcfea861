package dev.mullion.server.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.language.parse.TableCommand;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Runs the script in a page's query box, in a session that lasts only as long as the script. */
final class QueryBox {
    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CHARACTERS = 8 << 20;
    private static final int CELL_BYTES = 64;

    /** What the page wants. The two plans are of the script's last query, and run no command. */
    enum Mode {
        ROWS,
        PLAN,
        ANALYZE
    }

    private final Session session;
    private final QueryScope scope;
    private final ObjectNode answer = JsonAnswers.object();
    private final ArrayNode results = answer.putArray("results");
    private final Consumer<ObjectNode> sofar;
    private final Holding held;
    private long characters;

    private QueryBox(Session session, QueryScope scope, Consumer<ObjectNode> sofar) {
        this.sofar = sofar;
        // The answer waits for its page, and its job's scope is cancelled when it is dropped.
        this.held = session.tenant().hold(0);
        scope.onCancel(held::close);
        this.session = session;
        this.scope = scope;
    }

    /** The results up to the first statement that fails, and then its error. It closes the session. */
    static ObjectNode run(Session session, String script, Mode mode, QueryScope scope, Consumer<ObjectNode> sofar) {
        QueryBox box = new QueryBox(session, scope, sofar);
        long start = System.nanoTime();
        try {
            List<Statement> statements = parse(session, script);
            if (mode == Mode.ROWS) {
                statements.forEach(box::execute);
            } else {
                box.explain(statements, mode == Mode.ANALYZE);
            }
        } catch (MullionException failure) {
            box.answer.set("error", JsonAnswers.error(failure));
        } finally {
            session.close();
        }
        scope.warnings().forEach(box.answer.putArray("warnings")::add);
        return box.answer.put("millis", JsonAnswers.millis(Duration.ofNanos(System.nanoTime() - start)));
    }

    /** The script's last query, after the SETs and definitions before it have been run. No command is. */
    static Statement.Query lastQuery(Session session, List<Statement> statements, QueryScope scope) {
        int last = statements.size() - 1;
        while (last >= 0 && queryOf(statements.get(last)).isEmpty()) {
            last--;
        }
        if (last < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("there is no query here");
        }
        statements.subList(0, last).stream()
                .filter(each -> each instanceof Statement.Assignment || each instanceof Statement.Definition)
                .forEach(each -> session.execute(each, List.of(), scope.child()));
        return queryOf(statements.get(last)).orElseThrow();
    }

    private static List<Statement> parse(Session session, String script) {
        try {
            return Script.parse(script);
        } catch (MullionException malformed) {
            session.record(script, malformed);
            throw malformed;
        }
    }

    private void execute(Statement statement) {
        boolean continuous = statement instanceof ContinuousCommand.Select;
        if (continuous) {
            session.set(Settings.HEARTBEAT.key(), "false");
        }
        Result result = session.execute(statement, List.of(), scope.child());
        if (result instanceof Result.Rows rows) {
            results.add(
                    continuous
                            ? follow(rows)
                            : read(rows, _grid -> {})
                                    .put("lines", rows.plan())
                                    .put("query", statement instanceof Statement.Query));
        } else if (statement instanceof TableCommand.Create || statement instanceof TableCommand.Insert) {
            answer.put("written", answer.path("written").asLong() + ((Result.Done) result).rowsWritten());
        }
    }

    /** A stream's rows are shown as they come, and stay when it is stopped or fails. */
    private ObjectNode follow(Result.Rows rows) {
        AtomicReference<ObjectNode> latest = new AtomicReference<>();
        try {
            return read(rows, grid -> {
                latest.set(grid.json().deepCopy().put("stream", true));
                ObjectNode shown = answer.deepCopy();
                shown.withArray("results").add(latest.get());
                sofar.accept(shown);
            });
        } catch (MullionException ended) {
            Optional.ofNullable(latest.get()).ifPresent(results::add);
            throw ended;
        }
    }

    private ObjectNode read(Result.Rows rows, Consumer<ResultGrid> grown) {
        ResultGrid grid = new ResultGrid(rows.columns(), rows.zone());
        try (BatchStream stream = rows.stream()) {
            grown.accept(grid);
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    if (grid.size() == MAX_ROWS || characters + grid.characters() >= MAX_CHARACTERS) {
                        return grid.json().put("more", true);
                    }
                    grid.add(batch.row(row));
                }
                held.add(batch.bytes() + (long) CELL_BYTES * batch.size() * batch.width());
                grown.accept(grid);
            }
            return grid.json().put("more", false);
        } finally {
            characters += grid.characters();
        }
    }

    private void explain(List<Statement> statements, boolean analyze) {
        Statement.Query query = lastQuery(session, statements, scope);
        String text = (analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ") + query.text();
        Statement explain = new Statement.Explain(text, query.position(), query, analyze, true, false);
        Result.Rows rows = (Result.Rows) session.execute(explain, List.of(), scope.child());
        try {
            answer.set(
                    "plan",
                    new ObjectMapper()
                            .readTree(read(rows, _grid -> {}).at("/rows/0/0").asText()));
        } catch (JsonProcessingException tooDeep) {
            throw ErrorCode.LIMIT_EXCEEDED.error("the plan is too deep to draw; EXPLAIN prints it");
        }
    }

    private static Optional<Statement.Query> queryOf(Statement statement) {
        if (statement instanceof Statement.Explain explain) {
            return Optional.of(explain.query());
        }
        return statement instanceof Statement.Query query ? Optional.of(query) : Optional.empty();
    }
}
