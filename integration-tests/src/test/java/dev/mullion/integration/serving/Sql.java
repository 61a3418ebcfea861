package dev.mullion.integration.serving;

import dev.mullion.integration.database.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.calcite.avatica.AvaticaSqlException;
import org.postgresql.PGConnection;

/** What these tests do as clients. */
public final class Sql {
    /** Only so that a fault ends a test rather than hangs it. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Sql() {}

    /** Each row as its values between spaces; none for a statement that gives no rows. */
    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // PostgreSQL's driver gives each statement of a script its own result, and a SET may come first.
            boolean given = statement.execute(sql) || (isPostgres(connection) && statement.getMoreResults());
            return given ? rows(statement.getResultSet()) : List.of();
        }
    }

    public static List<String> rows(ResultSet result) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (result.next()) {
            StringJoiner line = new StringJoiner(" ");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                line.add(result.getString(column));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    /** The rows, or else the server's message. */
    public static String outcome(Connection connection, String sql) {
        try {
            return String.join("\n", rows(connection, sql));
        } catch (SQLException | RuntimeException failure) {
            return said(failure);
        }
    }

    /** The server's message without the driver's, which quotes the statement. */
    static String said(Throwable failure) {
        // Of a failure to prepare, Avatica's driver keeps the server's words only here.
        String message = failure instanceof AvaticaSqlException remote
                        && remote.getMessage().contains("while preparing SQL")
                ? remote.getStackTraces().get(0)
                : String.valueOf(failure.getMessage());
        return message.replaceFirst("(?s)^(?:.*Remote driver error: |ERROR: )", "");
    }

    public static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("this never came about: " + what);
            }
            Thread.sleep(20);
        }
    }

    /** How many of Mullion's sessions in that PostgreSQL database meet a condition on pg_stat_activity. */
    public static int sessions(TestDatabase database, String condition) throws SQLException {
        try (Connection direct = database.connect()) {
            return Integer.parseInt(rows(
                            direct,
                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                                    + " AND application_name = 'Mullion' AND " + condition)
                    .get(0));
        }
    }

    /** Reads on from a result of 1, 2, 3 and so on whose first row has been read, and gives the last. */
    public static long countOn(ResultSet numbers) throws SQLException {
        long last = 1;
        while (numbers.next()) {
            if (numbers.getLong(1) != ++last) {
                throw new AssertionError("row " + last + " is " + numbers.getLong(1));
            }
        }
        return last;
    }

    static boolean isPostgres(Connection connection) throws SQLException {
        return connection.isWrapperFor(PGConnection.class);
    }
}
