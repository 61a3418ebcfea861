package dev.mullion.server.output;

import dev.mullion.plan.Each;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people. Rows are held a page at a time to measure them; a later page may widen a column. */
final class TablePrinter implements Printer {
    private static final int PAGE_ROWS = 10_000;
    private static final int PAGE_CHARACTERS = 1 << 20;

    /** A longer value is printed whole and pushes its own line out, so that it does not pad every other line. */
    private static final int MAX_WIDTH = 500;

    /** A floating-point number with a larger exponent keeps it. */
    private static final int MAX_PLAIN_EXPONENT = 20;

    private final List<Heading> headings;
    private final Writer out;
    private final List<String> labels;
    private final int[] widths;
    private final List<List<String>> page = new ArrayList<>();
    private long pageCharacters;
    private long rows;
    private boolean started;

    TablePrinter(List<Heading> headings, Writer out) {
        this.headings = headings;
        this.out = out;
        labels = Each.map(headings, heading -> TerminalText.visible(heading.label()));
        widths = labels.stream().mapToInt(TerminalText::width).toArray();
    }

    @Override
    public void row(List<@Nullable String> values) throws IOException {
        List<String> cells = new ArrayList<>(widths.length);
        for (int column = 0; column < widths.length; column++) {
            String cell = cell(values.get(column), headings.get(column));
            widths[column] = Math.max(widths[column], Math.min(MAX_WIDTH, TerminalText.width(cell)));
            pageCharacters += cell.length() + 1;
            cells.add(cell);
        }
        page.add(cells);
        rows++;
        if (page.size() == PAGE_ROWS || pageCharacters >= PAGE_CHARACTERS) {
            printPage();
        }
    }

    @Override
    public void catchUp() throws IOException {
        printPage();
    }

    @Override
    public void end() throws IOException {
        printPage();
        out.write("(" + rows + (rows == 1 ? " row)\n" : " rows)\n"));
        out.flush();
    }

    private void printPage() throws IOException {
        if (!started) {
            started = true;
            printLine(labels);
            printLine(Arrays.stream(widths).mapToObj("─"::repeat).toList());
        }
        for (List<String> cells : page) {
            printLine(cells);
        }
        page.clear();
        pageCharacters = 0;
    }

    private void printLine(List<String> cells) throws IOException {
        StringJoiner line = new StringJoiner("  ", " ", "");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - TerminalText.width(cell)));
            line.add(headings.get(column).isNumber() ? padding + cell : cell + padding);
        }
        out.write(line.toString().stripTrailing());
        out.write('\n');
    }

    private static String cell(@Nullable String value, Heading heading) {
        if (value == null) {
            return "NULL";
        }
        if (!heading.isNumber() || value.indexOf('.') < 0) {
            return TerminalText.visible(value);
        }
        BigDecimal number = new BigDecimal(value).stripTrailingZeros();
        boolean extreme = value.contains("E") && Math.abs(number.precision() - number.scale()) > MAX_PLAIN_EXPONENT;
        return extreme ? value.replace(".0E", "E") : number.toPlainString();
    }
}
