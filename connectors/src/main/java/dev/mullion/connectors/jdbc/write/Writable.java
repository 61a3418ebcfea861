package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.vendor.MySql;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A database that may be written.
 *
 * @param source the same database, as queries read it
 * @param loans lends a connection, waiting for one until the scope is cancelled
 */
public record Writable(Source source, Dialect dialect, Version version, Function<QueryScope, Loan> loans) {
    static final String MARKS = "mullion_marks";
    static final String LOG_PREFIX = "mullion_log_";

    /** Whether a table is one that Mullion keeps for itself. */
    public static boolean isBookkeeping(String table) {
        return table.equals(MARKS) || table.matches(LOG_PREFIX + "[0-9a-f]+_\\d+");
    }

    /** What a connection that writes runs after, or in place of, the dialect's own setup. */
    public static List<String> setup(Dialect dialect, Version version) {
        List<String> setup = new ArrayList<>(dialect.sessionSetup(version));
        if (speaksMySql(dialect)) {
            setup.add("SET SESSION TRANSACTION READ WRITE, ISOLATION LEVEL READ COMMITTED");
            setup.add("SET sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 60");
        } else if (dialect.name().equals("postgresql")) {
            // A statement that waits for a table's lock keeps that table's other users waiting behind it.
            setup.add("SET lock_timeout = '60s'");
            setup.add("SET default_transaction_isolation = 'read committed'");
        }
        return setup;
    }

    public Sink sink() {
        if (!speaksMySql(dialect)
                && !Set.of("postgresql", "sqlite", "duckdb", "h2").contains(dialect.name())) {
            throw unsupported("tables are written in PostgreSQL, MySQL, MariaDB, SQLite, DuckDB and H2");
        }
        return new JdbcSink(this);
    }

    public ChangeLog changeLog() {
        if (speaksMySql(dialect)) {
            return new JdbcChangeLog(this, new MySqlTriggers());
        }
        return switch (dialect.name()) {
            case "postgresql" -> new JdbcChangeLog(this, new PostgreSqlTriggers());
            case "sqlite" -> new JdbcChangeLog(this, new SqliteTriggers());
            default -> throw unsupported("triggers are installed in PostgreSQL, MySQL, MariaDB and SQLite");
        };
    }

    static boolean speaksMySql(Dialect dialect) {
        return dialect instanceof MySql;
    }

    Loan borrow() {
        return loans.apply(new QueryScope());
    }

    private MullionException unsupported(String where) {
        return new MullionException(
                ErrorCode.UNSUPPORTED, "source " + source.name() + " is " + dialect.title() + ", and " + where);
    }
}
