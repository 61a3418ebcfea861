package dev.mullion.server.postgres;

import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.client.ClientStatement;
import dev.mullion.server.postgres.wire.WireError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection's prepared statements, by name. Each counts against the limit on open statements. */
final class PreparedStatements {
    private record Entry(Prepared statement, ClientStatement count) {}

    private final ClientConnection client;
    private final Map<String, Entry> open = new HashMap<>();

    PreparedStatements(ClientConnection client) {
        this.client = client;
    }

    void add(String name, Prepared statement) {
        if (open.containsKey(name)) {
            throw WireError.of("42P05", "prepared statement \"" + name + "\" already exists");
        }
        open.put(name, new Entry(statement, client.newStatement(statement.sent(), List.of())));
    }

    Prepared get(String name) {
        Entry entry = open.get(name);
        if (entry == null) {
            throw WireError.of("26000", "prepared statement \"" + name + "\" does not exist");
        }
        return entry.statement();
    }

    void close(String name) {
        Optional.ofNullable(open.remove(name)).ifPresent(entry -> entry.count().close());
    }

    void closeAll() {
        List.copyOf(open.keySet()).forEach(this::close);
    }
}
