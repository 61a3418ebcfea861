package dev.mullion.server.output;

import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it. */
public final class TerminalText {
    private TerminalText() {}

    /** Spells out each character that would move the cursor, send a command or reverse the line. */
    public static String visible(String text) {
        if (text.chars().noneMatch(TerminalText::isControl)) {
            return text;
        }
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(character -> {
            if (!isControl(character)) {
                shown.appendCodePoint(character);
                return;
            }
            int named = "\n\r\t".indexOf(character);
            shown.append('\\').append(named >= 0 ? "nrt".substring(named, named + 1) : "u%04x".formatted(character));
        });
        return shown.toString();
    }

    /** As {@link #visible}, but line breaks stay. */
    public static String visibleLines(String text) {
        return text.lines().map(TerminalText::visible).collect(Collectors.joining("\n"));
    }

    /** How many cells the text takes. */
    public static int width(String text) {
        return text.codePoints()
                .map(character -> Math.max(0, WCWidth.wcwidth(character)))
                .sum();
    }

    private static boolean isControl(int character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
