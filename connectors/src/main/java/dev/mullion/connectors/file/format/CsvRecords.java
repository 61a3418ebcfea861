package dev.mullion.connectors.file.format;

import com.google.common.collect.Comparators;
import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.file.format.Cell.Token;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The rows of a CSV or TSV file, each cell named by the header. */
final class CsvRecords implements RecordParser {
    private static final Pattern TOTAL = Pattern.compile("(?i)(?:grand |sub)?totals?:?|sum:?");
    private static final Pattern PERIOD = Pattern.compile("(?:19|20)\\d\\d(?:-\\d\\d){0,2}");

    /** Text that CSV would take for a number or a truth value. One that starts as a date does is left to be read as one. */
    private static final Pattern VALUE_LIKE = Pattern.compile(
            "(?is)(?!\\d+[-/. ]\\w+[-/. ]\\d)\\s*[-+(\\u2212]?[.,]?\\d.*|true|false|nan|[-+]?inf(?:inity)?");

    private final Lines lines;
    private final CsvSplitter fields;
    private final ReadFindings findings;
    private final boolean doubtsTotals;

    /** Whether it is a sheet's text, in which the quoted cells are those that the sheet has as text. */
    private final boolean typed;

    private final List<String> names = new ArrayList<>();

    /** How many columns there are up to the last that the header names. */
    private int named;

    /** A file that quotes every value cannot mean empty text by {@code ""}. */
    private boolean quotesEverything;

    private boolean firstRowWaits;
    private long totalLine;

    /** Of the first of the latest rows, if they stand after a gap and have only their first cell, as notes do. */
    private long noteLine;

    private boolean afterGap;
    private long remaining;

    /** Takes the rows that {@link #count} found, where the last are to be left out. */
    CsvRecords(Lines lines, CsvLayout layout, FileConfig config, long rows, ReadFindings findings) throws IOException {
        this.remaining = rows - config.footerRows().orElse(0);
        this.doubtsTotals = config.footerRows().isEmpty();
        this.typed = config.format().equals(Optional.of(FileConfig.Format.XLSX));
        this.lines = lines;
        this.fields = new CsvSplitter(lines, layout.delimiter(), config.trim(), config, findings);
        this.findings = findings;
        skipTitle(layout, config.skipRows().isEmpty());
        boolean header = config.header().orElse(true);
        if (firstRow()) {
            readNames(header);
            firstRowWaits = !header;
            if (config.header().isEmpty() && mayBeData(fields.texts())) {
                findings.doubt("has a number or a date in its header on line " + fields.line()
                        + "; say header: false if that line is data, or header: true");
            }
            if (header) {
                skipRestOfHeader(layout, config.headerRows());
            }
        } else {
            findings.obstruct("is empty");
            findings.warn("is empty");
        }
        findings.setLayout(new ReadFindings.Layout.Delimited(layout.delimiter(), header, List.copyOf(names)));
    }

    @Override
    public boolean read(Row row) throws IOException {
        if (!firstRowWaits && !nextFilled()) {
            if (totalLine > 0 && doubtsTotals) {
                findings.doubt("ends with what looks like a row of totals, on line " + totalLine
                        + "; set footer_rows: 1 to leave it out, or footer_rows: 0 if it is data");
            } else if (noteLine > 0 && doubtsTotals) {
                findings.doubt("ends with what looks like a note, from line " + noteLine
                        + "; set footer_rows to the number of such rows, or footer_rows: 0 if they are data");
            }
            return false;
        }
        firstRowWaits = false;
        checkWidth();
        row.begin(fields.line());
        for (int field = 0; field < Math.min(fields.size(), names.size()); field++) {
            Cell cell = row.add();
            if (!fields.isEmpty(field)) {
                fields.copy(field, names.get(field), cell);
                if (typed
                        && fields.isQuoted(field)
                        && VALUE_LIKE.matcher(cell.text()).matches()) {
                    cell.set(names.get(field), Token.STRING, cell.text());
                }
            } else if (fields.isQuoted(field) && !quotesEverything) {
                cell.set(names.get(field), Token.UNTYPED, "");
                cell.markUnportable();
            } else {
                cell.set(names.get(field), Token.NULL, lines.bytes(), 0, 0);
            }
        }
        if (afterGap || noteLine > 0) {
            boolean alone = row.size() > 1
                    && IntStream.range(1, row.size())
                            .allMatch(cell -> row.cell(cell).token() == Token.NULL)
                    && !CsvLayout.looksLikeValue(row.cell(0).text());
            noteLine = !alone ? 0 : noteLine > 0 ? noteLine : row.line();
            afterGap = false;
        }
        Cell first = row.cell(0);
        boolean likely = first.end() > first.start() && "TtSsGg".indexOf(first.bytes()[first.start()]) >= 0;
        totalLine = likely && TOTAL.matcher(first.text()).matches() ? row.line() : 0;
        return true;
    }

    @Override
    public long line() {
        return lines.number();
    }

    /** How many rows the text has that are not blank, from its header on. */
    static long count(Lines lines, CsvLayout layout, FileConfig config) throws IOException {
        CsvSplitter fields = new CsvSplitter(lines, layout.delimiter(), true, config, new ReadFindings());
        for (long line = 0; line < layout.linesAbove(); line++) {
            lines.next();
        }
        for (long rows = 0; ; ) {
            try {
                if (!fields.next()) {
                    return rows;
                }
                rows += fields.isBlank() ? 0 : 1;
            } catch (MalformedInput fault) {
                if (!fault.skippable) {
                    throw fault;
                }
                rows++;
            }
        }
    }

    private void skipTitle(CsvLayout layout, boolean guessed) throws IOException {
        long count = layout.linesAbove();
        boolean title = false;
        while (lines.number() < count && lines.next()) {
            findings.obstruct("has lines above its header");
            title |= !lines.isBlank() && !lines.text().matches("(?i)\"?sep=.*");
        }
        if (layout.doubtful()) {
            findings.doubt("may have a title above a header on line " + (count + 1)
                    + ", or a header with few names; set skip_rows: " + count + " for the one, or skip_rows: 0");
        } else if (title && guessed) {
            findings.warn("has its header on line " + (count + 1) + ", and what stands above was left out; skip_rows: "
                    + count + " confirms that, and skip_rows: 0 reads from the top");
        }
    }

    private void skipRestOfHeader(CsvLayout layout, Optional<Integer> rows) throws IOException {
        if (rows.isEmpty() && layout.mayHaveUnits()) {
            findings.doubt("has what looks like a row of units below its header on line " + fields.line()
                    + "; set header_rows: 2 to leave it out, or header_rows: 1 if it is data");
        }
        for (int row = 1; row < rows.orElse(1) && firstRow(); row++) {
            findings.obstruct("has a header of several rows");
        }
    }

    private boolean firstRow() throws IOException {
        try {
            return nextFilled();
        } catch (MalformedInput fault) {
            throw fault.skippable ? MalformedInput.input(fault.line, "in the header, " + fault.getMessage()) : fault;
        }
    }

    private boolean nextFilled() throws IOException {
        if (remaining <= 0) {
            findings.obstruct("has a footer");
            return false;
        }
        while (takeRow()) {
            if (!fields.isBlank()) {
                return true;
            }
            remaining++;
            afterGap = !names.isEmpty();
            findings.obstruct("has blank rows");
        }
        return false;
    }

    private boolean takeRow() throws IOException {
        remaining--;
        return fields.next();
    }

    /** Years or dates in their order name the columns of a table that is spread over time. */
    private static boolean mayBeData(List<String> first) {
        List<String> values = Each.filter(first, CsvLayout::looksLikeValue);
        boolean periods = values.size() > 1
                && values.size() < first.size()
                && values.stream().allMatch(PERIOD.asMatchPredicate())
                && (Comparators.isInStrictOrder(values, Comparator.naturalOrder())
                        || Comparators.isInStrictOrder(values, Comparator.reverseOrder()));
        return !values.isEmpty()
                && !(periods && (values.size() > 2 || values.get(0).length() == 4));
    }

    private void readNames(boolean header) {
        quotesEverything = IntStream.range(0, fields.size()).allMatch(fields::isQuoted);
        Set<String> taken = new HashSet<>();
        for (String text : fields.texts()) {
            String written = header ? text.replaceAll("[\\h\\v\\uFEFF]+", " ").strip() : "";
            String base = written.isEmpty() ? "column_" + (names.size() + 1) : written;
            String name = base;
            for (int copy = 2; !taken.add(ReadFindings.Layout.Delimited.key(name)); copy++) {
                name = base + "_" + copy;
            }
            names.add(name);
            named = header && written.isEmpty() ? named : names.size();
        }
    }

    private void checkWidth() {
        if (fields.size() == names.size()) {
            return;
        }
        if (fields.size() < named
                || !IntStream.range(names.size(), fields.size()).allMatch(fields::isEmpty)) {
            throw MalformedInput.record(
                    fields.line(),
                    "the row has " + fields.size() + (fields.size() == 1 ? " field" : " fields")
                            + " where the first has " + named
                            + " (if the layout was misjudged, set delimiter or skip_rows)");
        }
        findings.obstruct("has rows of different widths");
    }
}
