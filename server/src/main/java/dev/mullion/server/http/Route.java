package dev.mullion.server.http;

import dev.mullion.engine.access.User;
import java.io.IOException;
import org.eclipse.jetty.server.Request;

/** Answers the HTTP requests under one path; it is mounted on the endpoint.  Called from many threads. */
@FunctionalInterface
public interface Route {
    /**
     * Answers a request that has passed the origin checks and the login, and may block. A {@code MullionException}
     * that it throws is sent as text. Another site can link to a page, so GET must change nothing.
     *
     * @param user as HTTP Basic proved, or the operator where there are no users
     */
    Reply answer(Request request, User user) throws IOException;
}
