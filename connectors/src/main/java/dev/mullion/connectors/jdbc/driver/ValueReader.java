package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.batch.Batch;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads one column of a result. */
@FunctionalInterface
public interface ValueReader {
    /** The current row's value, in the Java class of the planned kind; throws {@link UnfitValue} if it has none there. */
    @Nullable
    Object read(ResultSet rows) throws SQLException;

    /** Sets the value in a batch's last row; a reader that can does so without making an object. */
    default void copy(ResultSet rows, Batch batch, int column) throws SQLException {
        batch.set(column, read(rows));
    }
}
