package dev.mullion.connectors.file.format;

import dev.mullion.plan.Each;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Opens .xlsx files, once it is known that they unpack to no more than is safe. */
public final class Workbooks {
    private static final long MOST_BYTES = 2L << 30;

    /** The shared strings and the styles are held in memory; a sheet is streamed. */
    private static final long MOST_HELD_BYTES = 64 << 20;

    /** Of text or of a tag. Excel's longest cell has 32,767 characters. */
    private static final int LONGEST_RUN = 1 << 20;

    private static final Pattern SHEET = Pattern.compile("(?i)/?xl/worksheets/[^/]+\\.xml");
    private static final Pattern NEVER_READ = Pattern.compile(
            "(?i)/?xl/(?:media|embeddings|pivotCache|model|drawings|charts)/.*|.*(?:calcChain\\.xml|\\.bin)");

    private Workbooks() {}

    /** The names of the sheets that are tables; none if the file cannot be read. */
    public static List<String> sheets(Path file) {
        try (ReadableWorkbook book = open(file)) {
            return tables(book).stream().map(Sheet::getName).toList();
        } catch (IOException | RuntimeException toldByItsOwnQueries) {
            return List.of();
        }
    }

    /** Those that are not hidden, but for charts and empty ones where there are others. */
    static List<Sheet> tables(ReadableWorkbook book) {
        List<Sheet> visible = book.getSheets()
                .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
                .toList();
        List<Sheet> filled = visible.size() < 2 ? visible : Each.filter(visible, Workbooks::mayHaveValues);
        return filled.isEmpty() ? visible : filled;
    }

    private static boolean mayHaveValues(Sheet sheet) {
        try (Stream<org.dhatim.fastexcel.reader.Row> rows = sheet.openStream()) {
            return rows.anyMatch(
                    row -> row.stream().anyMatch(cell -> cell != null && cell.getType() != CellType.EMPTY));
        } catch (IOException | RuntimeException toldByItsOwnQueries) {
            return true;
        }
    }

    static ReadableWorkbook open(Path file) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            long all = 0;
            long held = 0;
            for (ZipEntry entry : Collections.list(zip.entries())) {
                boolean sheet = SHEET.matcher(entry.getName()).matches();
                if (!NEVER_READ.matcher(entry.getName()).matches()) {
                    long size = measure(zip, entry, sheet ? MOST_BYTES - all : MOST_HELD_BYTES - held);
                    all += size;
                    held += sheet ? 0 : size;
                }
            }
            return new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false));
        } catch (ZipException | EOFException damaged) {
            throw MalformedInput.input(
                    1, "it is no whole .xlsx file; if it has a password or is an older .xls, save it anew as .xlsx");
        } catch (ExcelReaderException malformed) {
            throw damage(1, malformed);
        }
    }

    static MalformedInput damage(long row, RuntimeException failure) {
        return MalformedInput.input(
                row,
                String.valueOf(failure.getMessage()).equals("Unknown cell type : d")
                        ? "its dates are in the form of Strict Open XML, which is not read; save it as an ordinary workbook"
                        : "the workbook is damaged: " + failure.getMessage());
    }

    /** The size that an entry states is checked first, and then its true one. */
    private static long measure(ZipFile zip, ZipEntry entry, long most) throws IOException {
        long size = 0;
        int run = 0;
        byte[] part = new byte[1 << 16];
        try (InputStream bytes = zip.getInputStream(entry)) {
            for (int count = 0; count >= 0; count = bytes.read(part)) {
                size += count;
                for (int at = 0; at < count; at++) {
                    run = part[at] == '<' ? 0 : run + 1;
                }
                if (Math.max(size, entry.getSize()) > most || run > LONGEST_RUN) {
                    throw MalformedInput.pastLimit(
                            1,
                            "the workbook unpacks to more than 2 GB of sheets, 64 MB of shared text or 1 MB in a cell");
                }
            }
        }
        return size;
    }
}
