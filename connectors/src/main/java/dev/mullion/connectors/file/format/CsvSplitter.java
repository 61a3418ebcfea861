package dev.mullion.connectors.file.format;

import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.file.format.Cell.Token;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Has FastCSV split lines into fields, and notes where a record strays from RFC 4180: only a file that never does may be
 * left to DuckDB's reader. FastCSV is given one line at a time, a character for each byte, so a bad record can be
 * skipped and a field stays UTF-8.
 */
final class CsvSplitter extends CsvCallbackHandler<Boolean> {
    /** No byte has this value. */
    private static final char NO_QUOTE = 0xFFFF;

    private static final String UNQUOTED = "; if quotes are plain text here, set quote: none";

    private record Field(int start, int end, boolean quoted) {}

    private final Lines lines;
    private final char delimiter;
    private final char quote;
    private final boolean trim;
    private final ReadFindings findings;

    /** Many programs write tab-separated text with no quoting at all. */
    private final boolean doubtsQuotes;

    private final List<Field> fields = new ArrayList<>();
    private Iterator<Boolean> records;
    private byte[] values = new byte[1 << 10];
    private long line;

    /** How many of the record's bytes FastCSV has been given, and how many its fields would take in plain CSV. */
    private int served;

    private int needed;

    /** The ends of the lines inside the record, each of which FastCSV has been given as LF. */
    private final Deque<String> lineEnds = new ArrayDeque<>();

    CsvSplitter(Lines lines, char delimiter, boolean trim, FileConfig config, ReadFindings findings) {
        String given = config.quote().orElse("\"");
        this.lines = lines;
        this.delimiter = delimiter;
        this.quote = given.isEmpty() || given.charAt(0) == delimiter ? NO_QUOTE : given.charAt(0);
        this.trim = trim;
        this.findings = findings;
        this.doubtsQuotes = delimiter == '\t' && config.quote().isEmpty();
        this.records = open();
        if (quote != '"') {
            findings.obstruct("has its own quote");
        }
    }

    boolean next() throws IOException {
        if (!lines.next()) {
            return false;
        }
        line = lines.number();
        served = 0;
        needed = -1;
        fields.clear();
        lineEnds.clear();
        try {
            records.next();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        } catch (CsvParseException failure) {
            records = open();
            Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), MalformedInput.class);
            String problem = "text follows a closing quote; a quote inside a quoted value is written twice" + UNQUOTED;
            // A stray quote that took in further lines hides how many records they were.
            throw lines.number() == line ? MalformedInput.record(line, problem) : MalformedInput.input(line, problem);
        }
        if (needed != lines.end() - lines.start()) {
            findings.obstruct("has spaces around a value");
        }
        return true;
    }

    long line() {
        return line;
    }

    boolean isEmpty(int field) {
        return fields.get(field).start() == fields.get(field).end();
    }

    boolean isQuoted(int field) {
        return fields.get(field).quoted();
    }

    /** Whether the record has only empty fields. A {@code ""} that is alone, or beside unquoted fields, is a value. */
    boolean isBlank() {
        for (int field = 0; field < size(); field++) {
            if (!isEmpty(field) || isQuoted(field) != isQuoted(0)) {
                return size() == 1 && lines.isBlank();
            }
        }
        return size() > 1 || !isQuoted(0);
    }

    int size() {
        return fields.size();
    }

    List<String> texts() {
        return Each.map(
                fields,
                field ->
                        new String(values, field.start(), field.end() - field.start(), StandardCharsets.UTF_8).strip());
    }

    void copy(int field, String name, Cell cell) {
        cell.set(
                name,
                Token.UNTYPED,
                values,
                fields.get(field).start(),
                fields.get(field).end());
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        if (size() == RecordReader.MAX_FIELDS) {
            throw MalformedInput.pastLimit(line, "a record has more than " + RecordReader.MAX_FIELDS + " fields");
        }
        int from = offset;
        int to = offset + length;
        while (trim && !quoted && from < to && (isSpace(text[from]) || isSpace(text[to - 1]))) {
            from += isSpace(text[from]) ? 1 : 0;
            to -= from < to && isSpace(text[to - 1]) ? 1 : 0;
        }
        int start = fields.isEmpty() ? 0 : fields.get(size() - 1).end();
        int end = start;
        values = Bytes.ensureCapacity(values, start + length + lineEnds.size(), values.length);
        for (int at = from; at < to; at++) {
            if (text[at] == '\n') {
                for (byte each : lineEnds.remove().getBytes(StandardCharsets.US_ASCII)) {
                    values[end++] = each;
                }
                continue;
            }
            values[end++] = (byte) text[at];
            if (quoted) {
                needed += text[at] == quote ? 1 : 0;
            } else if (text[at] == quote || text[at] == 0) {
                findings.obstruct("has a quote or a NUL inside a value");
            }
        }
        needed += end - start + (quoted ? 3 : 1);
        fields.add(new Field(start, end, quoted));
        if (doubtsQuotes && quoted && lines.number() > line && new String(text, offset, length).indexOf('\t') >= 0) {
            findings.doubt("has a quote on line " + line
                    + " that takes in what look like further rows; set quote: none if they are, or else quote: '\"'");
        }
    }

    @Override
    protected void setEmpty() {
        addField(new char[0], 0, 0, false);
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return size();
    }

    @Override
    protected Boolean buildRecord() {
        return true;
    }

    @Override
    protected void beginRecord(long startingLine) {}

    @Override
    protected void setComment(char[] text, int offset, int length) {}

    private static boolean isSpace(char each) {
        return each == ' ' || each == '\t';
    }

    private Iterator<Boolean> open() {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote)
                .trimWhitespacesAroundQuotes(true)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * RecordReader.MAX_RECORD_BYTES)
                .build(this, new Reader() {
                    @Override
                    public int read(char[] target, int offset, int most) throws IOException {
                        return serve(target, offset, most);
                    }

                    @Override
                    public void close() {}
                })
                .iterator();
    }

    /** FastCSV asks for more than a line only while a quote is open. */
    private int serve(char[] target, int offset, int most) throws IOException {
        if (served > lines.end() - lines.start()) {
            if (!lines.extend()) {
                throw MalformedInput.input(
                        line, "a quote opens here and never closes; the file may be cut off" + UNQUOTED);
            }
            int at = lines.start() + served - 1;
            boolean both = lines.bytes()[at] == '\r' && at + 1 < lines.end() && lines.bytes()[at + 1] == '\n';
            lineEnds.add(both ? "\r\n" : Character.toString(lines.bytes()[at]));
            served += both ? 1 : 0;
        }
        byte[] bytes = lines.bytes();
        int from = lines.start() + served;
        int count = Math.min(most, lines.end() + 1 - from);
        for (int index = 0; index < count; index++) {
            target[offset + index] = from + index == lines.end() ? '\n' : (char) (bytes[from + index] & 0xFF);
        }
        served += count;
        return count;
    }
}
