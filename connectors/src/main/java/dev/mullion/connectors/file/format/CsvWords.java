package dev.mullion.connectors.file.format;

import java.util.Locale;
import java.util.Set;

/** The words with a meaning of their own in a CSV file. */
public final class CsvWords {
    private static final int LONGEST = 7;
    private static final Set<String> PLACEHOLDERS =
            Set.of("", "-", "\\n", "na", "n/a", "#n/a", "null", "none", "#div/0!", "#value!", "#ref!", "#num!");

    private CsvWords() {}

    public static boolean isBoolean(Cell cell) {
        int length = cell.end() - cell.start();
        if (length != 4 && length != 5) {
            return false;
        }
        boolean likely = (cell.bytes()[cell.start()] | ' ') == (length == 4 ? 't' : 'f');
        return likely && cell.text().equalsIgnoreCase(length == 4 ? "true" : "false");
    }

    /** Whether it stands for no value, in a column that is not text. */
    public static boolean isPlaceholder(Cell cell) {
        return cell.end() - cell.start() <= LONGEST && isPlaceholder(cell.text());
    }

    static boolean isPlaceholder(String text) {
        return PLACEHOLDERS.contains(text.toLowerCase(Locale.ROOT));
    }
}
