package dev.mullion.server.cli;

import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.server.output.Destination;
import dev.mullion.server.output.LocalRows;
import java.io.IOException;
import java.util.List;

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
            LocalRows.print(rows, continuous, results);
        }
        scope.warnings().forEach(results::warn);
    }

    @Override
    public void close() {
        running.cancel();
        engine.close();
    }
}
