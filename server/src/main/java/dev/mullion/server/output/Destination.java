package dev.mullion.server.output;

import java.io.IOException;
import java.util.List;

/** Where the results and warnings of statements go. */
public interface Destination {
    /**
     * The printer for the next result.
     *
     * @param plan whether the rows are the lines of a plan
     */
    Printer next(List<Heading> headings, boolean plan) throws IOException;

    /** Passes on what has been printed, before a wait for more. */
    void flush() throws IOException;

    void warn(String warning);
}
