package dev.mullion.server.access;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted PBKDF2 hash. Its text has no character that YAML, a shell or {@code ${NAME}} would take for its own. */
public record PasswordHash(int iterations, String salt, String digest) {
    public static final int USUAL_ITERATIONS = 600_000;
    public static final int FEWEST_ITERATIONS = 1_000;
    public static final int MOST_ITERATIONS = 10_000_000;
    public static final int LONGEST_PASSWORD = 1_024;

    private static final Pattern TEXT = Pattern.compile("pbkdf2-sha256:(\\d{1,8}):([\\w-]{22}):([\\w-]{43})");
    private static final int SALT_BYTES = 16;
    private static final int DIGEST_BITS = 256;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static PasswordHash of(String password, int iterations) {
        String salt = randomText();
        return new PasswordHash(iterations, salt, derive(password, salt, iterations));
    }

    /** One that costs as much to check as a real one, and that no password matches. */
    static PasswordHash decoy(int iterations) {
        return new PasswordHash(iterations, randomText(), "");
    }

    /** Empty unless the text is one that {@link #text} gives. */
    public static Optional<PasswordHash> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new PasswordHash(Integer.parseInt(parts.group(1)), parts.group(2), parts.group(3)))
                .filter(hash -> hash.iterations >= FEWEST_ITERATIONS && hash.iterations <= MOST_ITERATIONS);
    }

    public String text() {
        return "pbkdf2-sha256:" + iterations + ":" + salt + ":" + digest;
    }

    boolean matches(String password) {
        return MessageDigest.isEqual(
                derive(password, salt, iterations).getBytes(StandardCharsets.US_ASCII),
                digest.getBytes(StandardCharsets.US_ASCII));
    }

    /** Not the hash, which is worth guessing at. */
    @Override
    public String toString() {
        return "a password hash";
    }

    private static String randomText() {
        byte[] bytes = new byte[SALT_BYTES];
        RANDOM.nextBytes(bytes);
        return encode(bytes);
    }

    private static String derive(String password, String salt, int iterations) {
        PBEKeySpec input =
                new PBEKeySpec(password.toCharArray(), Base64.getUrlDecoder().decode(salt), iterations, DIGEST_BITS);
        try {
            return encode(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(input)
                    .getEncoded());
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("this Java has no PBKDF2", missing);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
