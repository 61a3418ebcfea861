package dev.mullion.server.output;

import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** The choices of {@code --format}. */
public enum Format {
    TABLE,
    CSV,
    JSON,
    JSONL;

    /**
     * A printer, which writes nothing before its first row or its end.
     *
     * @param plan whether the rows are the lines of a plan
     */
    public Printer printer(List<Heading> headings, boolean plan, Writer out) {
        return switch (this) {
            case TABLE -> plan ? new PlanPrinter(out) : new TablePrinter(headings, out);
            case CSV -> new CsvPrinter(headings, out);
            case JSON, JSONL -> new JsonPrinter(headings, this == JSON, out);
        };
    }

    /** As it is typed, for help and completion. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
