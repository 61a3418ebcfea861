package dev.mullion.integration.benchmark;

import dev.mullion.integration.tpch.TpchData;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One row of the table. Every contender is given the same text.
 *
 * @param text of each run, by its number
 * @param target how many times as fast as Trino Mullion should be
 */
record Workload(String name, String title, IntFunction<String> text, double target, Set<Trait> traits) {
    enum Trait {
        /** Mullion runs it with {@code pushdown = 'never'}. */
        NEVER_PUSHED,
        /** Mullion should also take at most twice the time of direct JDBC. */
        NEAR_DIRECT,
        /** Which rows make the top depends on the scale of the average, so only the averages are compared. */
        RANKED_BY_AVERAGE,
        TPCH
    }

    private static final String AVERAGES = """
            SELECT * FROM (
              SELECT id, ticker, t, price, qty,
                AVG(price) OVER (PARTITION BY ticker ORDER BY t ROWS BETWEEN %d PRECEDING AND CURRENT ROW) AS average
              FROM ticks) w
            """;

    static final String TOP_TEN = AVERAGES.formatted(19) + "ORDER BY average DESC, id LIMIT 10";

    /** The bound lies where rounding to two decimals moves no average across it. */
    private static final String ABOVE = AVERAGES.formatted(19) + "WHERE average >= 120.005";

    private static final String JOINED = " FROM ticks JOIN names ON ticks.ticker = names.ticker ";

    static List<Workload> all() {
        List<Workload> all = new ArrayList<>(List.of(
                of(
                        "a",
                        "3-row average of one ticker",
                        AVERAGES.formatted(2) + "WHERE ticker = 'T042'",
                        8,
                        Trait.NEAR_DIRECT),
                of("b", "20-row average, top 10", TOP_TEN, 2, Trait.RANKED_BY_AVERAGE),
                of("c", "20-row average, filtered on its result", ABOVE, 1.5),
                of("c", "the same with `pushdown = 'never'`", ABOVE, 3, Trait.NEVER_PUSHED),
                of("d", "1,000-row MAX, summed", summedMaximum("ticks", 1000), 10),
                of(
                        "e",
                        "join to names, summed by sector",
                        "SELECT sector, SUM(price * qty) AS turnover" + JOINED + "GROUP BY sector",
                        3),
                new Workload(
                        "f",
                        "look-up by a new id each time",
                        run -> "SELECT * FROM ticks WHERE id = " + (1 + run * 7919L % 2_000_000),
                        40,
                        Set.of()),
                of("g", "10-row sum by time, first 100", """
                        SELECT id, t, SUM(qty) OVER (ORDER BY t ROWS BETWEEN 9 PRECEDING AND CURRENT ROW) AS total
                        FROM ticks ORDER BY t LIMIT 100""", 200),
                of("h", "300,000 rows to the client", "SELECT * FROM ticks WHERE id <= 300000", 1.5),
                of(
                        "i",
                        "join to one sector, 100,000 rows",
                        "SELECT id, ticks.ticker, t, price, qty, sector" + JOINED + "WHERE sector = 'sector 7'",
                        2)));
        IntStream.rangeClosed(1, 22)
                .mapToObj(number -> of("j" + number, "TPC-H Q" + number, TpchData.query(number), 0.8, Trait.TPCH))
                .forEach(all::add);
        return all;
    }

    static String summedMaximum(String table, int frame) {
        return """
                SELECT SUM(highest) AS total FROM (
                  SELECT MAX(price) OVER (PARTITION BY ticker ORDER BY t ROWS BETWEEN %d PRECEDING AND CURRENT ROW) AS highest
                  FROM %s) w""".formatted(frame - 1, table);
    }

    static Workload of(String name, String title, String text, double target, Trait... traits) {
        return new Workload(name, title, run -> text, target, Set.of(traits));
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** {@code j} stands for all of TPC-H. */
    boolean isNamed(String chosen) {
        return name.equals(chosen) || (is(Trait.TPCH) && chosen.equals("j"));
    }
}
