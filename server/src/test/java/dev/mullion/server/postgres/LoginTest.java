package dev.mullion.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.primitives.Bytes;
import dev.mullion.engine.session.Engine;
import dev.mullion.plan.Each;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.endpoint.TestServer;
import dev.mullion.server.postgres.wire.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logins, TLS and the client layer's limits, through PostgreSQL's JDBC driver. */
class LoginTest {
    private static final String PASSWORD = "s3:crét";
    private static final PasswordHash HASH = PasswordHash.of(PASSWORD, PasswordHash.FEWEST_ITERATIONS);

    @TempDir
    Path folder;

    private Engine engine;
    private Endpoint endpoint;

    private Config config(String more, String anasHash) throws Exception {
        // As the first release made its hashes.
        byte[] digest = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), new byte[16], 1000, 256))
                .getEncoded();
        String released = "pbkdf2-sha256:1000:" + "A".repeat(22) + ":"
                + Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
        return Config.load(
                Files.writeString(
                        folder.resolve("m.yaml"),
                        "users: {ana: {password_hash: '%s'}, old: {password_hash: '%s', defaults: {compatibility: trino}}}\n%s"
                                .formatted(anasHash, released, more)),
                Map.of());
    }

    private void serve(String more) throws Exception {
        Config config = config(more, HASH.text());
        engine = config.openEngine();
        endpoint = Endpoint.start(engine, config.server().withPort(0));
    }

    @AfterEach
    void stop() {
        endpoint.close();
        engine.close();
    }

    private Connection connect(String user, String password, String options) throws SQLException {
        return DriverManager.getConnection("jdbc:" + endpoint.postgresUrl() + options, user, password);
    }

    private static String whoAmI(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return TestServer.lines(statement.executeQuery("SELECT current_user, current_setting('compatibility')"))
                    .get(0);
        }
    }

    private int methodFor(String user) throws IOException {
        try (RawClient client = new RawClient(endpoint.port())) {
            return Integer.parseInt(client.send(Message.STARTUP, RawClient.VERSION, "user", user, "")
                    .send('X')
                    .replies()
                    .substring(2));
        }
    }

    @Test
    void aNewHashIsCheckedByScramAndAReleasedOneByPassword() throws Exception {
        serve("");
        assertThat(List.of(methodFor("ana"), methodFor("old"))).containsExactly(10, 3);
        assertThat(whoAmI(connect("ana", PASSWORD, ""))).isEqualTo("ana postgresql");
        assertThat(whoAmI(connect("old", PASSWORD, ""))).isEqualTo("old trino");
        for (String user : List.of("ana", "old", "nobody", "no one")) {
            assertThat(methodFor(user)).isEqualTo(methodFor(user));
            for (String wrong : List.of("no", HASH.text(), HASH.digest())) {
                assertThatThrownBy(() -> connect(user, wrong, ""))
                        .hasMessage("FATAL: [LOGIN_FAILED] the user name or the password is wrong");
            }
        }
    }

    @Test
    void bothProtocolsShareOneThrottle() throws Exception {
        serve("");
        for (int guess = 0; guess < 2; guess++) {
            assertThatThrownBy(() -> connect("ana", "no", "")).hasMessageContaining("is wrong");
            assertThatThrownBy(() -> DriverManager.getConnection(endpoint.jdbcUrl(), "ana", "no"))
                    .hasMessageContaining("is wrong");
        }
        List<String> said = Each.index(
                6, _guess -> catchThrowable(() -> connect("ana", "no", "")).getMessage());
        assertThat(said.subList(1, 4)).anyMatch(message -> message.contains("too many failed logins"));
    }

    @Test
    void withACertificateOnlyTlsIsTaken() throws Exception {
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        for (String words : List.of(
                "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1", "-exportcert -rfc -file root.pem")) {
            List<String> command = Each.concat(
                    List.of(keytool.toString()),
                    List.of((words + " -alias a -keystore keys.p12 -storepass secret").split(" ", -1)));
            assertThat(new ProcessBuilder(command)
                            .directory(folder.toFile())
                            .start()
                            .waitFor())
                    .isZero();
        }
        serve("server: {tls: {keystore: keys.p12, password: secret}}");
        String verified = "?sslmode=verify-full&sslrootcert=" + folder.resolve("root.pem");
        assertThat(whoAmI(connect("old", PASSWORD, verified))).startsWith("old");
        try (Connection connection = connect("ana", PASSWORD, verified);
                Statement statement = connection.createStatement()) {
            assertThat(TestServer.lines(
                            statement.executeQuery("SELECT repeat('x', 1000) FROM generate_series(1, 20000)")))
                    .hasSize(20_000);
            statement.setQueryTimeout(1);
            assertThatThrownBy(
                            () -> statement.execute(
                                    "SELECT max(hash) FROM (SELECT md5(n::text) AS hash FROM generate_series(1, 900000000) n) x"))
                    .hasMessageContaining("[CANCELLED]");
        }
        assertThatThrownBy(() -> connect("ana", PASSWORD, "?sslmode=disable")).hasMessageContaining("takes only TLS");
        try (RawClient client = new RawClient(endpoint.port())) {
            assertThat(client.write(Bytes.concat(
                                    RawClient.message(Message.STARTUP, 80_877_103), RawClient.message('Q', "SELECT 1")))
                            .replies())
                    .isEqualTo("E:08P01!");
        }
    }

    @Test
    void theLimitsAReloadAndADrainHold() throws Exception {
        serve("limits: {connections: 2, open_statements: 3}");
        Connection ana = connect("ana", PASSWORD, "");
        Connection old = connect("old", PASSWORD, "");
        assertThatThrownBy(() -> connect("ana", PASSWORD, "")).hasMessageContaining("limits.connections");
        String cursors =
                String.join(";", Each.index(3, number -> "DECLARE c" + number + " CURSOR WITH HOLD FOR SELECT 1"));
        assertThatThrownBy(() -> old.createStatement().execute(cursors)).hasMessageContaining("limits.open_statements");

        endpoint.reconfigure(config(
                        "",
                        PasswordHash.of("other", PasswordHash.FEWEST_ITERATIONS).text())
                .server());
        assertThatThrownBy(() -> whoAmI(ana)).isInstanceOf(SQLException.class);
        assertThat(whoAmI(old)).startsWith("old");

        endpoint.clients().refuseNewWork();
        assertThatThrownBy(() -> whoAmI(old)).hasMessageContaining("the server is stopping");
    }
}
