package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.db2.Db2Driver;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.OtherDriver;
import dev.mullion.connectors.jdbc.driver.RowHashing;
import dev.mullion.connectors.jdbc.duckdb.DuckDbDriver;
import dev.mullion.connectors.jdbc.duckdb.DuckDbRowHashing;
import dev.mullion.connectors.jdbc.duckdb.DuckDbWriting;
import dev.mullion.connectors.jdbc.h2.H2Driver;
import dev.mullion.connectors.jdbc.h2.H2Writing;
import dev.mullion.connectors.jdbc.mysql.MariaDbDriver;
import dev.mullion.connectors.jdbc.mysql.MySqlDriver;
import dev.mullion.connectors.jdbc.mysql.MySqlRowHashing;
import dev.mullion.connectors.jdbc.mysql.MySqlWriting;
import dev.mullion.connectors.jdbc.postgresql.PostgreSqlDriver;
import dev.mullion.connectors.jdbc.postgresql.PostgreSqlRowHashing;
import dev.mullion.connectors.jdbc.postgresql.PostgreSqlWriting;
import dev.mullion.connectors.jdbc.sqlite.SqliteDriver;
import dev.mullion.connectors.jdbc.sqlite.SqliteWriting;
import dev.mullion.connectors.jdbc.sqlserver.SqlServerDriver;
import dev.mullion.connectors.jdbc.trino.TrinoDriver;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every database there is a folder for, by the name that its dialect and the scheme of its URLs share. */
public final class Vendors {

    private static final Map<String, Vendor> BY_NAME = Map.of(
            "postgresql", new Vendor(PostgreSqlDriver::new, new PostgreSqlWriting(), new PostgreSqlRowHashing()),
            "mysql", new Vendor(MySqlDriver::new, new MySqlWriting(), new MySqlRowHashing()),
            "mariadb", new Vendor(MariaDbDriver::new, new MySqlWriting(), new MySqlRowHashing()),
            "duckdb", new Vendor(DuckDbDriver::new, new DuckDbWriting(), new DuckDbRowHashing()),
            "sqlite", new Vendor(SqliteDriver::new, new SqliteWriting(), null),
            "h2", new Vendor(H2Driver::new, new H2Writing(), null),
            "sqlserver", new Vendor(SqlServerDriver::new, null, null),
            "db2", new Vendor(Db2Driver::new, null, null),
            "trino", new Vendor(TrinoDriver::new, null, null));

    private static final Vendor OTHER = new Vendor(OtherDriver::new, null, null);

    private record Vendor(
            Function<JdbcAddress, Driver> driver,
            @Nullable Writing writing,
            @Nullable RowHashing hashing) {}

    private Vendors() {}

    /** Whether the location is a JDBC URL or the path of a database file. */
    public static boolean isDatabase(String location) {
        return location.startsWith("jdbc:")
                || (!location.contains("://") && location.matches("(?is).*\\.(db|sqlite3?|duckdb)"));
    }

    /** The driver for a source's location. A URL of another scheme goes to whichever driver on the class path takes it. */
    public static Driver of(SourceConfig config) {
        JdbcAddress address = JdbcAddress.of(config);
        return BY_NAME.getOrDefault(address.scheme(), OTHER).driver().apply(address);
    }

    static Optional<Writing> writing(Dialect dialect) {
        return Optional.ofNullable(BY_NAME.getOrDefault(dialect.name(), OTHER).writing());
    }

    static Optional<RowHashing> hashing(Dialect dialect) {
        return Optional.ofNullable(BY_NAME.getOrDefault(dialect.name(), OTHER).hashing());
    }
}
