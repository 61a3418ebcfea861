package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.engine.source.ChangeLog;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One database's triggers. They fill a log of three columns: {@code id}, {@code moment}, and {@code note}, which is
 * NULL where the moment is known.
 */
public interface Triggers {
    /** The id of the row that is no entry, and has the position for its note. */
    long POSITION_ROW = -1;

    /** The note of a change whose time is unknown. */
    long UNTIMED = 1;

    /** The note that TRUNCATE leaves. */
    long TRUNCATED = 2;

    /** A watch, with its names as the database spells them. */
    record Site(ChangeLog.Watch watch, Dialect dialect) {
        public String logName() {
            return WritableDatabase.LOG_PREFIX + watch.id();
        }

        public String log() {
            return dialect.tableName(watch.schema(), logName());
        }

        public String table() {
            return dialect.tableName(watch.schema(), watch.table());
        }

        public String insertPositionRow() {
            return "INSERT INTO " + log() + " (id, note) VALUES (" + POSITION_ROW + ", 0)";
        }

        public String triggerName(String event) {
            return logName() + "_" + event.toLowerCase(Locale.ROOT);
        }

        /** For a database that names a trigger within a schema, not within its table. */
        public String dropTrigger(String event) {
            return "DROP TRIGGER IF EXISTS " + dialect.tableName(watch.schema(), triggerName(event));
        }
    }

    /** See {@link ChangeLog.Changes#signature} and {@link ChangeLog.Changes#gap}. */
    record Soundness(String signature, Optional<String> gap) {
        public static final Soundness BROKEN = new Soundness(
                "broken",
                Optional.of(
                        "its triggers have been dropped, disabled or outdated; ENABLE INVALIDATION installs them again"));
    }

    /** The statements that make the log, with its position row, and the triggers. */
    List<String> install(WriteConnection loan, Site site, Optional<NativeColumn> time, long cellMicros);

    /** The statements that remove them, triggers first; each does nothing if its object is gone. */
    List<String> remove(Site site);

    /** Whether the triggers are still those that were installed, and what they miss. */
    Soundness soundness(WriteConnection loan, Site site, Optional<NativeColumn> time);

    /** The start of a statement that deletes from the log by id, and waits for no other row. */
    default String deleteFrom(Site site) {
        return "DELETE FROM " + site.log();
    }

    /** What a row-level trigger inserts after the log's name, for its OLD row, its NEW row or both. */
    static String entry(Site site, Optional<NativeColumn> time, String event) {
        if (time.isEmpty()) {
            return " (note) VALUES (" + UNTIMED + ")";
        }
        String column = site.dialect().quote(time.get().name());
        List<String> rows =
                event.equals("UPDATE") ? List.of("OLD", "NEW") : List.of(event.equals("INSERT") ? "NEW" : "OLD");
        return rows.stream()
                .map(row -> "(" + row + "." + column + ")")
                .collect(Collectors.joining(", ", " (moment) VALUES ", ""));
    }
}
