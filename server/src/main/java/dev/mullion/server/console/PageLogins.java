package dev.mullion.server.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.engine.access.User;
import dev.mullion.engine.session.Engine;
import dev.mullion.plan.Each;
import dev.mullion.server.access.Logins;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Visitor;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** Who is logged in to the console's pages. A browser holds only a random cookie, which logging out ends. Thread-safe. */
final class PageLogins {
    private static final String COOKIE = "mullion_console";
    private static final Duration IDLE = Duration.ofHours(8);

    /** The pages send it. They have a form, so a browser is to show no dialog, and its saved Basic login is not to count. */
    private static final String FROM_PAGE = "X-Mullion-Page";

    private final Engine engine;
    private final Cache<String, Logins.Proof> open = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(IDLE)
            .maximumSize(100_000)
            .build();

    PageLogins(Engine engine) {
        this.engine = engine;
    }

    /** The user of a page, if one is logged in. A program shows HTTP Basic, and is asked for it if it does not. */
    Optional<User> user(Request request, Visitor visitor) {
        if (!visitor.needsLogin() || !request.getHeaders().contains(FROM_PAGE)) {
            return Optional.of(visitor.user());
        }
        return key(request)
                .map(open::getIfPresent)
                .filter(visitor::holds)
                .flatMap(proof -> engine.user(proof.user().name()));
    }

    Reply logIn(Request request, Logins.Proof proof, Reply reply) {
        String key = UUID.randomUUID().toString();
        key(request).ifPresent(open::invalidate);
        open.put(key, proof);
        return withCookie(request, key, reply);
    }

    Reply logOut(Request request, Reply reply) {
        key(request).ifPresent(open::invalidate);
        return withCookie(request, "; Max-Age=0", reply);
    }

    private static Reply withCookie(Request request, String value, Reply reply) {
        return reply.with(
                HttpHeader.SET_COOKIE.asString(),
                COOKIE + "=" + value + "; Path=" + Console.PATH + "; HttpOnly; SameSite=Strict"
                        + (request.isSecure() ? "; Secure" : ""));
    }

    private static Optional<String> key(Request request) {
        return Each.first(
                        Request.getCookies(request), cookie -> cookie.getName().equals(COOKIE))
                .map(HttpCookie::getValue);
    }
}
