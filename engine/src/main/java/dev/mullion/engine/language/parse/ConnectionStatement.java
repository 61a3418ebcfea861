package dev.mullion.engine.language.parse;

import java.util.Map;
import java.util.Optional;

/** A statement about a connection of PostgreSQL's protocol, which that protocol answers itself. Names are folded. */
public sealed interface ConnectionStatement {
    /** The one statement that the text holds, if it is such a one. */
    static Optional<ConnectionStatement> parse(String text) {
        return ConnectionParser.parse(text);
    }

    /** One of those that open, mark and end a transaction. */
    sealed interface OfTransaction extends ConnectionStatement {}

    /** BEGIN or START TRANSACTION, and whether it asks for one snapshot for all its statements. */
    record Begin(boolean snapshot) implements OfTransaction {}

    /** SET TRANSACTION, or SET SESSION CHARACTERISTICS. */
    record SetModes(boolean snapshot) implements OfTransaction {}

    /** COMMIT or ROLLBACK, and whether it is AND CHAIN. */
    record End(boolean commits, boolean chains) implements OfTransaction {}

    record Savepoint(String name) implements OfTransaction {}

    record Release(String name) implements OfTransaction {}

    record RollbackTo(String name) implements OfTransaction {}

    /** SET or RESET, and whether it lasts only as long as the transaction. */
    record Assign(Statement.Assignment assignment, boolean local) implements ConnectionStatement {}

    /** DECLARE, and whether the cursor outlives its transaction. */
    record Declare(String name, boolean binary, boolean holds, Script.Excerpt query) implements ConnectionStatement {}

    /** FETCH, or MOVE, which only counts the rows. */
    record Fetch(String name, long rows, boolean moves) implements ConnectionStatement {}

    /** CLOSE, of one cursor or of all. */
    record Close(Optional<String> name) implements ConnectionStatement {}

    /** DEALLOCATE, of one prepared statement or of all. */
    record Deallocate(Optional<String> name) implements ConnectionStatement {}

    record DiscardAll() implements ConnectionStatement {}

    /** One that drops what no connection has, as UNLISTEN and DISCARD TEMP do. */
    record Vacuous(String words) implements ConnectionStatement {}

    /**
     * COPY TO STDOUT.
     *
     * @param options by their names in lower case; a list is given with a line for each item
     */
    record CopyOut(Script.Excerpt query, Map<String, String> options) implements ConnectionStatement {}
}
