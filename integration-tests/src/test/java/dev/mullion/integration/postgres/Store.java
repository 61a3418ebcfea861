package dev.mullion.integration.postgres;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Served;
import dev.mullion.integration.serving.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A PostgreSQL database with keys and comments, as the source {@code pg} of a server with logins. */
record Store(TestDatabase database, Served server) implements AutoCloseable {
    static final int ORDERS = 3_000;

    /** More lines may follow that of the source {@code pg}. */
    static Store open(Path folder, String moreSources) throws IOException {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, email text UNIQUE, tags int[], doc jsonb, uid uuid)",
                "COMMENT ON TABLE customers IS 'People who buy'",
                "COMMENT ON COLUMN customers.email IS 'Where we write'",
                "CREATE SCHEMA hr",
                "CREATE TABLE hr.staff (no int, dept int, \"Full Name\" text, PRIMARY KEY (dept, no))",
                "CREATE TABLE orders (id bigint PRIMARY KEY, customer int REFERENCES customers ON DELETE CASCADE, ts timestamptz NOT NULL, day date,"
                        + " amount numeric(12,2), ratio float8, dept int, seller int, FOREIGN KEY (dept, seller) REFERENCES hr.staff)",
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)",
                "CREATE VIEW endless AS SELECT generate_series(1, 10000000000) AS n",
                "INSERT INTO customers SELECT n, 'name ' || n FROM generate_series(1, 10) n",
                "INSERT INTO orders SELECT n, 1 + n % 10, timestamptz '2026-01-01 00:00Z' + n / 3 * interval '20.000007 s', NULL, n / 4.0"
                        + " FROM generate_series(1, " + ORDERS + ") n");
        return new Store(database, new Served(folder, """
                users:
                  ana: {password_hash: HASH(ana-secret), sources: [pg.orders]}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                sources:
                  pg: {url: '%s'}
                %s""".formatted(database.url(), moreSources.indent(2))));
    }

    /** Through PostgreSQL's driver; the database's name may have options after it. */
    Connection connect(String user, String name) throws SQLException {
        return DriverManager.getConnection(server.postgresUrl(name), user, user + "-secret");
    }

    /** As libpq takes it, for the admin. */
    String address(String name) {
        return server.postgresUrl(name).replace("jdbc:postgresql://", "postgresql://ops:ops-secret@");
    }

    void awaitSessions(String condition, int count) throws Exception {
        Sql.await(count + " sessions where " + condition, () -> Sql.sessions(database, condition) == count);
    }

    @Override
    public void close() {
        server.close();
    }
}
