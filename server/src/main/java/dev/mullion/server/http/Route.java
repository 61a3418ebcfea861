package dev.mullion.server.http;

import java.io.IOException;
import org.eclipse.jetty.server.Request;

/** Answers the HTTP requests under one path; it is mounted on the endpoint.  Called from many threads. */
@FunctionalInterface
public interface Route {
    /**
     * Answers a request that has passed the origin checks, and may block. A {@code MullionException}
     * that it throws is sent as text. Another site can link to a page, so GET must change nothing.
     *
     * @param visitor not yet checked: whatever is not for everyone must ask for its {@link Visitor#user}
     */
    Reply answer(Request request, Visitor visitor) throws IOException;
}
