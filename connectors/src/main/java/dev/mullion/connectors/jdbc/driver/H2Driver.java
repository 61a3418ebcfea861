package dev.mullion.connectors.jdbc.driver;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** H2: a file, a database in this process's memory, or a server. */
record H2Driver(Address address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        String[] parts = address.rest().split(";", 2);
        String options = parts.length > 1 ? ";" + parts[1] : "";
        Map<String, String> settings = new HashMap<>(Map.of("IFEXISTS", "TRUE", "LAZY_QUERY_EXECUTION", "TRUE"));
        String database = parts[0];
        if (!database.matches("(?s)(mem|tcp|ssl|zip):.*")) {
            String file = address.existingFile(
                            database.replaceFirst("^file:", "").replaceFirst("\\.mv\\.db$", "") + ".mv.db")
                    .toString();
            database = "file:" + file.substring(0, file.length() - ".mv.db".length());
            // A file that is shared through AUTO_SERVER cannot be opened read-only.
            if (!address.writable() && !options.toUpperCase(Locale.ROOT).contains("AUTO_SERVER")) {
                settings.put("ACCESS_MODE_DATA", "r");
            }
        }
        // H2 refuses a setting that is given twice.
        settings.keySet().removeIf(key -> options.toUpperCase(Locale.ROOT).contains(";" + key + "="));
        return address.connect("org.h2.Driver", "jdbc:h2:" + database + options, settings);
    }
}
