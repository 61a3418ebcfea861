package dev.mullion.server.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs the script in a page's query box, in a session that lasts only as long as the script. */
final class QueryBox {
    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CHARACTERS = 8 << 20;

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
    private long characters;

    private QueryBox(Session session, QueryScope scope) {
        this.session = session;
        this.scope = scope;
    }

    /** The results up to the first statement that fails, and then its error. */
    static ObjectNode run(Session session, String script, Mode mode, QueryScope scope) {
        QueryBox box = new QueryBox(session, scope);
        long start = System.nanoTime();
        try {
            List<Statement> statements = Script.parse(script);
            if (mode == Mode.ROWS) {
                statements.forEach(box::execute);
            } else {
                box.explain(statements, mode == Mode.ANALYZE);
            }
        } catch (MullionException failure) {
            box.answer.set("error", JsonAnswers.error(failure));
        }
        scope.warnings().forEach(box.answer.putArray("warnings")::add);
        return box.answer.put("millis", JsonAnswers.millis(Duration.ofNanos(System.nanoTime() - start)));
    }

    private void execute(Statement statement) {
        if (session.execute(statement, List.of(), scope.child()) instanceof Result.Rows rows) {
            results.add(read(rows).put("lines", rows.plan()));
        }
    }

    private ObjectNode read(Result.Rows rows) {
        ResultGrid grid = new ResultGrid(rows.columns(), rows.zone());
        try (BatchStream stream = rows.stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    if (grid.size() == MAX_ROWS || characters + grid.characters() >= MAX_CHARACTERS) {
                        return grid.json().put("more", true);
                    }
                    grid.add(batch.row(row));
                }
            }
            return grid.json().put("more", false);
        } finally {
            characters += grid.characters();
        }
    }

    private void explain(List<Statement> statements, boolean analyze) {
        int last = statements.size() - 1;
        while (last >= 0 && queryOf(statements.get(last)).isEmpty()) {
            last--;
        }
        if (last < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("there is no query here, so there is no plan");
        }
        statements.subList(0, last).stream()
                .filter(each -> each instanceof Statement.Assignment || each instanceof Statement.Definition)
                .forEach(this::execute);
        Statement.Query query = queryOf(statements.get(last)).orElseThrow();
        String text = (analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ") + query.text();
        Statement explain = new Statement.Explain(text, query.position(), query, analyze, true, false);
        Result.Rows rows = (Result.Rows) session.execute(explain, List.of(), scope.child());
        try {
            answer.set(
                    "plan",
                    new ObjectMapper().readTree(read(rows).at("/rows/0/0").asText()));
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
