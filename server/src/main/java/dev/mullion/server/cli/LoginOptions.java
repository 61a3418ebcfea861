package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.config.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say who logs in to a server, and which certificate it must show. */
final class LoginOptions {
    /** A trust store holds nothing secret, but Java reads no certificate from one that has no password. */
    private static final String STORE_PASSWORD = "certificates";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "With --url. Default: $MULLION_USER. The password is $MULLION_PASSWORD, or is asked for.")
    @Nullable
    String user;

    @Option(
            names = "--trust",
            paramLabel = "FILE",
            description = "With --url: the PEM certificate of the server or its issuer.")
    @Nullable
    Path trust;

    boolean given() {
        return user != null || trust != null;
    }

    /** As the driver takes them. */
    Properties properties(Terminal terminal) throws IOException {
        Properties properties = new Properties();
        String name = user == null ? terminal.environment().get("MULLION_USER") : user;
        if (name != null) {
            properties.setProperty("user", name);
            properties.setProperty("password", password(terminal));
        }
        if (trust != null) {
            properties.setProperty("truststore", trustStore(trust).toString());
            properties.setProperty("truststore_password", STORE_PASSWORD);
        }
        return properties;
    }

    private static String password(Terminal terminal) throws IOException {
        String set = terminal.environment().get("MULLION_PASSWORD");
        return set != null
                ? set
                : Passwords.ask(terminal, "Password: ")
                        .orElseThrow(() -> ErrorCode.CONFIG.error(
                                "there is no terminal to ask for the password; set MULLION_PASSWORD"));
    }

    private static Path trustStore(Path pem) throws IOException {
        List<Certificate> certificates =
                Files.isRegularFile(pem) && Files.isReadable(pem) ? Tls.certificates(pem) : List.of();
        if (certificates.isEmpty()) {
            throw ErrorCode.CONFIG.error("--trust takes a file of PEM certificates");
        }
        Path file = Files.createTempFile("mullion-trust", ".p12");
        file.toFile().deleteOnExit();
        try (OutputStream output = Files.newOutputStream(file)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate : certificates) {
                store.setCertificateEntry("trusted" + store.size(), certificate);
            }
            store.store(output, STORE_PASSWORD.toCharArray());
        } catch (GeneralSecurityException unusable) {
            throw ErrorCode.CONFIG.error("--trust: " + unusable.getMessage());
        }
        return file;
    }
}
