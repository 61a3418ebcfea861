package dev.mullion.connectors.file.format;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.plan.Each;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A CSV file's delimiter and the number of lines above its table, judged from its first rows. A wrong guess shows
 * later, as a row of another width.
 *
 * @param doubtful whether a line above could as well be a header that leaves most columns unnamed
 * @param mayHaveUnits whether the row below the header looks like more of it
 */
record CsvLayout(char delimiter, long linesAbove, boolean doubtful, boolean mayHaveUnits) {
    private static final int SAMPLE_ROWS = 100;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\p{ASCII}&&[^\\r\\n]])\"?[\\r\\n]");
    private static final Pattern VALUE = Pattern.compile("[-+]?\\d[-\\d.,:/ TZ+]*");

    /** Any way to write a number, where {@code m2} and {@code 1/s} are units. It never goes back, since a cell may be long. */
    private static final Pattern NUMBER_LIKE =
            Pattern.compile("(?i)[\\P{L}&&\\D]*+\\d(?:\\P{L}++|(?<=\\d)[etz])*+|nan|[-+]?inf(?:inity)?");

    /** The comma is last, so that it loses a tie: decimal commas can split every row evenly too. */
    private static final String DELIMITERS = "\t;|,";

    private record Sampled(long line, List<String> fields) {
        long filled() {
            return fields.stream().filter(field -> !field.isEmpty()).count();
        }

        boolean couldBeHeader() {
            return fields.stream().noneMatch(CsvLayout::looksLikeValue);
        }
    }

    static CsvLayout find(byte[] head, boolean partial, Format format, FileConfig config) throws IOException {
        Matcher stated = SEPARATOR_LINE.matcher(new String(head, 0, Math.min(head.length, 9), StandardCharsets.UTF_8));
        boolean isStated = stated.lookingAt();
        int skipped = config.skipRows().orElse(isStated ? 1 : 0);
        String candidates = config.delimiter()
                .map(String::valueOf)
                .orElse(isStated ? stated.group(1) : format == Format.TSV ? "\t" : DELIMITERS);
        char delimiter = candidates.charAt(candidates.length() - 1);
        List<Sampled> rows = List.of();
        long best = 0;
        for (int index = 0; index < candidates.length(); index++) {
            char candidate = candidates.charAt(index);
            List<Sampled> sample = sample(head, partial, candidate, skipped, config);
            long score = score(sample);
            if (score > best) {
                best = score;
                delimiter = candidate;
                rows = sample;
            }
        }
        boolean given = config.skipRows().isPresent() || !config.header().orElse(true);
        if (given || rows.isEmpty()) {
            return new CsvLayout(delimiter, skipped, false, hasUnits(rows));
        }
        Sampled header = header(rows);
        int above = rows.indexOf(header);
        boolean doubtful = above > 0
                && rows.get(above - 1).line() + 1 == header.line()
                && rows.get(above - 1).fields().size() >= header.fields().size();
        return new CsvLayout(
                delimiter, Math.max(skipped, header.line() - 1), doubtful, hasUnits(rows.subList(above, rows.size())));
    }

    static boolean looksLikeValue(String field) {
        return VALUE.matcher(field).matches();
    }

    /**
     * Whether the second row has only words, and those stand above columns of numbers or dates: two of them, or all that it has.
     * One word there beside other text is more likely a stray value.
     */
    private static boolean hasUnits(List<Sampled> table) {
        List<String> second = table.size() < 4 ? List.of() : table.get(1).fields();
        List<Integer> filled = Each.filter(
                Each.index(second.size(), column -> column), column -> !CsvWords.isPlaceholder(second.get(column)));
        long aboveValues = filled.stream()
                .filter(column -> holdsValues(table.subList(2, table.size()), column))
                .count();
        return second.size() > 1
                && filled.stream().map(second::get).noneMatch(NUMBER_LIKE.asMatchPredicate())
                && aboveValues >= Math.max(1, Math.min(2, filled.size()));
    }

    private static boolean holdsValues(List<Sampled> rows, int column) {
        List<String> cells = rows.stream()
                .filter(row -> column < row.fields().size())
                .map(row -> row.fields().get(column))
                .filter(cell -> !CsvWords.isPlaceholder(cell))
                .toList();
        return cells.size() > 1 && cells.stream().allMatch(CsvLayout::looksLikeValue);
    }

    private static List<Sampled> sample(byte[] head, boolean partial, char delimiter, int skipped, FileConfig config)
            throws IOException {
        int length = head.length;
        // The head may end within a character.
        while (partial && length > 0 && head[length - 1] < 0) {
            length--;
        }
        ReadFindings ignored = new ReadFindings();
        Lines lines = new Lines(new ByteArrayInputStream(head, 0, length), ignored);
        CsvSplitter splitter = new CsvSplitter(lines, delimiter, true, config, ignored);
        List<Sampled> rows = new ArrayList<>();
        for (int line = 0; line < skipped; line++) {
            lines.next();
        }
        while (lines.number() < skipped + SAMPLE_ROWS) {
            try {
                if (!splitter.next()) {
                    return partial && rows.size() > 1 ? rows.subList(0, rows.size() - 1) : rows;
                }
                if (!splitter.isBlank()) {
                    rows.add(new Sampled(splitter.line(), splitter.texts()));
                }
            } catch (MalformedInput underThisDelimiter) {
                rows.add(new Sampled(splitter.line(), List.of()));
            }
        }
        return rows;
    }

    /** How many rows have the usual width; nothing when the delimiter only occurs inside a one-column file's values. */
    private static long score(List<Sampled> rows) {
        int width = usualWidth(rows);
        if (width < 2 || header(rows).fields().size() < 2) {
            return 0;
        }
        return rows.stream().filter(row -> row.fields().size() == width).count();
    }

    private static int usualWidth(List<Sampled> rows) {
        Map<Integer, Long> counts = rows.stream()
                .map(row -> row.fields().size())
                .filter(width -> width > 1)
                .collect(Collectors.groupingBy(width -> width, Collectors.counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    /** The first row, unless rows that are clearly narrower stand above one that names every column. */
    private static Sampled header(List<Sampled> rows) {
        Sampled first = rows.get(0);
        int width = usualWidth(rows);
        // An unnamed column beside a named one is a header with one cell, not a title.
        if (first.fields().isEmpty()
                || (first.fields().size() == 2 && first.fields().get(0).isEmpty())) {
            return first;
        }
        long fullest = rows.stream().mapToLong(Sampled::filled).max().orElse(0);
        long widestAbove = first.filled();
        for (int index = 1; index < rows.size(); index++) {
            Sampled row = rows.get(index);
            boolean afterGap = row.line() > rows.get(index - 1).line() + 1;
            boolean wider = afterGap ? row.filled() > widestAbove : row.filled() >= 2 * widestAbove;
            boolean full = row.filled() >= fullest - 1 && row.fields().size() >= width - 1;
            if (wider && full && startsTable(rows.subList(index, rows.size()), afterGap)) {
                return row;
            }
            widestAbove = Math.max(widestAbove, row.filled());
        }
        return first;
    }

    /** Needs two of three signs: a gap above, no number among the names, and rows below. */
    private static boolean startsTable(List<Sampled> rows, boolean afterGap) {
        long split = rows.stream().filter(row -> row.fields().size() > 1).count();
        long signs = Stream.of(afterGap, rows.get(0).couldBeHeader(), rows.size() > 1)
                .filter(sign -> sign)
                .count();
        return signs >= 2 && split * 2 > rows.size();
    }
}
