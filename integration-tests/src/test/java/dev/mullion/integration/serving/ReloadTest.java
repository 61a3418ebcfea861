package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String ANA = "  ana: {password_hash: HASH(ana-secret), sources: [pg]}\n";

    private TestDatabase database;
    private Served server;
    private Connection ops;
    private Connection ana;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE VIEW endless AS SELECT generate_series(1, 10000000000) AS n",
                "CREATE VIEW many AS SELECT generate_series(1, 150000) AS n",
                "CREATE TABLE one AS SELECT 1 AS n");
        server = new Served(folder, config(database.url(), "", ANA));
        ops = server.connect("ops");
        ana = server.connect("ana");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static String config(String url, String sources, String users) {
        return "sources:\n  pg: {url: '" + url + "'}\n" + sources
                + "users:\n  ops: {password_hash: HASH(ops-secret), admin: true}\n" + users;
    }

    private String reload(String config) throws Exception {
        server.write(config);
        return Sql.outcome(ops, "RELOAD");
    }

    @Test
    void takesUpNewUsersAndSources() throws Exception {
        assertThat(Sql.outcome(ana, "RELOAD")).contains("[PERMISSION_DENIED]", "only an admin may reload");
        assertThat(Sql.outcome(ops, "RELOAD")).isEqualTo("no source or user has changed");
        String more = "  more: {url: '" + database.url() + "'}\n";
        String bob = "  bob: {password_hash: HASH(bob-secret), sources: [more]}\n";
        assertThat(reload(config(database.url(), more, ANA.replace("[pg]", "[pg, more]") + bob)))
                .isEqualTo("added source more\nchanged user ana\nadded user bob");
        assertThat(Sql.rows(ana, "SELECT n FROM more.one")).containsExactly("1");
        assertThat(Sql.rows(server.connect("bob"), "SELECT n FROM one")).containsExactly("1");
        assertThat(reload(config(database.url(), "", ANA))).contains("removed source more", "removed user bob");
        assertThat(Sql.outcome(ops, "SELECT n FROM more.one")).startsWith("[UNKNOWN_TABLE]");
        assertThatThrownBy(() -> server.connect("bob")).hasMessageContaining("[LOGIN_FAILED]");
    }

    @Test
    void aBadConfigChangesNothing() throws Exception {
        String withoutAna = config(database.url(), "", "");
        for (String bad : List.of(
                withoutAna + "sorces: {}",
                withoutAna + "  bob: [",
                config(database.url(), "  odd: {url: 'gopher://nowhere'}\n", ""),
                withoutAna + "server: {host: localhost}")) {
            assertThat(reload(bad)).startsWith("[CONFIG]").contains("the old config is kept");
            assertThat(Sql.rows(ana, "SELECT n FROM pg.one")).containsExactly("1");
        }
    }

    @Test
    void aNewPasswordEndsTheOldLogins() throws Exception {
        ResultSet rows = ana.createStatement().executeQuery("SELECT n FROM pg.endless");
        assertThat(rows.next()).isTrue();
        assertThat(reload(config(database.url(), "", ANA.replace("ana-secret", "fresh"))))
                .isEqualTo("changed user ana");
        assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("login changed");
        assertThatThrownBy(() -> server.connect("ana")).hasMessageContaining("[LOGIN_FAILED]");
        assertThat(Sql.rows(server.connect("ana", "fresh"), "SELECT n FROM pg.one"))
                .containsExactly("1");
    }

    @Test
    void aLostGrantHoldsForOpenConnectionsAndForWhatTheyHavePlanned() throws Exception {
        PreparedStatement prepared = ana.prepareStatement("SELECT n FROM pg.one");
        assertThat(Sql.rows(prepared.executeQuery())).containsExactly("1");
        Sql.rows(ana, "Kept := π n (pg.one)");
        ResultSet rows = ana.createStatement().executeQuery("SELECT n FROM pg.endless");
        assertThat(rows.next()).isTrue();
        reload(config(database.url(), "", ANA.replace("[pg]", "[pg.many]")));
        assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("lost a grant");
        assertThatThrownBy(prepared::executeQuery).hasMessageContaining("[UNKNOWN_TABLE]");
        assertThat(Sql.outcome(ana, "SELECT n FROM Kept")).startsWith("[UNKNOWN_TABLE]");
    }

    @Test
    void aReplacedSourceServesItsRunningQueryAndIsThenClosed() throws Exception {
        TestDatabase other = TestDatabases.create("postgresql");
        other.execute("CREATE TABLE one AS SELECT 2 AS n");
        assertThat(Sql.rows(ana, "SELECT n FROM pg.one")).containsExactly("1");
        ResultSet rows = ana.createStatement().executeQuery("SELECT n FROM pg.many");
        assertThat(rows.next()).isTrue();
        assertThat(reload(config(other.url(), "", ANA))).isEqualTo("changed source pg");
        assertThat(Sql.rows(ana, "SELECT n FROM pg.one")).containsExactly("2");
        assertThat(Sql.countOn(rows)).isEqualTo(150_000);
        Sql.await("the old source is closed", () -> Sql.sessions(database, "true") == 0);
    }
}
