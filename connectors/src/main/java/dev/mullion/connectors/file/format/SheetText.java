package dev.mullion.connectors.file.format;

import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;

/**
 * A sheet as CSV, so that its titles, header and totals are judged as a CSV file's are. Text is quoted and nothing else
 * is, numbers and times have one spelling, and an empty row is an empty line.
 */
final class SheetText extends InputStream {
    /** The rows from which the table's first and last column are told. */
    private static final int SAMPLE_ROWS = 1_000;

    private final ReadableWorkbook book;
    private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
    private final Deque<Line> sample = new ArrayDeque<>();
    private final int first;
    private final int end;
    private InputStream text = InputStream.nullInputStream();
    private int lastRead;
    private int lastWritten;

    /** The filled cells of a row, by their columns. */
    private record Line(int number, NavigableMap<Integer, String> cells) {}

    private SheetText(ReadableWorkbook book, Sheet sheet) throws IOException {
        this.book = book;
        this.rows = sheet.openStream().iterator();
        Stream.generate(this::readLine)
                .limit(SAMPLE_ROWS)
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .forEach(sample::add);
        first = sample.stream().mapToInt(line -> line.cells().firstKey()).min().orElse(0);
        end = sample.stream().mapToInt(line -> line.cells().lastKey() + 1).max().orElse(0);
    }

    /** The sheet of that name, or the only one that is a table. */
    static InputStream open(Path file, Optional<String> name) throws IOException {
        ReadableWorkbook book = Workbooks.open(file);
        try {
            List<Sheet> all = book.getSheets().toList();
            List<Sheet> found = name.map(own -> new Name(own, false).matches(all, Sheet::getName))
                    .orElseGet(() -> Workbooks.tables(book));
            if (found.size() != 1) {
                throw MalformedInput.input(
                        1,
                        name.map(own -> "it has no sheet " + own).orElse("it has several sheets")
                                + "; set sheet to one of " + Each.text(all, Sheet::getName));
            }
            return new SheetText(book, found.get(0));
        } catch (IOException | RuntimeException failure) {
            book.close();
            throw failure;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (text.available() == 0) {
            Optional<Line> next = Optional.ofNullable(sample.poll()).or(this::readLine);
            if (next.isEmpty()) {
                return -1;
            }
            text = new ByteArrayInputStream(csv(next.get()).getBytes(StandardCharsets.UTF_8));
        }
        return text.read(target, offset, length);
    }

    @Override
    public void close() throws IOException {
        book.close();
    }

    private String csv(Line line) {
        if (line.cells().firstKey() < first) {
            throw MalformedInput.input(line.number(), "a value stands to the left of the table");
        }
        StringJoiner cells = new StringJoiner(",", "\n".repeat(Math.max(0, line.number() - lastWritten - 1)), "\n");
        for (int column = first; column < Math.max(end, line.cells().lastKey() + 1); column++) {
            cells.add(line.cells().getOrDefault(column, ""));
        }
        lastWritten = line.number();
        return cells.toString();
    }

    /** The next row that has a value. */
    private Optional<Line> readLine() {
        try {
            while (rows.hasNext()) {
                org.dhatim.fastexcel.reader.Row row = rows.next();
                lastRead = Math.max(lastRead + 1, Math.min(row.getRowNum(), SheetCells.MOST_ROWS));
                NavigableMap<Integer, String> cells = new TreeMap<>();
                row.stream()
                        .filter(Objects::nonNull)
                        .forEach(cell -> SheetCells.field(cell, book.isDate1904())
                                .ifPresent(field -> cells.put(cell.getColumnIndex(), field)));
                if (!cells.isEmpty()) {
                    return Optional.of(new Line(lastRead, cells));
                }
            }
            return Optional.empty();
        } catch (MalformedInput ours) {
            throw ours;
        } catch (RuntimeException malformed) {
            throw Workbooks.damage(lastRead + 1L, malformed);
        }
    }
}
