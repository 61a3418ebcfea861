package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import java.util.List;
import java.util.Optional;

/** Writes PostgreSQL's tables. */
public final class PostgreSqlWriting implements Writing {
    /** A statement that waits for a table's lock keeps that table's other users waiting behind it. */
    @Override
    public List<String> sessionSetup() {
        return List.of("SET lock_timeout = '60s'", "SET default_transaction_isolation = 'read committed'");
    }

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new PostgreSqlTriggers());
    }
}
