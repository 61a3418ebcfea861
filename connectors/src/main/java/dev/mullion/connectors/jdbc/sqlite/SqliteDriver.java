package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.UnfitValue;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.engine.source.SnapshotSharing;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.sqlite.SQLiteConfig;

/** A SQLite file, with the Java functions that its dialect calls. */
public record SqliteDriver(JdbcAddress address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        return connect(false);
    }

    @Override
    public Connection connectToWrite() throws SQLException {
        return connect(true);
    }

    private Connection connect(boolean toWrite) throws SQLException {
        String[] parts = address.rest().split("\\?", 2);
        String options = parts.length > 1 ? "?" + parts[1] : "";
        boolean memory = parts[0].isEmpty() || parts[0].endsWith(":memory:") || options.contains("mode=memory");
        SQLiteConfig settings = new SQLiteConfig();
        settings.setReadOnly(!memory && !toWrite);
        if (address.writable()) {
            // Its readers and writers wait for each other.
            settings.setBusyTimeout(30_000);
        }
        Connection connection =
                settings.createConnection("jdbc:sqlite:" + (memory ? parts[0] : file(parts[0])) + options);
        try (Statement statement = connection.createStatement()) {
            SqliteFunctions.register(connection);
            statement.execute("PRAGMA query_only = " + !toWrite);
            // SQLite does not look at the file until it is asked something.
            statement.execute("PRAGMA schema_version");
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    @Override
    public JdbcCatalog metadata() {
        return new SqliteMetadata();
    }

    @Override
    public SnapshotSharing sharing() {
        return SnapshotSharing.ONE_CONNECTION;
    }

    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) {
        return rows -> {
            Object held = rows.getObject(column);
            return held == null ? null : SqliteEncoding.decode(held, type);
        };
    }

    @Override
    public ValueReader storedReader(ResultSetMetaData result, int column, ResultOutput output) {
        return rows -> {
            Object stored = rows.getObject(column);
            return stored == null
                    ? null
                    : StoredValues.read(stored, output.type(), !output.isGuessed())
                            .orElseThrow(() -> new UnfitValue(stored));
        };
    }

    private String file(String name) throws SQLException {
        return name.startsWith("file:")
                ? address.existingFile(JdbcAddress.decoded(
                                name.substring("file:".length()).replace("+", "%2B")))
                        .toUri()
                        .toString()
                : address.existingFile(name).toString();
    }

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
WITH t AS (SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%')
SELECT 'main', t.name, 'p', NULL, 'P', c.name, NULL, NULL, NULL, NULL, NULL, c.pk AS place FROM t, pragma_table_info(t.name) c WHERE c.pk > 0
UNION ALL SELECT 'main', t.name, i.name, NULL, 'U', c.name, NULL, NULL, NULL, NULL, NULL, c.seqno
FROM t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE i.origin = 'u'
UNION ALL SELECT 'main', t.name, f.id, NULL, 'F', f."from", 'main', f."table",
  COALESCE(f."to", (SELECT c.name FROM pragma_table_info(f."table") c WHERE c.pk = f.seq + 1)), f.on_update, f.on_delete, f.seq
FROM t, pragma_foreign_key_list(t.name) f
ORDER BY place""", ""));
    }
}
