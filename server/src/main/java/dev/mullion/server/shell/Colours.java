package dev.mullion.server.shell;

import dev.mullion.engine.language.parse.ScriptOutline;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours what is being typed, so that an open quote shows. */
final class Colours extends DefaultHighlighter {
    /** A longer text is left plain, since all of it is read again at each key. */
    private static final int MAX_LENGTH = 20_000;

    @Override
    public AttributedString highlight(LineReader reader, String text) {
        boolean marked = reader.getSearchTerm() != null || reader.getRegionActive() != LineReader.RegionType.NONE;
        if (marked
                || text.length() > MAX_LENGTH
                || text.chars().anyMatch(each -> each != '\n' && Character.isISOControl(each))) {
            return super.highlight(reader, text);
        }
        AttributedStringBuilder shown = new AttributedStringBuilder();
        int end = 0;
        for (ScriptOutline.Piece piece : ScriptOutline.of(text).pieces()) {
            shown.styled(AttributedStyle.DEFAULT.faint(), text.substring(end, piece.start()));
            shown.styled(style(piece), text.substring(piece.start(), piece.end()));
            end = piece.end();
        }
        return shown.styled(AttributedStyle.DEFAULT.faint(), text.substring(end))
                .toAttributedString();
    }

    private static AttributedStyle style(ScriptOutline.Piece piece) {
        return switch (piece.sort()) {
            case WORD -> ShellKeywords.has(piece.value()) ? AttributedStyle.BOLD : AttributedStyle.DEFAULT;
            case LITERAL, NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
            case DOUBLE_QUOTED, BACKTICKED -> AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
            case UNCLOSED, UNREADABLE -> AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
            case SYMBOL -> AttributedStyle.DEFAULT;
        };
    }
}
