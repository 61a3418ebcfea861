package dev.mullion.connectors.file.format;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.file.format.Cell.Token;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits lines into fields by RFC 4180. It also takes spaces around a field and a quote inside an unquoted one, and
 * reports that it did, which no CSV library tells: only a file without them may be left to DuckDB's reader.
 */
final class CsvSplitter {
    /** No byte has this value. */
    private static final int NO_QUOTE = 1000;

    private static final String UNQUOTED = "; if quotes are plain text here, set quote: none";

    private final Lines lines;
    private final String quoteText;
    private final int quote;

    /** Many programs write tab-separated text with no quoting at all. */
    private final boolean doubtsQuotes;

    private final byte delimiter;
    private final boolean trim;
    private final ReadFindings findings;

    // Each field's bounds count from the record's start, which moves when a quoted field takes in another line.
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];
    private int size;
    private long line;

    CsvSplitter(Lines lines, char delimiter, boolean trim, FileConfig config, ReadFindings findings) {
        this.quoteText = config.quote().orElse("\"");
        this.quote = quoteText.isEmpty() ? NO_QUOTE : quoteText.charAt(0);
        this.doubtsQuotes = delimiter == '\t' && config.quote().isEmpty();
        if (quote != '"') {
            findings.obstruct("has its own quote");
        }
        this.lines = lines;
        this.delimiter = (byte) delimiter;
        this.trim = trim;
        this.findings = findings;
    }

    boolean next() throws IOException {
        if (!lines.next()) {
            return false;
        }
        line = lines.number();
        size = 0;
        for (int at = 0; at <= length(); at++) {
            int first = afterSpaces(at);
            at = first < length() && byteAt(first) == quote
                    ? quotedField(at, first + 1)
                    : bareField(at, trim ? first : at);
        }
        return true;
    }

    int size() {
        return size;
    }

    long line() {
        return line;
    }

    boolean isEmpty(int field) {
        return starts[field] == ends[field];
    }

    boolean isQuoted(int field) {
        return quoted[field];
    }

    /** Whether the record has only empty fields. A {@code ""} that is alone, or beside unquoted fields, is a value. */
    boolean isBlank() {
        for (int field = 0; field < size; field++) {
            if (!isEmpty(field) || quoted[field] != quoted[0]) {
                return size == 1 && lines.isBlank();
            }
        }
        return size > 1 || !quoted[0];
    }

    String text(int field) {
        String raw = new String(
                lines.bytes(), lines.start() + starts[field], ends[field] - starts[field], StandardCharsets.UTF_8);
        return quoted[field] ? raw.replace(quoteText + quoteText, quoteText) : raw;
    }

    List<String> texts() {
        return IntStream.range(0, size).mapToObj(field -> text(field).strip()).toList();
    }

    void copy(int field, String name, Cell cell) {
        if (quoted[field]) {
            cell.set(name, Token.UNTYPED, text(field));
        } else {
            cell.set(name, Token.UNTYPED, lines.bytes(), lines.start() + starts[field], lines.start() + ends[field]);
        }
    }

    private int bareField(int from, int first) {
        byte[] bytes = lines.bytes();
        int base = lines.start();
        int limit = lines.end();
        int at = base + first;
        for (; at < limit && bytes[at] != delimiter; at++) {
            if (bytes[at] == quote || bytes[at] == 0) {
                findings.obstruct("has a quote or a NUL inside a value");
            }
        }
        int last = at - base;
        while (trim && last > first && isSpace(byteAt(last - 1))) {
            last--;
        }
        if (first != from || last != at - base) {
            findings.obstruct("has spaces around a value");
        }
        add(first, last, false);
        return at - base;
    }

    private int quotedField(int from, int first) throws IOException {
        int at = first;
        while (true) {
            if (at >= length()) {
                if (!lines.extend()) {
                    throw MalformedInput.input(
                            line, "a quote opens here and never closes; the file may be cut off" + UNQUOTED);
                }
            } else if (byteAt(at) != quote) {
                at++;
            } else if (at + 1 < length() && byteAt(at + 1) == quote) {
                at += 2;
            } else {
                break;
            }
        }
        int after = afterSpaces(at + 1);
        if (after < length() && byteAt(after) != delimiter) {
            String problem = "text follows a closing quote; a quote inside a quoted value is written twice" + UNQUOTED;
            // A stray quote that took in further lines hides how many records they were.
            throw lines.number() == line ? MalformedInput.record(line, problem) : MalformedInput.input(line, problem);
        }
        if (first != from + 1 || after != at + 1) {
            findings.obstruct("has spaces around a value");
        }
        add(first, at, true);
        if (doubtsQuotes && lines.number() > line && text(size - 1).indexOf('\t') >= 0) {
            findings.doubt("has a quote on line " + line
                    + " that takes in what look like further rows; set quote: none if they are, or else quote: '\"'");
        }
        return after;
    }

    private void add(int from, int to, boolean inQuotes) {
        if (size == RecordReader.MAX_FIELDS) {
            throw MalformedInput.pastLimit(line, "a record has more than " + RecordReader.MAX_FIELDS + " fields");
        }
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, size * 2);
            ends = Arrays.copyOf(ends, size * 2);
            quoted = Arrays.copyOf(quoted, size * 2);
        }
        starts[size] = from;
        ends[size] = to;
        quoted[size++] = inQuotes;
    }

    private int afterSpaces(int from) {
        int at = from;
        while (at < length() && isSpace(byteAt(at))) {
            at++;
        }
        return at;
    }

    private boolean isSpace(byte each) {
        return (each == ' ' || each == '\t') && each != delimiter;
    }

    private byte byteAt(int offset) {
        return lines.bytes()[lines.start() + offset];
    }

    private int length() {
        return lines.end() - lines.start();
    }
}
