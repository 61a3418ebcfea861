package dev.mullion.integration.benchmark;

import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the second hop costs PostgreSQL's driver: the same work by turns, through Mullion and straight to the database. */
record BesideDirect(String mullionUrl, String directUrl) {
    private static final int ROUNDS = 30;
    private static final int LOOK_UPS = 2_000;
    private static final int ROWS = 300_000;

    /** One turn's time in milliseconds. */
    private interface Turn {
        double take(Connection connection) throws SQLException;
    }

    String prepared() {
        return measure("A prepared look-up", BesideDirect::medianLookUp, 3);
    }

    String bulk() {
        return measure("300,000 rows, each value read and dropped", BesideDirect::readRows, 1.3);
    }

    /** The last third of the rounds count. */
    private String measure(String what, Turn turn, double target) {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        try (Connection mullion = DriverManager.getConnection(mullionUrl);
                Connection direct = DriverManager.getConnection(directUrl)) {
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(turn.take(mullion));
                theirs.add(turn.take(direct));
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        double through = Quantiles.median().compute(ours.subList(ROUNDS * 2 / 3, ROUNDS));
        double straight = Quantiles.median().compute(theirs.subList(ROUNDS * 2 / 3, ROUNDS));
        return String.format(
                Locale.ROOT,
                "- %s: Mullion %.3f ms, direct %.3f ms; %.2fx, and the target of %.1fx is %s",
                what,
                through,
                straight,
                through / straight,
                target,
                through <= target * straight ? "met" : "**missed**");
    }

    private static double medianLookUp(Connection connection) throws SQLException {
        List<Double> times = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM ticks WHERE id = ?")) {
            for (int run = 0; run < LOOK_UPS; run++) {
                long id = 1 + run * 7919L % Databases.TICKS;
                long start = System.nanoTime();
                statement.setLong(1, id);
                try (ResultSet rows = statement.executeQuery()) {
                    Verify.verify(rows.next() && rows.getLong(1) == id && !rows.next());
                }
                times.add((System.nanoTime() - start) / 1e6);
            }
        }
        return Quantiles.median().compute(times);
    }

    /** Row h keeps the values to compare them, and much of its time is then the client's collector's. */
    private static double readRows(Connection connection) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery(Workload.named("h").text().apply(0))) {
            int width = rows.getMetaData().getColumnCount();
            long values = 0;
            while (rows.next()) {
                for (int column = 1; column <= width; column++) {
                    values += rows.getObject(column) == null ? 0 : 1;
                }
            }
            Verify.verify(values == (long) ROWS * width);
        }
        return (System.nanoTime() - start) / 1e6;
    }
}
