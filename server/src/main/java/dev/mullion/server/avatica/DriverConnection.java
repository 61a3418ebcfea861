package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.client.ClientConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A client's connection as Avatica's driver knows it, with its statements by number. Thread-safe. */
final class DriverConnection {
    private final ClientConnection client;
    private final ConnectionState state;
    private final Map<Integer, DriverStatement> statements = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();

    DriverConnection(ClientConnection client) {
        this.client = client;
        this.state = new ConnectionState(client.session());
    }

    ClientConnection client() {
        return client;
    }

    ConnectionState state() {
        return state;
    }

    int nextId() {
        return lastId.incrementAndGet();
    }

    /** Opens a statement and gives its id. */
    int add(DriverStatement.@Nullable Prepared prepared) {
        int id = nextId();
        statements.put(
                id,
                new DriverStatement(
                        client.newStatement(prepared == null ? "" : prepared.script(), List.of()), prepared));
        return id;
    }

    /** An ordinary error, never Avatica's "missing statement", after which the driver reruns or ends the result. */
    DriverStatement statement(int id) {
        DriverStatement statement = statements.get(id);
        if (statement == null) {
            throw ErrorCode.PROTOCOL.error("statement " + id + " is not open");
        }
        return statement;
    }

    void closeStatement(int id) {
        Optional.ofNullable(statements.remove(id)).ifPresent(DriverStatement::close);
    }
}
