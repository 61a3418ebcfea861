package dev.mullion.engine.session;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.plan.Each;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement gives back. */
public sealed interface Result {
    /** A statement with no rows, such as SET or a definition, has taken effect. */
    record Done(long rowsWritten) implements Result {
        public Done() {
            this(0);
        }
    }

    /**
     * Rows, which the caller must close. The work starts with the first {@link BatchStream#next}, which may block.
     *
     * @param zone the zone in which to show instants
     * @param plan whether the rows are the lines of an EXPLAIN, in one column, and so are best printed bare
     */
    record Rows(List<ResultColumn> columns, BatchStream stream, ZoneId zone, boolean plan) implements Result {
        /** Rows that are already at hand. */
        public static Rows of(List<ResultColumn> columns, List<List<@Nullable Object>> rows, ZoneId zone) {
            return new Rows(columns, BatchStream.of(Each.map(columns, ResultColumn::type), rows), zone, false);
        }
    }
}
