package dev.mullion.integration.benchmark;

import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A prepared look-up through PostgreSQL's driver, by turns through Mullion and straight to the database. */
final class PreparedLookUps {
    private static final int ROUNDS = 30;
    private static final int RUNS = 2_000;
    private static final double TARGET = 3;

    private PreparedLookUps() {}

    /** The last third of the rounds count. */
    static String measure(String mullionUrl, String directUrl) throws SQLException {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        try (Connection mullion = DriverManager.getConnection(mullionUrl);
                Connection direct = DriverManager.getConnection(directUrl)) {
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(median(mullion));
                theirs.add(median(direct));
            }
        }
        double through = Quantiles.median().compute(ours.subList(ROUNDS * 2 / 3, ROUNDS));
        double straight = Quantiles.median().compute(theirs.subList(ROUNDS * 2 / 3, ROUNDS));
        return String.format(
                Locale.ROOT,
                "- A prepared look-up: Mullion %.3f ms, direct %.3f ms; %.1fx, and the target of %.0fx is %s",
                through,
                straight,
                through / straight,
                TARGET,
                through <= TARGET * straight ? "met" : "**missed**");
    }

    private static double median(Connection connection) throws SQLException {
        List<Double> times = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM ticks WHERE id = ?")) {
            for (int run = 0; run < RUNS; run++) {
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
}
