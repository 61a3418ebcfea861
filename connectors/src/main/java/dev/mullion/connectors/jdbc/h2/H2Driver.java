package dev.mullion.connectors.jdbc.h2;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.source.SnapshotSharing;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** H2: a file, a database in this process's memory, or a server. */
public record H2Driver(JdbcAddress address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        String[] parts = address.rest().split(";", 2);
        String options = parts.length > 1 ? ";" + parts[1] : "";
        Map<String, String> settings = new HashMap<>(Map.of("IFEXISTS", "TRUE", "LAZY_QUERY_EXECUTION", "TRUE"));
        String database = parts[0];
        if (isFile()) {
            String file = address.existingFile(
                            database.replaceFirst("^file:", "").replaceFirst("\\.mv\\.db$", "") + ".mv.db")
                    .toString();
            database = "file:" + file.substring(0, file.length() - ".mv.db".length());
            if (sharing() == SnapshotSharing.UNCHANGING) {
                settings.put("ACCESS_MODE_DATA", "r");
            }
        }
        // H2 refuses a setting that is given twice.
        settings.keySet().removeIf(key -> options.toUpperCase(Locale.ROOT).contains(";" + key + "="));
        return address.connect("org.h2.Driver", "jdbc:h2:" + database + options, settings);
    }

    /** A file that is shared through AUTO_SERVER cannot be opened read-only. */
    @Override
    public SnapshotSharing sharing() {
        return isFile() && !address.writable() && !address.rest().matches("(?is).*;AUTO_SERVER.*")
                ? SnapshotSharing.UNCHANGING
                : SnapshotSharing.ONE_CONNECTION;
    }

    @Override
    public List<String> beginSnapshot() {
        return List.of("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT", "BEGIN");
    }

    /** A compatibility mode changes what H2's own functions and comparisons give. */
    @Override
    public Map<String, String> disabled(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet mode = statement.executeQuery(
                        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'MODE'")) {
            String name = mode.next() ? mode.getString(1) : "unknown";
            return name.equals("REGULAR")
                    ? Map.of()
                    : Feature.none("H2 runs in the mode " + name + ", whose answers are not known");
        }
    }

    private boolean isFile() {
        return !address.rest().matches("(?s)(mem|tcp|ssl|zip):.*");
    }

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT K.TABLE_SCHEMA, K.TABLE_NAME, K.CONSTRAINT_NAME, K.CONSTRAINT_NAME, LEFT(K.CONSTRAINT_TYPE, 1), U.COLUMN_NAME,
  F.TABLE_SCHEMA, F.TABLE_NAME, F.COLUMN_NAME, R.UPDATE_RULE, R.DELETE_RULE
FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE U
JOIN INFORMATION_SCHEMA.TABLE_CONSTRAINTS K
  ON K.CONSTRAINT_SCHEMA = U.CONSTRAINT_SCHEMA AND K.TABLE_NAME = U.TABLE_NAME AND K.CONSTRAINT_NAME = U.CONSTRAINT_NAME
LEFT JOIN INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS R ON R.CONSTRAINT_SCHEMA = K.CONSTRAINT_SCHEMA AND R.CONSTRAINT_NAME = K.CONSTRAINT_NAME
LEFT JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE F ON F.CONSTRAINT_SCHEMA = R.UNIQUE_CONSTRAINT_SCHEMA
  AND F.CONSTRAINT_NAME = R.UNIQUE_CONSTRAINT_NAME AND F.ORDINAL_POSITION = U.POSITION_IN_UNIQUE_CONSTRAINT
ORDER BY U.ORDINAL_POSITION""", """
SELECT TABLE_SCHEMA, TABLE_NAME, NULL, REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE REMARKS <> ''
UNION ALL SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, REMARKS FROM INFORMATION_SCHEMA.COLUMNS WHERE REMARKS <> ''"""));
    }
}
