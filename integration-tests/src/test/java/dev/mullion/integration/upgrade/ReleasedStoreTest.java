package dev.mullion.integration.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.User;
import dev.mullion.integration.rollup.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a store that 54ee4e0 wrote, beside its source. The fixture's folder has the scripts that made both. */
class ReleasedStoreTest {
    private static final String HOURLY =
            "2020-03-01 10h 3 7 20 6.6666666667 7.14, 2020-03-01 23h 1 3 2.5 2.5 2.5, 2020-03-02 09h 1 5 NULL NULL NULL, 2020-03-03 08h 1 6 7.25 7.25 7.25";

    @TempDir
    Path folder;

    private Lab lab;

    @BeforeEach
    void open() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("54ee4e0/fixture.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Files.copy(zip, folder.resolve(Path.of(entry.getName()).getFileName()));
            }
        }
        lab = new Lab(
                folder,
                SourceConfig.read("db", url(), folder, OptionMap.of(Map.of("writable", "true", "change_time", "t"))));
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void itsViewsAnswerAndKeepTheirReaders() {
        assertThat(lab.run("SELECT * FROM views.regions ORDER BY 1")).isEqualTo("north 53.52, süd 47.46");
        assertThat(lab.run("SELECT * FROM views.pairs ORDER BY 1")).isEqualTo("1 1, 2 3, 5 7, 6 11");
        assertThat(lab.run(reader("ana"), "SELECT (SELECT COUNT(*) FROM views.pairs), COUNT(*) FROM views.regions"))
                .isEqualTo("4 2");
        assertThatThrownBy(() -> lab.run(reader("bo"), "SELECT * FROM views.pairs"))
                .hasMessageContaining("UNKNOWN_TABLE");
    }

    @Test
    void itsRollupsAreWhole() {
        assertThat(rows("hourly")).isEqualTo(HOURLY);
        assertThat(rows("daily"))
                .isEqualTo("2020-03-01 00h 22.5 2.25, 2020-03-02 00h NULL NULL, 2020-03-03 00h 7.25 1.2083333333");
        assertThat(rows("regional"))
                .isEqualTo("2020-03-01 north 3, 2020-03-01 süd 7, 2020-03-02 north 5, 2020-03-03 north 6");
        assertThat(rows("watched")).isEqualTo("2020-03-01 00h 3, 2020-03-02 00h 4, NULL 8");
        assertThat(rows("watched_live")).isEqualTo("2020-03-01 00h 18, 2020-03-02 00h 4, NULL 8");
        assertThat(lab.run("SELECT name, detect FROM system.rollups WHERE name IN ('hourly', 'watched') ORDER BY 1"))
                .isEqualTo("hourly auto, watched triggers");
    }

    @Test
    void theyGoOnRefreshingAndKeepWhatIsFrozenOrGone() throws SQLException {
        write(
                "DELETE FROM visits",
                "DELETE FROM sales WHERE id = 1",
                "UPDATE sales SET qty = 7 WHERE id = 5",
                "UPDATE readings SET n = 5 WHERE id = 3");
        lab.run("REFRESH ROLLUPS");
        assertThat(rows("hourly")).isEqualTo(HOURLY.replace("09h 1 5", "09h 1 7"));
        assertThat(rows("watched")).isEqualTo("2020-03-01 00h 18, 2020-03-02 00h 5, NULL 8");
        assertThat(rows("frozen")).isEqualTo("2020-03-01 00h 3 1.5, 2020-03-02 00h 4 4");
        assertThat(rows("cold")).isEqualTo("2020-03-01 00h 2, 2020-03-02 00h 4");
    }

    @Test
    void itsContinuousQueryGoesOnFromItsMark() throws Exception {
        String written = "2020-03-01 11h 2 15.25 7.625, 2020-03-01 12h 1 3 3";
        assertThat(lab.run("SELECT * FROM local.fares ORDER BY 1")).isEqualTo(written);
        write("INSERT INTO rides VALUES (5, '2020-03-01 11:20:00', 1.00), (6, '2020-03-01 13:10:00', 9.00)");
        lab.engine.scheduler().start();
        Instant giveUp = Instant.now().plusSeconds(60);
        while (!lab.run("SELECT late_rows, \"rows\" FROM system.continuous_queries")
                .equals("1 3")) {
            assertThat(Instant.now()).as(lab.run("SHOW CONTINUOUS QUERIES")).isBefore(giveUp);
            Thread.sleep(20);
        }
        assertThat(lab.run("SELECT * FROM local.fares ORDER BY 1"))
                .isEqualTo("2020-03-01 11h 2 15.25 7.625, 2020-03-01 12h 2 4 2, 2020-03-01 13h 1 1.5 1.5");
    }

    private static User reader(String name) {
        return new User(name, false, List.of());
    }

    private String rows(String rollup) {
        return lab.run("SELECT * FROM rollups." + rollup + " ORDER BY 1, 2");
    }

    private String url() {
        return "jdbc:sqlite:" + folder.resolve("source.db");
    }

    private void write(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url())) {
            for (String sql : statements) {
                connection.createStatement().execute(sql);
            }
        }
    }
}
