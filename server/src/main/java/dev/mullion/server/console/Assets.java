package dev.mullion.server.console;

import dev.mullion.server.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** The console's files, from the jar. */
final class Assets {
    /** Nothing inline and nothing from elsewhere; with no trusted types, no script can turn text into markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Pattern NAME = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=utf-8",
            "css", "text/css;charset=utf-8",
            "js", "text/javascript;charset=utf-8",
            "svg", "image/svg+xml");

    /** The files of the editor and the chart library, in their own jars. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "lib/editor.js", "codemirror/5.65.16/lib/codemirror.js",
            "lib/editor.css", "codemirror/5.65.16/lib/codemirror.css",
            "lib/sql.js", "codemirror/5.65.16/mode/sql/sql.js",
            "lib/hints.js", "codemirror/5.65.16/addon/hint/show-hint.js",
            "lib/hints.css", "codemirror/5.65.16/addon/hint/show-hint.css",
            "lib/placeholder.js", "codemirror/5.65.16/addon/display/placeholder.js",
            "lib/plot.js", "uplot/1.6.30/dist/uPlot.esm.js",
            "lib/plot.css", "uplot/1.6.30/dist/uPlot.min.css");

    private Assets() {}

    static Reply get(String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
        String resource = LIBRARIES.containsKey(name) ? "/META-INF/resources/webjars/" + LIBRARIES.get(name) : name;
        try (InputStream file = type == null ? null : Assets.class.getResourceAsStream(resource)) {
            if (type == null || file == null) {
                return Reply.text(HttpStatus.NOT_FOUND_404, "The console has no such file.");
            }
            return new Reply(HttpStatus.OK_200, type, ByteBuffer.wrap(file.readAllBytes()))
                    .with("Content-Security-Policy", POLICY)
                    .with("Cross-Origin-Opener-Policy", "same-origin");
        }
    }
}
