package dev.mullion.server.output;

import dev.mullion.engine.error.ErrorCode;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** The choices of {@code --format}. */
public enum Format {
    TABLE,
    CSV,
    JSON,
    JSONL,
    PARQUET,
    XLSX;

    /** Whether it is no text, and so goes only to a file, which holds one result. */
    public boolean isBinary() {
        return this == PARQUET || this == XLSX;
    }

    /**
     * A printer, which writes nothing before its first row or its end.
     *
     * @param plan whether the rows are the lines of a plan
     * @param verbatim whether CSV keeps text as it is, though a spreadsheet would run it as a formula
     */
    public Printer printer(List<Heading> headings, boolean plan, boolean verbatim, Writer out) {
        return switch (this) {
            case TABLE -> plan ? new PlanPrinter(out) : new TablePrinter(headings, out);
            case CSV -> new CsvPrinter(headings, verbatim, out);
            case JSON, JSONL -> new JsonPrinter(headings, this == JSON, out);
            case PARQUET, XLSX -> throw ErrorCode.CONFIG.error("the format " + this + " needs run's --output FILE");
        };
    }

    /** Whether an empty line stands between two results. */
    public boolean separatesResults() {
        return this == TABLE || this == CSV;
    }

    /** As it is typed, for help and completion. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
