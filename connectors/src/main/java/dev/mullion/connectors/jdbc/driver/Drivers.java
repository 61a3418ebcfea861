package dev.mullion.connectors.jdbc.driver;

import dev.mullion.connectors.config.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;

/** Every driver there is, by the scheme of its URLs. */
public final class Drivers {
    private static final Map<String, Function<Address, Driver>> BY_SCHEME = Map.of(
            "postgresql",
            PostgreSqlDriver::new,
            "mysql",
            MySqlDriver::new,
            "mariadb",
            MariaDbDriver::new,
            "duckdb",
            DuckDbDriver::new,
            "sqlite",
            SqliteDriver::new,
            "h2",
            H2Driver::new,
            "sqlserver",
            SqlServerDriver::new,
            "db2",
            Db2Driver::new,
            "trino",
            TrinoDriver::new);

    private Drivers() {}

    /** Whether the location is a JDBC URL or the path of a database file. */
    public static boolean isDatabase(String location) {
        return location.startsWith("jdbc:")
                || (!location.contains("://") && location.matches("(?is).*\\.(db|sqlite3?|duckdb)"));
    }

    /** The driver for a source's location. A URL of another scheme goes to whichever driver on the class path takes it. */
    public static Driver of(SourceConfig config) {
        Address address = Address.of(config);
        return BY_SCHEME.getOrDefault(address.scheme(), OtherDriver::new).apply(address);
    }

    /** Opens a connection to a {@code writable} source that may write. */
    public static Connection connectToWrite(Driver driver) throws SQLException {
        if (driver instanceof SqliteDriver sqlite) {
            return sqlite.connect(true);
        }
        Connection connection = driver.connect();
        try {
            connection.setReadOnly(false);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }
}
