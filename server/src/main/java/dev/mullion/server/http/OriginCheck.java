package dev.mullion.server.http;

import com.google.common.net.InetAddresses;
import dev.mullion.server.config.ServerConfig;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** Keeps other sites' pages from using a visitor's browser, with its place on the network and its saved login. */
public final class OriginCheck {
    private OriginCheck() {}

    /**
     * Why the request is refused, if it is.
     *
     * @param open whether the answer tells nothing, so that a load balancer may ask by any name
     */
    public static Optional<String> objection(Request request, ServerConfig config, boolean open) {
        HttpFields headers = request.getHeaders();
        String origin = headers.get(HttpHeader.ORIGIN);
        String host = headers.get(HttpHeader.HOST);
        // Either scheme, since a proxy in front may be the one that speaks TLS.
        boolean foreign = origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
        if (foreign || isFromOtherPage(request)) {
            return Optional.of("Requests from other sites' pages are refused.");
        }
        // A browser sends Origin with every POST, so this is a driver, which may know the machine by any name.
        boolean remoteDriver =
                origin == null && request.getMethod().equals("POST") && !ServerConfig.isLoopback(config.host());
        if (!open && !remoteDriver && !isOwnName(Request.getServerName(request), config)) {
            return Optional.of("This server is not known by that name; add it to server.allowed_hosts.");
        }
        return Optional.empty();
    }

    /** An image or a script is asked for with no Origin. Following a link is allowed. */
    private static boolean isFromOtherPage(Request request) {
        String site = request.getHeaders().get("Sec-Fetch-Site");
        boolean link = request.getMethod().equals("GET")
                && "document".equals(request.getHeaders().get("Sec-Fetch-Dest"));
        return site != null && !site.equals("same-origin") && !site.equals("none") && !link;
    }

    /**
     * A hostile site can point its own name at this server, and is then the same origin. It cannot do that with an
     * address, and where there are logins it gains nothing, since the browser has none saved for its name.
     */
    private static boolean isOwnName(String name, ServerConfig config) {
        return name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase(config.host())
                || InetAddresses.isUriInetAddress(name)
                || config.allowedHosts().contains(name.toLowerCase(Locale.ROOT))
                || (config.allowedHosts().isEmpty()
                        && !config.accounts().isEmpty()
                        && !ServerConfig.isLoopback(config.host()));
    }
}
