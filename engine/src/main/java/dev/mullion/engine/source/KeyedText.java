package dev.mullion.engine.source;

import java.util.List;

/**
 * A statement's text around the whole numbers that change from one look-up to the next.
 *
 * @param keys the number that follows each piece but the last
 */
public record KeyedText(List<String> pieces, List<Long> keys) {
    public static KeyedText of(String text) {
        return new KeyedText(List.of(text), List.of());
    }

    /** The text with its numbers in their places. */
    public String text() {
        StringBuilder text = new StringBuilder(pieces.get(0));
        for (int place = 0; place < keys.size(); place++) {
            text.append(keys.get(place)).append(pieces.get(place + 1));
        }
        return text.toString();
    }
}
