package dev.mullion.connectors.file.format;

import java.io.IOException;

/** Reads the records of one format. */
interface RecordParser {
    /**
     * Fills the row with the next record; false at the end.
     *
     * @throws Malformed for a fault in the text
     */
    boolean read(Row row) throws IOException;

    /** The line that reading has reached. */
    long line();
}
