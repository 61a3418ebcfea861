package dev.mullion.integration.database;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * One database that a test has to itself. Fill it before a source first reads it: DuckDB and H2 do not let one process
 * open a file both for writing and read-only.
 */
public interface TestDatabase {
    /** The kind of database, one of {@link TestDatabases#names}. */
    String name();

    /** A JDBC URL that holds the login. */
    String url();

    /** A direct connection that may write. */
    default Connection connect() throws SQLException {
        return DriverManager.getConnection(url());
    }

    /** A source on this database, with options as a config gives them. */
    default SourceConfig config(String source, Map<String, ?> options) {
        return SourceConfig.read(source, url(), Path.of("").toAbsolutePath(), OptionMap.of(options));
    }

    default SourceConfig config(String source) {
        return config(source, Map.of());
    }

    /** Runs statements in the database's own SQL. */
    default void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(name() + " refused a test's statement", failure);
        }
    }

    /**
     * Creates a table and fills it.
     *
     * @param columns as in CREATE TABLE, with standard type names
     * @param rows as after VALUES; empty for none
     */
    default void createTable(String table, String columns, String rows) {
        String create = "CREATE TABLE " + table + " (" + Spellings.columns(name(), columns) + ")";
        execute(create);
        if (!rows.isEmpty()) {
            insertValues(table, List.of(rows));
        }
    }

    /** Adds lists of rows, each as after VALUES. */
    default void insertValues(String table, List<String> lists) {
        execute(lists.stream()
                .map(rows -> "INSERT INTO " + table + " VALUES " + rows)
                .toArray(String[]::new));
    }

    /** Adds rows of Java values, of the classes that plans use. */
    default void insert(String table, List<? extends List<?>> rows) {
        insertValues(table, Spellings.values(name(), rows));
    }
}
