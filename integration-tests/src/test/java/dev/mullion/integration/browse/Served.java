package dev.mullion.integration.browse;

import dev.mullion.engine.session.Engine;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** An endpoint over one database, which is the source {@code db}. */
record Served(Engine engine, Endpoint endpoint) implements AutoCloseable {
    static Served over(TestDatabase database) {
        Config config = Config.empty().withSource(database.config("db"));
        Engine engine = config.openEngine();
        return new Served(engine, Endpoint.start(engine, config.host(), 0));
    }

    /** Connects; more properties may follow the serialization. */
    Connection connect(String serialization) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("catalog", "db");
        return DriverManager.getConnection(endpoint.jdbcUrl().replace("protobuf", serialization), properties);
    }

    /** The given columns of each row, or with none given, all. */
    static List<List<String>> read(ResultSet rows, String... labels) throws SQLException {
        List<List<String>> all = new ArrayList<>();
        try (rows) {
            int width = labels.length == 0 ? rows.getMetaData().getColumnCount() : labels.length;
            while (rows.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 0; column < width; column++) {
                    row.add(labels.length == 0 ? rows.getString(column + 1) : rows.getString(labels[column]));
                }
                all.add(row);
            }
        }
        return all;
    }

    @Override
    public void close() {
        endpoint.close();
        engine.close();
    }
}
