package dev.mullion.server.output;

import dev.mullion.engine.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** A workbook of one sheet. A value is a number or a time there only if that keeps it exactly; text is never a formula. */
final class SheetPrinter implements Printer {
    private static final int MOST_ROWS = 1 << 20;
    private static final int LONGEST_TEXT = 32_767;
    private static final int DIGITS = 15;
    private static final int ROWS_HELD = 1_000;

    /** From March 1900, where spreadsheets agree with the calendar, and in whole milliseconds. */
    private static final Pattern TIME =
            Pattern.compile("(?!1[0-8]|1900-0[12]|0)\\d{4}-\\d\\d-\\d\\d( [\\d:]{8}(\\.\\d{1,3}0*)?)?");

    /** What XML cannot hold, and text that looks like the escape for that. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

    private final List<Heading> headings;
    private final Workbook book;
    private final Worksheet sheet;
    private int row;

    SheetPrinter(List<Heading> headings, OutputStream out) {
        this.headings = headings;
        book = new Workbook(out, "Mullion", null);
        sheet = book.newWorksheet("Result");
        sheet.freezePane(0, 1);
        for (int column = 0; column < headings.size(); column++) {
            text(column, headings.get(column).label());
            sheet.style(0, column).bold().set();
            sheet.width(column, headings.get(column).typeName().startsWith("TIMESTAMP") ? 24 : 16);
        }
    }

    @Override
    public void row(List<@Nullable String> values) throws IOException {
        if (++row == MOST_ROWS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a sheet holds " + (MOST_ROWS - 1) + " rows; use CSV or Parquet");
        }
        for (int column = 0; column < headings.size(); column++) {
            String value = values.get(column);
            if (value != null) {
                cell(column, value, headings.get(column));
            }
        }
        if (row % ROWS_HELD == 0) {
            sheet.flush();
        }
    }

    @Override
    public void end() throws IOException {
        book.finish();
    }

    private void cell(int column, String value, Heading heading) {
        boolean date = heading.typeName().equals("DATE");
        if (heading.isBoolean()) {
            sheet.value(row, column, Boolean.parseBoolean(value));
        } else if (heading.isNumber() && isExact(value, heading)) {
            sheet.value(row, column, new BigDecimal(value));
        } else if ((date || heading.typeName().equals("TIMESTAMP"))
                && TIME.matcher(value).matches()) {
            sheet.value(row, column, LocalDateTime.parse(date ? value + "T00:00" : value.replace(' ', 'T')));
            sheet.style(row, column)
                    .format(
                            date
                                    ? "yyyy-mm-dd"
                                    : value.contains(".") ? "yyyy-mm-dd hh:mm:ss.000" : "yyyy-mm-dd hh:mm:ss")
                    .set();
        } else {
            text(column, value);
        }
    }

    /** A sheet's numbers are doubles. */
    private static boolean isExact(String number, Heading heading) {
        return Character.isDigit(number.charAt(number.length() - 1))
                && (heading.typeName().equals("DOUBLE")
                        || new BigDecimal(number).stripTrailingZeros().precision() <= DIGITS);
    }

    private void text(int column, String value) {
        if (value.length() > LONGEST_TEXT) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a sheet's cell holds " + LONGEST_TEXT + " characters, and column "
                    + headings.get(column).label() + " has more; use CSV or Parquet");
        }
        sheet.inlineString(
                row,
                column,
                ESCAPED.matcher(value)
                        .replaceAll(found -> String.format(
                                Locale.ROOT, "_x%04X_", (int) found.group().charAt(0))));
    }
}
