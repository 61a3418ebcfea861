package dev.mullion.server.output;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one result. A result that fails never gets its {@link #end}. */
public interface Printer {
    /** Takes the text of each value, or null for NULL. */
    void row(List<@Nullable String> values) throws IOException;

    /** Writes the rows that it holds back, since the next may be long in coming. */
    default void catchUp() throws IOException {}

    void end() throws IOException;
}
