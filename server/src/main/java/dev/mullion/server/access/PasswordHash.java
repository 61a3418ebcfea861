package dev.mullion.server.access;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A salted hash of a password. Its text has no character that YAML, a shell or {@code ${NAME}} would take for its own.
 *
 * @param digest SCRAM's stored key or, if there is no server key, plain PBKDF2 of the password. That is all that a client of
 *     SCRAM has to know, so such a hash checks only clear passwords
 */
public record PasswordHash(int iterations, String salt, String digest, Optional<String> serverKey) {
    /** The client does this work too, and PostgreSQL's JDBC driver refuses to do more. */
    public static final int USUAL_ITERATIONS = 100_000;

    public static final int FEWEST_ITERATIONS = 1_000;
    public static final int MOST_ITERATIONS = 10_000_000;
    public static final int LONGEST_PASSWORD = 1_024;

    static final ScramMechanism SCRAM = ScramMechanism.SCRAM_SHA_256;
    static final SecureRandom RANDOM = new SecureRandom();

    private static final Pattern TEXT =
            Pattern.compile("(?:pbkdf2-sha256|scram-sha256):(\\d{1,8}):([\\w-]{22}):([\\w-]{43})(?::([\\w-]{43}))?");
    private static final int SALT_BYTES = 16;
    private static final int DIGEST_BITS = 256;

    public static PasswordHash of(String password, int iterations) {
        return of(password, encode(ScramFunctions.salt(SALT_BYTES, RANDOM)), iterations);
    }

    private static PasswordHash of(String password, String salt, int iterations) {
        byte[] salted = ScramFunctions.saltedPassword(
                SCRAM, StringPreparation.POSTGRESQL_PREPARATION, password.toCharArray(), decode(salt), iterations);
        return new PasswordHash(
                iterations,
                salt,
                encode(ScramFunctions.storedKey(SCRAM, ScramFunctions.clientKey(SCRAM, salted))),
                Optional.of(encode(ScramFunctions.serverKey(SCRAM, salted))));
    }

    /** One that looks like this and costs as much to check, always the same for one name, and that no password matches. */
    PasswordHash decoy(String name) {
        byte[] noise = ScramFunctions.hmac(SCRAM, decode(digest), name.getBytes(StandardCharsets.UTF_8));
        return new PasswordHash(
                iterations,
                encode(Arrays.copyOf(noise, SALT_BYTES)),
                encode(noise),
                serverKey.map(_key -> encode(noise)));
    }

    /** Empty unless the text is one that {@link #text} gives. */
    public static Optional<PasswordHash> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches() || text.startsWith("scram") == (parts.group(4) == null)) {
            return Optional.empty();
        }
        return Optional.of(new PasswordHash(
                        Integer.parseInt(parts.group(1)),
                        parts.group(2),
                        parts.group(3),
                        Optional.ofNullable(parts.group(4))))
                .filter(hash -> hash.iterations >= FEWEST_ITERATIONS && hash.iterations <= MOST_ITERATIONS);
    }

    public String text() {
        String common = iterations + ":" + salt + ":" + digest;
        return serverKey.map(key -> "scram-sha256:" + common + ":" + key).orElse("pbkdf2-sha256:" + common);
    }

    boolean matches(String password) {
        return !password.isEmpty()
                && MessageDigest.isEqual(
                        serverKey.isPresent() ? decode(of(password, salt, iterations).digest) : derive(password),
                        decode(digest));
    }

    /** Not the hash, which is worth guessing at. */
    @Override
    public String toString() {
        return "a password hash";
    }

    static byte[] decode(String text) {
        return Base64.getUrlDecoder().decode(text);
    }

    private byte[] derive(String password) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), decode(salt), iterations, DIGEST_BITS))
                    .getEncoded();
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("this Java has no PBKDF2", missing);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
