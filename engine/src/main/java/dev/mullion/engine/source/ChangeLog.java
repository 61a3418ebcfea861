package dev.mullion.engine.source;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has a source's triggers note the times of the rows that change in a table. Thread-safe. */
public interface ChangeLog {
    /** A source that may have a change log. */
    interface Provider extends Source {
        /** Fails with the reason if the source may not be written, or is of a kind that has no triggers. */
        ChangeLog changeLog();
    }

    /**
     * One log of one table.
     *
     * @param id lower-case letters, digits and underscores, which name all that is installed
     */
    record Watch(String id, String schema, String table) {}

    /** What a log held at one moment. */
    interface Changes {
        /** Whether something changed whose time is unknown. */
        boolean everything();

        /** Whether the table was emptied. */
        boolean truncated();

        /** Differs from that of an earlier reading if the triggers may have been off, or the table altered, between. */
        String signature();

        /** Why the triggers do not see every change, if they do not. */
        Optional<String> gap();

        /** The last that was given to {@link #acknowledge}; at first 0. */
        long position();

        /** Whether there is nothing to acknowledge. */
        boolean isEmpty();

        /** Removes the very entries that were read, so none whose transaction was still open, and sets the position. */
        void acknowledge(long position);
    }

    static ChangeLog of(Source source) {
        if (source instanceof Provider provider) {
            return provider.changeLog();
        }
        throw ErrorCode.UNSUPPORTED.error("source " + source.name() + " has no triggers");
    }

    /**
     * Installs the log anew. Once this returns, every change that is not yet visible will be noted.
     *
     * @param column the time column; with none, any change is one of {@link Changes#everything}
     * @param cellMicros of the times in a cell this long, the least and the greatest are enough to note
     */
    void install(Watch watch, Optional<String> column, long cellMicros);

    /** Reads the log, and hands each time in it, which may be NULL, to the consumer. A log that is gone has a gap. */
    Changes read(Watch watch, Optional<String> column, Consumer<@Nullable Object> times, QueryScope scope);

    /** Removes all that {@link #install} made, or what is left of it. */
    void remove(Watch watch);
}
