package dev.mullion.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.mullion.connectors.Sources;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.TrinoServer;
import dev.mullion.server.endpoint.Endpoint;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.avatica.AvaticaClientRuntimeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each query of docs/reference/differences.md in each database. With -Ddocs.update=true it writes the answers there instead. */
class DifferencesTest {
    private static final Path PAGE = Path.of("../docs/reference/differences.md");

    private static final List<String> DATABASES = List.of("mullion", "postgresql", "mysql", "trino");

    private static final Splitter CELLS = Splitter.onPattern("(?<!\\\\)\\|").trimResults();

    static List<String> databases() {
        return TrinoServer.isWanted() ? DATABASES : DATABASES.subList(0, 3);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void eachCellIsWhatItsDatabaseGives(String name) throws IOException, SQLException {
        TestDatabase database = TestDatabases.create(name.equals("mullion") ? "postgresql" : name);
        database.createTable(
                "t",
                "id INTEGER, n INTEGER, x DECIMAL(4, 2), s VARCHAR(5)",
                "(1, 1, 1.00, 'a'), (2, 2, 2.25, 'B'), (3, 2, NULL, 'é')");
        if (!name.equals("mullion")) {
            check(database.url(), name);
            return;
        }
        try (Engine engine =
                        new Engine(List.of(Sources.open(database.config("db"))), Limits.defaults(), Settings.DEFAULTS);
                Endpoint endpoint = Endpoint.start(engine, "127.0.0.1", 0)) {
            check(endpoint.jdbcUrl(), name);
        }
    }

    private static void check(String url, String name) throws IOException, SQLException {
        List<String> actual = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url)) {
            int place = -1;
            for (String line : Files.readAllLines(PAGE)) {
                if (line.startsWith("## Under ") && name.equals("mullion")) {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute(
                                line.replace("## Under", "SET compatibility =").replace('`', '\''));
                    }
                }
                if (line.startsWith("| topic ")) {
                    place = CELLS.splitToList(line.toLowerCase(Locale.ROOT)).indexOf(name);
                }
                actual.add(place >= 0 && line.contains("| `SELECT ") ? answered(line, connection, place) : line);
            }
        }
        if (Boolean.getBoolean("docs.update")) {
            Files.write(PAGE, actual);
        }
        assertThat(Files.readAllLines(PAGE))
                .anyMatch(line -> line.contains("| `SELECT "))
                .isEqualTo(actual);
    }

    private static String answered(String line, Connection connection, int place) {
        List<String> cells = new ArrayList<>(CELLS.splitToList(line));
        cells.set(place, answer(connection, cells.get(2).replace("`", "").replace("\\|", "|")));
        return String.join(" | ", cells).strip();
    }

    private static String answer(Connection connection, String query) {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            assertThat(rows.next()).as(query).isTrue();
            Object value = rows.getObject(1);
            if (value instanceof String text) {
                return "`'" + text + "'`";
            }
            return value == null
                    ? "NULL"
                    : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
        } catch (SQLException | AvaticaClientRuntimeException refused) {
            return "error";
        }
    }
}
