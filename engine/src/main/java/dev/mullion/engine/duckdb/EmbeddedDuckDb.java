package dev.mullion.engine.duckdb;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.duckdb.DuckDb;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Starts a DuckDB of the engine's own: one that loads no extension, and whose every connection follows our rules. */
public final class EmbeddedDuckDb {
    public static final Dialect DIALECT = new DuckDb();

    private EmbeddedDuckDb() {}

    /**
     * Opens an instance, which ends when this connection and its duplicates are closed.
     *
     * @param path empty for one in memory
     * @param setup statements to run once it has started
     */
    public static DuckDBConnection open(String path, Map<String, String> settings, List<String> setup)
            throws SQLException {
        Properties all = new Properties();
        all.putAll(settings);
        all.setProperty("autoinstall_known_extensions", "false");
        all.setProperty("autoload_known_extensions", "false");
        DuckDBConnection opened = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + path, all);
        try (Statement statement = opened.createStatement()) {
            // Once for all connections: every query opens one, and the settings would cost as much as a small query.
            for (String setting : DIALECT.sessionSetup(Version.LATEST)) {
                statement.execute(setting.replaceFirst("^SET ", "SET GLOBAL "));
            }
            JavaRoutines.add(opened);
            for (String sql : setup) {
                statement.execute(sql);
            }
            return opened;
        } catch (SQLException failure) {
            opened.close();
            throw failure;
        }
    }
}
