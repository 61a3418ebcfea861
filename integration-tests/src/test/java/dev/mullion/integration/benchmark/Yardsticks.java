package dev.mullion.integration.benchmark;

import com.google.common.base.Splitter;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.serving.Sql;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** Sets up the two contenders that are databases themselves. */
final class Yardsticks {
    private static final String PEER = "mullion_peer";

    private Yardsticks() {}

    /** A database beside the benchmark's own, which has every table of PostgreSQL and MySQL through postgres_fdw and mysql_fdw. */
    static String foreignDataWrappers(Databases databases) {
        TestDatabase postgres = databases.postgres();
        postgres.execute("DROP DATABASE IF EXISTS " + PEER + " WITH (FORCE)", "CREATE DATABASE " + PEER);
        TestDatabase peer =
                new Databases.Given("postgresql", postgres.url().replaceFirst("(//[^/]+/)[^?]*", "$1" + PEER));
        URI first = address(postgres);
        URI second = address(databases.mysql());
        peer.execute(
                "CREATE EXTENSION postgres_fdw",
                "CREATE EXTENSION mysql_fdw",
                "CREATE SERVER pg FOREIGN DATA WRAPPER postgres_fdw OPTIONS (%s, dbname '%s', use_remote_estimate 'true', fetch_size '10000')"
                        .formatted(place(first), first.getPath().substring(1)),
                "CREATE SERVER my FOREIGN DATA WRAPPER mysql_fdw OPTIONS (%s, use_remote_estimate 'true', fetch_size '10000')"
                        .formatted(place(second)),
                "CREATE USER MAPPING FOR PUBLIC SERVER pg OPTIONS (user '%s', password '%s')"
                        .formatted(option(first, "user"), option(first, "password")),
                "CREATE USER MAPPING FOR PUBLIC SERVER my OPTIONS (username '%s', password '%s')"
                        .formatted(option(second, "user"), option(second, "password")),
                "IMPORT FOREIGN SCHEMA public FROM SERVER pg INTO public",
                "IMPORT FOREIGN SCHEMA " + second.getPath().substring(1) + " FROM SERVER my INTO public");
        return peer.url();
    }

    /** A DuckDB file with a copy of every table that Mullion serves. Tables that it has already are kept, and Trino's own collection in MongoDB is left out. */
    static String localCopy(Path file, String mullionUrl) throws SQLException, IOException {
        TestDatabase copy = new Databases.Given("duckdb", "jdbc:duckdb:" + file);
        Path rows = file.resolveSibling(file.getFileName() + ".csv");
        try (Connection mullion = DriverManager.getConnection(mullionUrl)) {
            for (String definition : Sql.rows(mullion, """
                    SELECT relname || ' (' || string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum) || ')'
                    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_namespace n ON n.oid = relnamespace
                    WHERE nspname IN ('pg', 'my', 'mongo') AND relkind = 'r' AND relname <> '_schema' GROUP BY relname""")) {
                String table = definition.substring(0, definition.indexOf(' '));
                if (Databases.lacks(copy, table)) {
                    try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(rows))) {
                        mullion.unwrap(PGConnection.class)
                                .getCopyAPI()
                                .copyOut("COPY " + table + " TO STDOUT CSV", output);
                    }
                    copy.execute("CREATE TABLE " + definition, "COPY " + table + " FROM '" + rows + "' (HEADER false)");
                    Files.delete(rows);
                }
            }
        }
        return copy.url();
    }

    private static URI address(TestDatabase database) {
        return URI.create(database.url().replaceFirst("^jdbc:", ""));
    }

    private static String place(URI address) {
        return "host '" + address.getHost() + "', port '" + address.getPort() + "'";
    }

    private static String option(URI address, String name) {
        return Splitter.on('&')
                .withKeyValueSeparator('=')
                .split(address.getQuery())
                .getOrDefault(name, "");
    }
}
