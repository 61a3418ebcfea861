package dev.mullion.server.access;

import com.ongres.scram.common.ScramFunctions;
import dev.mullion.engine.error.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server's side of one login by SCRAM-SHA-256, as RFC 5802 has it, without channel binding. */
public final class ScramExchange {
    public static final String MECHANISM = PasswordHash.SCRAM.getName();

    private static final Pattern FIRST = Pattern.compile("([ny],,)(n=[^,]*,r=([!-+--~]+)(?:,.*)?)");
    private static final Pattern FINAL = Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");
    private static final int NONCE_LENGTH = 24;

    private final PasswordHash hash;
    private String header = "";
    private String nonce = "";
    private String transcript = "";

    ScramExchange(PasswordHash hash) {
        this.hash = hash;
    }

    /** The answer to the client's first message. */
    public String challenge(String clientFirst) {
        Matcher parts = matched(FIRST, clientFirst);
        header = base64(parts.group(1).getBytes(StandardCharsets.US_ASCII));
        nonce = parts.group(3) + ScramFunctions.nonce(NONCE_LENGTH, PasswordHash.RANDOM);
        String challenge = "r=" + nonce + ",s=" + base64(PasswordHash.decode(hash.salt())) + ",i=" + hash.iterations();
        transcript = parts.group(2) + "," + challenge;
        return challenge;
    }

    /** The last message, which shows a client that has proved itself that the server knows its hash. */
    public String signature() {
        return "v="
                + base64(ScramFunctions.serverSignature(
                        PasswordHash.SCRAM, PasswordHash.decode(hash.serverKey().orElseThrow()), transcript));
    }

    boolean isProvenBy(String clientFinal) {
        Matcher parts = matched(FINAL, clientFinal);
        transcript += "," + parts.group(1);
        return !nonce.isEmpty()
                && parts.group(2).equals(header)
                && parts.group(3).equals(nonce)
                && ScramFunctions.verifyClientProof(
                        PasswordHash.SCRAM,
                        Base64.getDecoder().decode(parts.group(4)),
                        PasswordHash.decode(hash.digest()),
                        transcript);
    }

    boolean isFor(PasswordHash current) {
        return hash.equals(current);
    }

    private static Matcher matched(Pattern form, String message) {
        Matcher parts = form.matcher(message);
        if (!parts.matches()) {
            throw ErrorCode.PROTOCOL.error("a SCRAM message is malformed, or asks for channel binding");
        }
        return parts;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
