package dev.mullion.connectors.jdbc.sqlserver;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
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
import java.util.Optional;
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

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT SCHEMA_NAME(k.schema_id), OBJECT_NAME(k.parent_object_id), k.name, k.name, LEFT(k.type, 1), COL_NAME(c.object_id, c.column_id),
  NULL, NULL, NULL, NULL, NULL, c.key_ordinal AS place
FROM sys.key_constraints k JOIN sys.index_columns c ON c.object_id = k.parent_object_id AND c.index_id = k.unique_index_id
WHERE c.key_ordinal > 0
UNION ALL SELECT SCHEMA_NAME(k.schema_id), OBJECT_NAME(k.parent_object_id), k.name, k.name, 'F', COL_NAME(c.parent_object_id, c.parent_column_id),
  OBJECT_SCHEMA_NAME(c.referenced_object_id), OBJECT_NAME(c.referenced_object_id), COL_NAME(c.referenced_object_id, c.referenced_column_id),
  REPLACE(k.update_referential_action_desc, '_', ' '), REPLACE(k.delete_referential_action_desc, '_', ' '), c.constraint_column_id
FROM sys.foreign_keys k JOIN sys.foreign_key_columns c ON c.constraint_object_id = k.object_id
ORDER BY place""", """
SELECT OBJECT_SCHEMA_NAME(major_id), OBJECT_NAME(major_id), COL_NAME(major_id, minor_id), CAST(value AS NVARCHAR(4000))
FROM sys.extended_properties WHERE class = 1 AND name = 'MS_Description'"""));
    }
}
