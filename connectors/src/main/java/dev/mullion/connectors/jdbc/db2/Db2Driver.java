package dev.mullion.connectors.jdbc.db2;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** IBM's driver, which its licence keeps out of the package. */
public record Db2Driver(JdbcAddress address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        Connection connection = address.connect(
                "com.ibm.db2.jcc.DB2Driver",
                address.url(),
                Map.of("loginTimeout", "5", "retrieveMessagesFromServerOnGetMessage", "true"));
        connection.setReadOnly(true);
        return connection;
    }

    @Override
    public JdbcCatalog metadata() {
        return new JdbcCatalog() {
            @Override
            protected boolean isSystemSchema(String name) {
                return name.matches("SYS.*|NULLID|SQLJ");
            }
        };
    }

    @Override
    public Map<String, String> disabled(Connection connection) throws SQLException {
        return Db2Arithmetic.disabled(connection);
    }

    /** The dialect has the server write dates and timestamps as text. A time may come as {@code 12.00.00}. */
    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        return result.getColumnType(column) == java.sql.Types.TIME
                ? ValueReaders.converting(rows -> withColons(rows.getString(column)), type)
                : Driver.super.reader(result, column, type);
    }

    private static @Nullable String withColons(@Nullable String time) {
        return time == null ? null : time.replace('.', ':');
    }
}
