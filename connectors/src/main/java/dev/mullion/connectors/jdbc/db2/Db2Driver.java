package dev.mullion.connectors.jdbc.db2;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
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

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT RTRIM(k.tabschema), k.tabname, k.constname, k.constname, k.type, u.colname, RTRIM(r.reftabschema), r.reftabname, f.colname,
  DECODE(r.updaterule, 'R', 'RESTRICT', 'NO ACTION'), DECODE(r.deleterule, 'R', 'RESTRICT', 'C', 'CASCADE', 'N', 'SET NULL', 'NO ACTION')
FROM syscat.tabconst k JOIN syscat.keycoluse u ON u.tabschema = k.tabschema AND u.tabname = k.tabname AND u.constname = k.constname
LEFT JOIN syscat.references r ON r.tabschema = k.tabschema AND r.tabname = k.tabname AND r.constname = k.constname
LEFT JOIN syscat.keycoluse f ON f.tabschema = r.reftabschema AND f.tabname = r.reftabname AND f.constname = r.refkeyname AND f.colseq = u.colseq
WHERE k.type IN ('P', 'U', 'F') ORDER BY u.colseq""", """
SELECT RTRIM(tabschema), tabname, '', remarks FROM syscat.tables WHERE remarks IS NOT NULL
UNION ALL SELECT RTRIM(tabschema), tabname, colname, remarks FROM syscat.columns WHERE remarks IS NOT NULL"""));
    }
}
