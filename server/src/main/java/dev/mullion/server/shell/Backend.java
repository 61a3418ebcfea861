package dev.mullion.server.shell;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.server.output.Destination;
import java.io.IOException;

/** A session, in this process or on a server. */
public interface Backend {
    /**
     * Fails with a {@link MullionException} for the statement, or an IOException for the output. Cancelling the scope
     * stops it with the scope's reason.
     */
    void run(Statement statement, Destination destination, QueryScope scope) throws IOException;
}
