package dev.mullion.connectors.jdbc.h2;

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
}
