package dev.mullion.engine.value.routine;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.mullion.plan.type.Types;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of a URL. One that is absent is empty, and all are NULL for text that is no URL. */
final class UrlRoutines {
    private UrlRoutines() {}

    static void addTo(RoutineTable table) {
        Map.<String, Function<URI, @Nullable String>>of(
                        "PROTOCOL",
                        URI::getScheme,
                        "HOST",
                        URI::getHost,
                        "PATH",
                        URI::getPath,
                        "QUERY",
                        URI::getQuery,
                        "FRAGMENT",
                        URI::getFragment)
                .forEach((name, part) -> table.add(
                        "URL_EXTRACT_" + name,
                        "(text)",
                        Types.TEXT,
                        call -> url(call)
                                .map(url -> Strings.nullToEmpty(part.apply(url)))
                                .orElse(null)));
        table.add(
                "URL_EXTRACT_PORT",
                "(text)",
                Types.INTEGER,
                call -> url(call).map(URI::getPort).filter(port -> port >= 0).orElse(null));
        table.add(
                "URL_EXTRACT_PARAMETER",
                "(text, text)",
                Types.TEXT,
                call -> url(call).map(URI::getRawQuery).stream()
                        .flatMap(Splitter.on('&')::splitToStream)
                        .map(Splitter.on('=').limit(2)::splitToList)
                        .filter(pair -> pair.get(0).equals(call.text(1)))
                        .findFirst()
                        .map(pair -> pair.size() == 1 ? "" : URLDecoder.decode(pair.get(1), StandardCharsets.UTF_8))
                        .orElse(null));
        table.add("URL_ENCODE", "(text)", Types.TEXT, call -> URLEncoder.encode(call.text(0), StandardCharsets.UTF_8));
        table.add("URL_DECODE", "(text)", Types.TEXT, call -> URLDecoder.decode(call.text(0), StandardCharsets.UTF_8));
    }

    private static Optional<URI> url(RoutineCall call) {
        try {
            return Optional.of(new URI(call.text(0)));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }
}
