package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.error.ErrorCode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** A driver that the operator has added. Its source needs a {@code dialect} unless the server names a known product. */
public record OtherDriver(JdbcAddress address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        Connection connection = address.connect(driverClass(), address.url(), Map.of());
        connection.setReadOnly(true);
        return connection;
    }

    private String driverClass() {
        try {
            return DriverManager.getDriver(address.url()).getClass().getName();
        } catch (SQLException none) {
            throw ErrorCode.CONFIG.error(
                    "no driver takes " + address + ": URLs; the built-in ones are postgresql, mysql, mariadb, duckdb,"
                            + " sqlite, h2, sqlserver and trino, and the jar of any other goes into Mullion's drivers/ folder");
        }
    }
}
