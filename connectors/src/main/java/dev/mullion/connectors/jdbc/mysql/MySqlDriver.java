package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** MySQL's Connector/J. MariaDB's driver refuses the default authentication of a MySQL server. */
public final class MySqlDriver extends MySqlProtocol {
    private final JdbcAddress address;

    public MySqlDriver(JdbcAddress address) {
        this.address = address;
    }

    @Override
    Connection open() throws SQLException {
        Connection connection = address.connect(
                "com.mysql.cj.jdbc.Driver",
                address.url(),
                Map.of(
                        "connectTimeout",
                        "5000",
                        "socketTimeout",
                        "10000",
                        "tinyInt1isBit",
                        "false",
                        "yearIsDateType",
                        "false",
                        "zeroDateTimeBehavior",
                        "CONVERT_TO_NULL",
                        "characterEncoding",
                        "UTF-8",
                        "netTimeoutForStreamingResults",
                        "0",
                        "useLocalSessionState",
                        "true",
                        // By default each row's header and body are taken from the socket apart, under its locks.
                        "useReadAheadInput",
                        "false",
                        "useUnbufferedInput",
                        "false"));
        // The timeout was for a server that accepts a connection and then says nothing.
        connection.setNetworkTimeout(Runnable::run, 0);
        connection.setReadOnly(true);
        return connection;
    }

    @Override
    public Statement statement(Connection connection, boolean few) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        // This size is the driver's word for row by row.
        statement.setFetchSize(Integer.MIN_VALUE);
        return statement;
    }
}
