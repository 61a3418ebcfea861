package dev.mullion.server.output;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** CSV with a header line. NULL is an empty field, and empty text is {@code ""}. */
final class CsvPrinter implements Printer {
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("\",\r\n");
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*+[=+@-]");
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[+-]?\\d*+(\\.\\d++)?");

    private final List<Heading> headings;
    private final boolean verbatim;
    private final Writer out;
    private boolean started;

    CsvPrinter(List<Heading> headings, boolean verbatim, Writer out) {
        this.verbatim = verbatim;
        this.headings = headings;
        this.out = out;
    }

    @Override
    public void row(List<@Nullable String> values) throws IOException {
        start();
        StringJoiner line = new StringJoiner(",", "", "\n");
        for (int column = 0; column < headings.size(); column++) {
            String value = values.get(column);
            line.add(value == null ? "" : field(headings.get(column).isFreeText() ? defused(value) : value));
        }
        out.write(line.toString());
    }

    @Override
    public void end() throws IOException {
        start();
        out.flush();
    }

    private void start() throws IOException {
        if (!started) {
            started = true;
            out.write(headings.stream()
                    .map(heading -> field(defused(heading.label())))
                    .collect(Collectors.joining(",", "", "\n")));
        }
    }

    /** Quotes do not stop a spreadsheet from running a formula; a leading apostrophe does. */
    private String defused(String text) {
        return !verbatim
                        && FORMULA.matcher(text).lookingAt()
                        && !PLAIN_NUMBER.matcher(text).matches()
                ? "'" + text
                : text;
    }

    private static String field(String text) {
        return text.isEmpty() || NEEDS_QUOTES.matchesAnyOf(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
