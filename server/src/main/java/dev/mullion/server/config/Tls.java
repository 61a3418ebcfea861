package dev.mullion.server.config;

import dev.mullion.connectors.config.OptionMap;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The server's certificate and key, read with the config so that a bad one is refused before it is used. */
public record Tls(SSLContext context) {
    private static final Pattern PEM_KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    static Optional<Tls> read(OptionMap server, Path folder) {
        OptionMap tls = server.section("tls");
        if (!server.keys().contains("tls")) {
            return Optional.empty();
        }
        Optional<String> certificate = tls.text("certificate");
        Optional<String> key = tls.text("key");
        Optional<String> keystore = tls.text("keystore");
        char[] password = tls.text("password").orElse("").toCharArray();
        tls.rejectUnknownKeys();
        if (certificate.isPresent() != key.isPresent() || certificate.isPresent() == keystore.isPresent()) {
            throw server.error("tls", "takes certificate and key (PEM files), or keystore and password");
        }
        try {
            KeyStore store = keystore.isPresent() ? keystore(tls, folder, password) : fromPem(tls, folder, password);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return Optional.of(new Tls(context));
        } catch (GeneralSecurityException | IOException unusable) {
            throw server.error("tls", "the key cannot be used: " + unusable.getMessage());
        }
    }

    /** The certificates of a PEM file, in order; none if it holds none. */
    public static List<Certificate> certificates(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(input));
        } catch (GeneralSecurityException malformed) {
            return List.of();
        }
    }

    private static KeyStore keystore(OptionMap tls, Path folder, char[] password) throws GeneralSecurityException {
        KeyStore store;
        try {
            store = KeyStore.getInstance(file(tls, "keystore", folder).toFile(), password);
        } catch (IOException | GeneralSecurityException unreadable) {
            throw tls.error("keystore", "is not a PKCS12 or JKS file, or the password is wrong");
        }
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias)) {
                return store;
            }
        }
        throw tls.error("keystore", "holds no private key");
    }

    private static KeyStore fromPem(OptionMap tls, Path folder, char[] password)
            throws GeneralSecurityException, IOException {
        List<Certificate> chain = certificates(file(tls, "certificate", folder));
        if (chain.isEmpty()) {
            throw tls.error("certificate", "holds no certificate in PEM");
        }
        Matcher pem = PEM_KEY.matcher(Files.readString(file(tls, "key", folder), StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw tls.error("key", "must be an unencrypted PKCS8 key; openssl pkcs8 -topk8 -nocrypt makes one");
        }
        PrivateKey key = keyOf(chain.get(0), pem.group(1))
                .orElseThrow(() -> tls.error("key", "is not the key of the first certificate"));
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("server", key, password, chain.toArray(Certificate[]::new));
        return store;
    }

    /** A key that belongs to another certificate would fail only at each client's handshake. */
    private static Optional<PrivateKey> keyOf(Certificate certificate, String base64) {
        String algorithm = certificate.getPublicKey().getAlgorithm();
        try {
            PrivateKey key = KeyFactory.getInstance(algorithm)
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64)));
            Signature signature = Signature.getInstance(SIGNATURES.getOrDefault(algorithm, algorithm));
            signature.initSign(key);
            signature.update((byte) 1);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            signature.update((byte) 1);
            return signature.verify(signed) ? Optional.of(key) : Optional.empty();
        } catch (GeneralSecurityException | IllegalArgumentException unfit) {
            return Optional.empty();
        }
    }

    private static Path file(OptionMap tls, String key, Path folder) {
        try {
            Path file = folder.resolve(tls.text(key).orElseThrow());
            if (Files.isRegularFile(file) && Files.isReadable(file)) {
                return file;
            }
        } catch (InvalidPathException malformed) {
            throw tls.error(key, "must be the path of a file");
        }
        throw tls.error(key, "names no file that can be read");
    }
}
