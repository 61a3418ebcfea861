package dev.mullion.integration.benchmark;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How one execution of a query ended. */
sealed interface Run extends Serializable {
    record Answered(double millis, List<List<Object>> rows) implements Run {}

    record Failed(String reason) implements Run {}

    record TimedOut() implements Run {}

    /** Times a query from its text to its last value, reading every value as a client would. */
    static Run of(Statement statement, String query) {
        List<List<Object>> rows = new ArrayList<>();
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery(query)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                Object[] row = new Object[width];
                for (int column = 0; column < width; column++) {
                    row[column] = result.getObject(column + 1);
                }
                rows.add(Arrays.asList(row));
            }
        } catch (SQLException | RuntimeException failure) {
            return failed(failure);
        }
        return new Answered((System.nanoTime() - start) / 1e6, rows);
    }

    static Failed failed(Throwable failure) {
        String cause = Throwables.getRootCause(failure).toString();
        return new Failed(Ascii.truncate(cause.lines().findFirst().orElseThrow(), 160, "..."));
    }
}
