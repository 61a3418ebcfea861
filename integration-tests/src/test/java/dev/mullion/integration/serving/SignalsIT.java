package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class SignalsIT {
    @Test
    void hangUpReloadsAndTerminateDrains(@TempDir Path folder) throws Exception {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute("CREATE VIEW many AS SELECT generate_series(1, 300000) AS n");
        String config = "sources: {pg: {url: '" + database.url()
                + "'}}\nusers:\n  ana: {password_hash: HASH(ana-secret), sources: [pg]}\n";
        String launcher = System.getProperty(
                "mullion.test.launcher",
                Path.of("../bin/mullion").toAbsolutePath().toString());
        try (Served server = new Served(folder, config, Optional.of(launcher))) {
            server.write(config + "  bob: [");
            signal(server, "HUP", "the old config is kept");
            server.write(config + "  bob: {password_hash: HASH(bob-secret), sources: [pg]}");
            signal(server, "HUP", "Reloaded: added user bob");

            Connection bob = server.connect("bob");
            ResultSet rows = bob.createStatement().executeQuery("SELECT n FROM pg.many");
            assertThat(rows.next()).isTrue();
            signal(server, "TERM", "Stopping");
            assertThat(Sql.outcome(bob, "SELECT 1")).isEqualTo("[BUSY] the server is stopping, and takes no new work");
            assertThatThrownBy(() -> server.connect("ana")).hasMessageContaining("the server is stopping");
            HttpRequest health = HttpRequest.newBuilder(URI.create(server.httpUrl() + "/health"))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(health, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(503);
            assertThat(Sql.countOn(rows)).isEqualTo(300_000);
            assertThat(server.process().waitFor()).isZero();
        }
    }

    private static void signal(Served server, String signal, String said) throws Exception {
        assertThat(new ProcessBuilder(
                                "sh",
                                "-c",
                                "kill -" + signal + " " + server.process().pid())
                        .start()
                        .waitFor())
                .isZero();
        Sql.await("the server says " + said, () -> server.log().contains(said));
    }
}
