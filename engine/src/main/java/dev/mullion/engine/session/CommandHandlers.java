package dev.mullion.engine.session;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Finds each command's handler. Thread-safe. */
final class CommandHandlers {
    private record Entry<C extends Statement.Command>(Class<C> family, CommandHandler<? super C> handler) {
        Result run(Statement.Command command, Caller caller, QueryScope scope) {
            return handler.run(family.cast(command), caller, scope);
        }

        List<ResultColumn> columns(Statement.Command command, Caller caller) {
            return handler.columns(family.cast(command), caller);
        }
    }

    private final List<Entry<?>> entries = new CopyOnWriteArrayList<>();

    <C extends Statement.Command> void add(Class<C> family, CommandHandler<? super C> handler) {
        entries.add(new Entry<>(family, handler));
    }

    Result run(Statement.Command command, Caller caller, QueryScope scope) {
        try {
            return entry(command).run(command, caller, scope);
        } catch (MullionException failure) {
            throw failure.at(command.position());
        }
    }

    List<ResultColumn> columns(Statement.Command command, Caller caller) {
        return entry(command).columns(command, caller);
    }

    private Entry<?> entry(Statement.Command command) {
        return Each.first(entries, entry -> entry.family().isInstance(command))
                .orElseThrow(
                        () -> ErrorCode.UNSUPPORTED.error("this statement runs only on a server", command.position()));
    }
}
