package dev.mullion.connectors.config;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * How the pages of an HTTP table are fetched.
 *
 * @param headers sent only to the origin of the source's URL; the token is among them
 * @param timeout for one request, with its whole body
 * @param maxBytes of all pages together
 * @param cache how long fetched pages answer further queries
 */
public record HttpConfig(
        Map<String, String> headers,
        Paging paging,
        Duration timeout,
        int retries,
        long maxBytes,
        int maxPages,
        Duration cache) {
    static final HttpConfig DEFAULTS =
            new HttpConfig(Map.of(), new Paging.Link(), Duration.ofSeconds(30), 3, 100L << 20, 10_000, Duration.ZERO);

    /** How the page after one is found. */
    public sealed interface Paging {
        /** There is one page. */
        record None() implements Paging {}

        /** The reply names the next page in a standard way, or shows no sign of one. */
        record Link() implements Paging {}

        /** A field holds the next page's URL. */
        record Next(String field) implements Paging {}

        /** A field holds the value to send as a parameter. */
        record Cursor(String field, String parameter) implements Paging {}

        /** A field of the page's last record holds the value to send, until a page is empty. */
        record Key(String field, String parameter) implements Paging {}

        /** A parameter counts the records, or the pages, before this one, until a page is empty. */
        record Counted(String parameter, int start, boolean byPage) implements Paging {}
    }

    static HttpConfig read(OptionMap options, HttpConfig inherited) {
        return new HttpConfig(
                headers(options, inherited.headers),
                paging(options).orElse(inherited.paging),
                options.duration("timeout").orElse(inherited.timeout),
                options.number("retries", 0, 20).orElse(inherited.retries),
                options.size("max_size").orElse(inherited.maxBytes),
                options.number("max_pages", 1, 10_000_000).orElse(inherited.maxPages),
                options.duration("cache").orElse(inherited.cache));
    }

    /** Leaves out the headers, which hold secrets. */
    @Override
    public String toString() {
        return "HTTP options";
    }

    private static Map<String, String> headers(OptionMap options, Map<String, String> inherited) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(inherited);
        OptionMap listed = options.section("headers");
        for (String name : listed.keys()) {
            headers.put(name, checked(name, listed.text(name).orElse("").strip(), listed, name));
        }
        options.text("token")
                .ifPresent(token -> headers.put(
                        "Authorization", checked("Authorization", "Bearer " + token.strip(), options, "token")));
        return headers;
    }

    /** The client's own complaint would repeat the value. */
    private static String checked(String name, String value, OptionMap options, String key) {
        try {
            HttpRequest.newBuilder().header(name, value);
            return value;
        } catch (IllegalArgumentException refused) {
            throw options.error(
                    key,
                    "cannot be sent as a header: the name is reserved, or it holds a line break or another character that HTTP forbids");
        }
    }

    private static Optional<Paging> paging(OptionMap options) {
        OptionMap paging = options.section("paging");
        Optional<String> type =
                paging.choice("type", List.of("link", "next", "cursor", "key", "offset", "page", "none"));
        if (type.isEmpty() && !paging.keys().isEmpty()) {
            throw options.error("paging", "needs a type: link, next, cursor, key, offset, page or none");
        }
        Supplier<String> field = () -> paging.text("field")
                .orElseThrow(() -> options.error(
                        "paging", "needs the field that leads to the next page, such as field: meta.next"));
        return type.map(name -> switch (name) {
            case "link" -> new Paging.Link();
            case "none" -> new Paging.None();
            case "next" -> new Paging.Next(field.get());
            case "cursor" -> new Paging.Cursor(field.get(), paging.text("param").orElse(name));
            case "key" -> new Paging.Key(field.get(), paging.text("param").orElse("after"));
            case "offset", "page" ->
                new Paging.Counted(
                        paging.text("param").orElse(name),
                        paging.number("start", 0, Integer.MAX_VALUE).orElse(name.equals("page") ? 1 : 0),
                        name.equals("page"));
            default -> throw new IllegalStateException(name);
        });
    }
}
