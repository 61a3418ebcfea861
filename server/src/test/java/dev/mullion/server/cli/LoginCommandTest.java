package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.session.Engine;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From hash-password, through the config, to run --url over TLS. */
class LoginCommandTest {
    private static final String STORE_PASSWORD = "storepass";
    private static final Map<String, String> ANA = Map.of("MULLION_USER", "ana", "MULLION_PASSWORD", "pass wörd");

    @TempDir
    static Path folder;

    private static String users;

    @BeforeAll
    static void makeKeys() throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        for (String name : List.of("first", "second")) {
            Path file = folder.resolve(name + ".p12");
            Process process = new ProcessBuilder(
                            keytool,
                            "-genkeypair",
                            "-keyalg",
                            name.equals("first") ? "EC" : "RSA",
                            "-dname",
                            "CN=" + name,
                            "-ext",
                            "san=ip:127.0.0.1",
                            "-keystore",
                            file.toString(),
                            "-storepass",
                            STORE_PASSWORD)
                    .start();
            assertThat(process.waitFor()).isZero();
            KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
            pem(name + ".crt", "CERTIFICATE", store.getCertificate("mykey").getEncoded());
            pem(
                    name + ".key",
                    "PRIVATE KEY",
                    store.getKey("mykey", STORE_PASSWORD.toCharArray()).getEncoded());
        }
        String hash = run("pass wörd\n", Map.of(), "hash-password", "--iterations", "1000");
        assertThat(hash).startsWith("0 scram-sha256:1000:");
        users = "\nusers: {ana: {password_hash: " + hash.substring(2) + "}}";
    }

    private static void pem(String file, String kind, byte[] bytes) throws Exception {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(bytes) + "\n-----END " + kind
                        + "-----\n");
    }

    /** The exit status, then all that was printed. */
    private static String run(String input, Map<String, String> environment, String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        int status = Main.run(
                Terminal.of(
                        new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                        printed,
                        printed,
                        environment),
                arguments);
        return status + " " + printed.toString(StandardCharsets.UTF_8).strip();
    }

    private static Config config(String tls) throws Exception {
        return Config.load(
                Files.writeString(folder.resolve("m.yaml"), "server: {port: 0, tls: {" + tls + "}}" + users), Map.of());
    }

    private static String ask(Endpoint endpoint, String trusted, Map<String, String> environment) {
        return run(
                "",
                environment,
                "run",
                "--url",
                endpoint.jdbcUrl(),
                "--trust",
                folder.resolve(trusted).toString(),
                "--format",
                "csv",
                "-e",
                "SELECT DISTINCT user_name FROM system.queries");
    }

    @Test
    void logsInOverTlsAndFollowsANewCertificate() throws Exception {
        Config config = config("certificate: first.crt, key: first.key");
        try (Engine engine = config.openEngine();
                Endpoint endpoint = Endpoint.start(engine, config.server())) {
            assertThat(endpoint.httpUrl()).startsWith("https://");
            assertThat(ask(endpoint, "first.crt", ANA)).isEqualTo("0 user_name\nana");
            assertThat(ask(endpoint, "first.crt", Map.of()))
                    .isEqualTo("1 [LOGIN_FAILED] the server needs a login; give --user");
            assertThat(ask(endpoint, "first.crt", Map.of("MULLION_USER", "ana")))
                    .startsWith("2 ")
                    .contains("set MULLION_PASSWORD");
            assertThat(ask(endpoint, "first.crt", Map.of("MULLION_USER", "ana", "MULLION_PASSWORD", "x")))
                    .isEqualTo("1 [LOGIN_FAILED] the user name or the password is wrong");
            assertThat(ask(endpoint, "second.crt", ANA)).startsWith("1 ").contains("--trust");

            endpoint.reconfigure(
                    config("keystore: second.p12, password: " + STORE_PASSWORD).server());
            assertThat(ask(endpoint, "second.crt", ANA)).isEqualTo("0 user_name\nana");
        }
    }

    @Test
    void aKeyThatCannotServeIsRefusedWithTheConfig() throws Exception {
        assertThat(config("certificate: second.crt, key: second.key").server().tls())
                .isPresent();
        assertThatThrownBy(() -> config("certificate: first.crt, key: second.key"))
                .hasMessageContaining("is not the key of");
        assertThatThrownBy(() -> config("certificate: first.key, key: first.key"))
                .hasMessageContaining("holds no certificate");
        assertThatThrownBy(() -> config("certificate: first.crt, key: first.crt"))
                .hasMessageContaining("PKCS8");
        assertThatThrownBy(() -> config("keystore: first.p12, password: other"))
                .hasMessageContaining("the password is wrong");
    }

    @Test
    void withUsersAServerListensBeyondLoopbackWithoutTlsOnlyIfItIsToldTo() throws Exception {
        Path file = Files.writeString(folder.resolve("wide.yaml"), "server: {host: 0.0.0.0}" + users);
        assertThatThrownBy(() -> Config.load(file, Map.of())).hasMessageContaining("in the clear");

        Files.writeString(file, "server: {host: 0.0.0.0, allow_passwords_without_tls: true}" + users);
        assertThat(Config.load(file, Map.of()).host()).isEqualTo("0.0.0.0");
    }

    @Test
    void checkNamesAGrantThatOpensNothing() throws Exception {
        try (Connection lite = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("lite.db"));
                Statement statement = lite.createStatement()) {
            statement.execute("CREATE TABLE ticks (n INTEGER)");
        }
        Path file = Files.writeString(
                folder.resolve("grants.yaml"),
                "sources: {lite: {path: lite.db}}" + users.replace("}}", ", sources: [lite.ticks, lite.tick]}}"));
        assertThat(run("", Map.of(), "check", "--config", file.toString()))
                .endsWith("1 table\n  note: the grant lite.tick of ana opens no table");
    }

    @Test
    void anEmptyPasswordIsRefused() {
        assertThat(run("\n", Map.of(), "hash-password")).startsWith("2 [CONFIG] a password is one line");
    }
}
