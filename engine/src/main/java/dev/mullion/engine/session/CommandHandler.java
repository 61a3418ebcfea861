package dev.mullion.engine.session;

import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import java.util.List;

/** Runs one family of commands. It decides for itself what the caller may do. Called from many threads. */
@FunctionalInterface
public interface CommandHandler<C extends Statement.Command> {
    /** Runs the command, or for one that gives rows, readies them. Cancelling the scope must stop it. */
    Result run(C command, Caller caller, QueryScope scope);

    /** The columns that {@link #run} would give, found without running it; none if it gives no rows. */
    default List<ResultColumn> columns(C command, Caller caller) {
        return List.of();
    }
}
