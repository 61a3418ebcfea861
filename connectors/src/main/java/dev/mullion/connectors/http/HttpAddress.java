package dev.mullion.connectors.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An http or https URL. Its text leaves out whatever in it may be a secret. */
record HttpAddress(URI uri) {
    /** Parameters that say which page this is, when their value is a small number. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?i)(?:page|offset|start|skip|limit|per_?page|page_?size)=\\d{1,9}");

    static Optional<HttpAddress> parse(String text) {
        try {
            return checked(new URI(escaped(text)));
        } catch (URISyntaxException invalid) {
            return Optional.empty();
        }
    }

    /** Where a link on the page at this address leads. */
    Optional<HttpAddress> follow(String link) {
        if (link.startsWith("?")) {
            // URI.resolve would drop the last step of the path.
            return parse(uri.toString().replaceFirst("(?s)[?#].*", "") + link);
        }
        try {
            return checked((uri.getRawPath().isEmpty() ? uri.resolve("/") : uri).resolve(new URI(escaped(link))));
        } catch (URISyntaxException invalid) {
            return Optional.empty();
        }
    }

    /** The address of a table: its path goes below this one's, and this one's parameters are kept. */
    Optional<HttpAddress> below(String path) {
        if (path.matches("(?is)https?://.*")) {
            return parse(path);
        }
        String query = uri.getRawQuery() == null ? "" : (path.contains("?") ? "&" : "?") + uri.getRawQuery();
        return parse(
                uri.toString().replaceFirst("(?s)/*(?:[?#].*)?$", "") + "/" + path.replaceFirst("^/+", "") + query);
    }

    HttpAddress with(String parameter, String value) {
        String name = encode(parameter);
        String query = Stream.concat(
                        parameters()
                                .filter(pair ->
                                        !pair.startsWith(name + "=") && !pair.startsWith(escaped(parameter) + "=")),
                        Stream.of(name + "=" + encode(value)))
                .collect(Collectors.joining("&"));
        return new HttpAddress(URI.create(uri.toString().replaceFirst("(?s)[?#].*", "") + "?" + query));
    }

    boolean hasOriginOf(HttpAddress other) {
        return uri.getScheme().equalsIgnoreCase(other.uri.getScheme())
                && uri.getHost().equalsIgnoreCase(other.uri.getHost())
                && port() == other.port();
    }

    boolean isSecure() {
        return uri.getScheme().equalsIgnoreCase("https");
    }

    /** What is asked for. A login in the URL is sent as a header. */
    URI target() {
        return uri.getRawUserInfo() == null
                ? uri
                : URI.create(uri.toString().replaceFirst(Pattern.quote(uri.getRawUserInfo() + "@"), ""));
    }

    /** The last step of the path; empty when there is none. */
    String lastStep() {
        return uri.getPath().replaceFirst("/+$", "").replaceFirst("(?s).*/", "");
    }

    @Override
    public String toString() {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters()
                .forEach(pair -> query.add(
                        HARMLESS.matcher(pair).matches() ? pair : pair.substring(0, pair.indexOf('=') + 1) + "***"));
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath() + query;
    }

    private Stream<String> parameters() {
        return uri.getRawQuery() == null
                ? Stream.empty()
                : Stream.of(uri.getRawQuery().split("&", -1)).filter(pair -> !pair.isEmpty());
    }

    private int port() {
        return uri.getPort() >= 0 ? uri.getPort() : isSecure() ? 443 : 80;
    }

    private static Optional<HttpAddress> checked(URI uri) {
        boolean usable = String.valueOf(uri.getScheme()).matches("(?i)https?")
                && uri.getHost() != null
                && uri.getPort() <= 0xffff;
        return usable ? Optional.of(new HttpAddress(uri)) : Optional.empty();
    }

    /** Browsers take these characters in a URL, so people and services write them. */
    private static String escaped(String text) {
        return Pattern.compile("[ \"<>^`{|}]").matcher(text.strip()).replaceAll(found -> encode(found.group()));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
