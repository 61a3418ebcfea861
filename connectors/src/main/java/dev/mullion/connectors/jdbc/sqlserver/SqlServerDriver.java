package dev.mullion.connectors.jdbc.sqlserver;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;

/** Microsoft's driver. It streams by default, and has no read-only mode: the login's rights are the only guard. */
public record SqlServerDriver(JdbcAddress address) implements Driver {
    /** The driver's code for DATETIMEOFFSET. */
    private static final int ZONED = -155;

    @Override
    public Connection connect() throws SQLException {
        Map<String, String> settings =
                new HashMap<>(Map.of("applicationName", "Mullion", "loginTimeout", "5", "connectRetryCount", "0"));
        // This driver lets a property overrule the URL.
        settings.keySet().removeIf(key -> address.url().matches("(?is).*;\\s*" + key + "\\s*=.*"));
        return address.connect("com.microsoft.sqlserver.jdbc.SQLServerDriver", address.url(), settings);
    }

    @Override
    public JdbcCatalog metadata() {
        return new JdbcCatalog() {
            @Override
            protected boolean isSystemSchema(String name) {
                return super.isSystemSchema(name)
                        || name.matches("sys|guest|db_(owner|\\w+admin|backupoperator|\\w*data\\w+er)");
            }
        };
    }

    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        int jdbcType = result.getColumnType(column);
        return ValueReaders.standard(
                jdbcType == ZONED ? java.sql.Types.TIMESTAMP_WITH_TIMEZONE : jdbcType, column, type);
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }
}
