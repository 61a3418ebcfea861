package dev.mullion.server.postgres;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Between the line and column of a failure and the count of characters that PostgreSQL's clients point at. */
final class Places {
    private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

    private Places() {}

    /** A failure in the part of a text that begins at an offset, placed in the whole. */
    static MullionException moved(MullionException failure, String whole, int offset) {
        if (offset == 0 || failure.position().isEmpty()) {
            return failure;
        }
        Position inner = failure.position().get();
        // The query that COPY makes for a table begins before the text does.
        List<String> lines = Splitter.on(LINE_END).splitToList(whole.substring(0, Math.max(0, offset)));
        String last = Objects.requireNonNull(Iterables.getLast(lines));
        int shift = inner.line() > 1 ? 0 : last.codePointCount(0, last.length()) + Math.min(0, offset);
        return failure.code()
                .error(
                        failure.detail(),
                        new Position(inner.line() + lines.size() - 1, Math.max(1, inner.column() + shift)));
    }

    /** From 1; 0 if the text has no such line. */
    static int character(Position position, String text) {
        Matcher ends = LINE_END.matcher(text);
        int start = 0;
        for (int line = 1; line < position.line(); line++) {
            if (!ends.find()) {
                return 0;
            }
            start = ends.end();
        }
        return text.codePointCount(0, start) + position.column();
    }
}
