package dev.mullion.server.http;

import dev.mullion.engine.access.User;
import dev.mullion.server.access.Logins;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/**
 * The sender of one HTTP request, and what it has shown of who it is.
 *
 * <p>The driver sends JDBC's user and password only when it connects, and after that just the connection's id, which
 * turns up in logs. So a login is answered with a cookie, and the id works only beside that or the owner's HTTP Basic.
 */
public final class Visitor {
    private static final String COOKIE = "mullion_owner";
    private static final String BASIC = "Basic ";

    /** The request has no login, and the driver sends HTTP Basic only once it has been asked for it. */
    public static final class Unnamed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unnamed() {
            super("no login", null, false, false);
        }
    }

    private record Login(String name, String password) {
        @Override
        public String toString() {
            return name;
        }
    }

    private final Logins logins;
    private final String address;
    private final boolean secure;
    private final Optional<Login> basic;
    private final Optional<String> cookie;
    private volatile Optional<String> granted = Optional.empty();

    public Visitor(Request request, Logins logins) {
        this.logins = logins;
        this.address = Request.getRemoteAddr(request);
        this.secure = request.isSecure();
        this.basic = Optional.ofNullable(request.getHeaders().get(HttpHeader.AUTHORIZATION))
                .flatMap(Visitor::basic);
        this.cookie = Request.getCookies(request).stream()
                .filter(each -> each.getName().equals(COOKIE))
                .map(HttpCookie::getValue)
                .findFirst();
    }

    /** The user that HTTP Basic proves. */
    public User user() {
        return logins.required() ? check(basic).user() : User.OPERATOR;
    }

    /** The user that a new connection belongs to: as HTTP Basic proves, or else its properties do. */
    public User logIn(Map<String, String> properties) {
        if (!logins.required()) {
            return User.OPERATOR;
        }
        Logins.Proof proof = check(basic.or(() -> Optional.ofNullable(properties.get("user"))
                .filter(name -> !name.isEmpty())
                .map(name -> new Login(name, Objects.requireNonNullElse(properties.get("password"), "")))));
        granted = Optional.of(proof.token());
        return proof.user();
    }

    public boolean needsLogin() {
        return logins.required();
    }

    /** Checks a login that came in a request's body. */
    public Logins.Proof prove(String name, String password) {
        return logins.check(name, password, address);
    }

    /** Whether a login still holds, as it does until its password changes or its user is removed. */
    public boolean holds(Logins.Proof proof) {
        return logins.token(proof.user().name()).equals(Optional.of(proof.token()));
    }

    /** Whether this is the user of that name. */
    public boolean is(String name) {
        if (!logins.required()) {
            return name.equals(User.OPERATOR.name());
        }
        boolean hasToken = cookie.flatMap(shown -> logins.token(name).filter(token -> same(token, shown)))
                .isPresent();
        if (hasToken && basic.map(login -> login.name().equals(name)).orElse(true)) {
            return true;
        }
        return (basic.isPresent() || cookie.isEmpty()) && user().name().equals(name);
    }

    /** Whether another request has shown the same. */
    public boolean isSameAs(Visitor other) {
        return basic.equals(other.basic) && same(cookie.orElse(""), other.cookie.orElse(""));
    }

    /** The reply, with the cookie if this request logged in. */
    public Reply sign(Reply reply) {
        return granted.filter(token -> reply.status() == HttpStatus.OK_200)
                .map(token -> reply.with(
                        HttpHeader.SET_COOKIE.asString(),
                        COOKIE + "=" + token + "; Path=/; HttpOnly; SameSite=Strict" + (secure ? "; Secure" : "")))
                .orElse(reply);
    }

    private Logins.Proof check(Optional<Login> shown) {
        Login login = shown.orElseThrow(Unnamed::new);
        return logins.check(login.name(), login.password(), address);
    }

    private static boolean same(String first, String second) {
        return MessageDigest.isEqual(first.getBytes(StandardCharsets.UTF_8), second.getBytes(StandardCharsets.UTF_8));
    }

    private static Optional<Login> basic(String header) {
        if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.empty();
        }
        try {
            byte[] bytes =
                    Base64.getDecoder().decode(header.substring(BASIC.length()).strip());
            String[] parts = new String(bytes, StandardCharsets.UTF_8).split(":", 2);
            return parts.length == 2 ? Optional.of(new Login(parts[0], parts[1])) : Optional.empty();
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
