package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** MariaDB's Connector/J. */
public final class MariaDbDriver extends MySqlProtocol {
    private final JdbcAddress address;

    public MariaDbDriver(JdbcAddress address) {
        this.address = address;
    }

    @Override
    Connection open() throws SQLException {
        Connection connection = address.connect(
                "org.mariadb.jdbc.Driver",
                address.url(),
                Map.of(
                        "connectTimeout", "5000",
                        "tinyInt1isBit", "false",
                        "yearIsDateType", "false",
                        "allowLocalInfile", "false",
                        "connectionTimeZone", "UTC"));
        connection.setReadOnly(true);
        return connection;
    }

    @Override
    public Statement statement(Connection connection, boolean few) throws SQLException {
        Statement statement = super.statement(connection, few);
        statement.setEscapeProcessing(false);
        return statement;
    }
}
