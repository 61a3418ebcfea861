package dev.mullion.server.cli;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Heading;
import dev.mullion.server.output.Printer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs statements on an engine of its own. */
final class LocalRunner implements Runner {
    private final Engine engine;
    private final Session session;
    private volatile QueryScope running = new QueryScope();

    LocalRunner(Engine engine) {
        this.engine = engine;
        this.session = engine.openSession();
    }

    @Override
    public void run(Statement statement, Destination results, QueryScope scope) throws IOException {
        running = scope;
        boolean continuous = statement instanceof ContinuousCommand.Select;
        if (continuous) {
            // No driver holds a row back here.
            session.set(Settings.HEARTBEAT.key(), "false");
        }
        if (session.execute(statement, List.of(), scope) instanceof Result.Rows rows) {
            print(rows, continuous, results);
        }
        scope.warnings().forEach(results::warn);
    }

    @Override
    public void close() {
        running.cancel();
        engine.close();
    }

    private static void print(Result.Rows rows, boolean continuous, Destination results) throws IOException {
        try (BatchStream stream = rows.stream()) {
            List<Heading> headings =
                    Each.map(rows.columns(), column -> new Heading(column.label(), Types.name(column.type())));
            Printer printer = results.next(headings, rows.plan());
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    printer.row(texts(batch, row, rows));
                }
                if (continuous) {
                    printer.catchUp();
                }
                results.flush();
            }
            printer.end();
        }
    }

    private static List<@Nullable String> texts(Batch batch, int row, Result.Rows rows) {
        List<@Nullable String> texts = new ArrayList<>(batch.width());
        for (ResultColumn column : rows.columns()) {
            Object value = batch.get(row, texts.size());
            texts.add(value == null ? null : Values.text(value, column.type(), rows.zone()));
        }
        return texts;
    }
}
