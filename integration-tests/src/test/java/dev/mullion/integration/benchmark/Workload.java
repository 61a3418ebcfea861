package dev.mullion.integration.benchmark;

import dev.mullion.integration.tpch.TpchData;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One row of the table. Every contender is given the same text.
 *
 * @param text of each run, by its number
 * @param target how many times as fast as Trino Mullion should be; 0 for no target
 */
record Workload(String name, String title, IntFunction<String> text, double target, Set<Trait> traits) {
    enum Trait {
        /** Much of its time goes to the client's protocol, so it runs over Avatica and by direct JDBC too. */
        CLIENT_BOUND,

        /** It is a look-up, or one source answers it whole, so it may be somewhat behind the FDW peer. */
        WHOLE,

        /** It should take at most twice DuckDB's time on a local copy, with that of reading its {@link Workload#inputs}. */
        NEAR_LOCAL,

        MONGODB,
        /** Mullion should also take at most twice the time of direct JDBC. */
        NEAR_DIRECT,
        /** Which rows make the top depends on the scale of the average, so only the averages are compared. */
        RANKED_BY_AVERAGE,
        TPCH
    }

    /** These read only PostgreSQL's tables, and it can answer them whole. */
    private static final Set<Integer> TPCH_OF_ONE_SOURCE = Set.of(1, 4, 6, 12, 14, 17, 19);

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

    private static final String RUNNING = """
        SELECT id, total FROM (SELECT id, SUM(amount) OVER (PARTITION BY kind ORDER BY id ROWS 19 PRECEDING) AS total FROM %s) w
        ORDER BY total DESC, id LIMIT 10""";

    static List<Workload> all() {
        List<Workload> all = new ArrayList<>(List.of(
                of(
                        "a",
                        "3-row average of one ticker",
                        AVERAGES.formatted(2) + "WHERE ticker = 'T042'",
                        8,
                        Trait.NEAR_DIRECT,
                        Trait.CLIENT_BOUND,
                        Trait.WHOLE),
                of("b", "20-row average, top 10", TOP_TEN, 4.5, Trait.RANKED_BY_AVERAGE),
                of("c", "20-row average, filtered on its result", ABOVE, 4.5),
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
                        Set.of(Trait.CLIENT_BOUND, Trait.WHOLE)),
                of("g", "10-row sum by time, first 100", """
                        SELECT id, t, SUM(qty) OVER (ORDER BY t ROWS BETWEEN 9 PRECEDING AND CURRENT ROW) AS total
                        FROM ticks ORDER BY t LIMIT 100""", 200, Trait.CLIENT_BOUND, Trait.WHOLE),
                of(
                        "h",
                        "300,000 rows to the client",
                        "SELECT * FROM ticks WHERE id <= 300000",
                        1.5,
                        Trait.CLIENT_BOUND,
                        Trait.WHOLE),
                of(
                        "i",
                        "join to one sector, 100,000 rows",
                        "SELECT id, ticks.ticker, t, price, qty, sector" + JOINED + "WHERE sector = 'sector 7'",
                        2,
                        Trait.CLIENT_BOUND),
                of("k", "latest row per key", """
        SELECT id, ticker, t, price FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY ticker ORDER BY t DESC) AS n FROM ticks) w
        WHERE n = 1""", 0),
                of("l", "three windows with different orders", """
        SELECT SUM(a), SUM(b), SUM(c) FROM (SELECT SUM(qty) OVER (PARTITION BY ticker ORDER BY t ROWS 9 PRECEDING) AS a,
          RANK() OVER (PARTITION BY ticker ORDER BY price) AS b, LAG(qty) OVER (PARTITION BY qty ORDER BY id) AS c FROM ticks) w""", 0),
                of(
                        "m",
                        "two COUNT(DISTINCT) by key",
                        "SELECT ticker, COUNT(DISTINCT price), COUNT(DISTINCT qty) FROM ticks GROUP BY 1",
                        0),
                of(
                        "n",
                        "AVG and MAX by day and key",
                        "SELECT date_trunc('day', t), ticker, AVG(price), MAX(price) FROM ticks GROUP BY 1, 2",
                        0,
                        Trait.WHOLE),
                of("o", "SUM by key", "SELECT ticker, SUM(qty) FROM ticks GROUP BY 1", 0, Trait.WHOLE),
                of("p", "MySQL: SUM by key", "SELECT kind, SUM(amount) FROM events GROUP BY 1", 0),
                of("q", "MySQL: 20-row sum, top 10", RUNNING.formatted("events"), 0),
                of("r", "MongoDB: SUM by key", "SELECT kind, SUM(amount) FROM clicks GROUP BY 1", 0, Trait.MONGODB),
                of("s", "MongoDB: 20-row sum, top 10", RUNNING.formatted("clicks"), 0, Trait.MONGODB),
                of(
                        "t",
                        "MongoDB: every row, sorted",
                        "SELECT id, amount FROM clicks ORDER BY amount, id",
                        0,
                        Trait.MONGODB),
                of("u", "star join of 12 tables in three sources", star(), 0, Trait.NEAR_LOCAL, Trait.MONGODB),
                of("v", "each total against its group's average", """
        WITH totals AS (SELECT ticker, date_trunc('day', t) AS d, SUM(qty) AS total FROM ticks GROUP BY 1, 2)
        SELECT ticker, d, total FROM totals a WHERE total > 1.1 * (SELECT AVG(total) FROM totals b WHERE b.ticker = a.ticker)""", 0, Trait.NEAR_LOCAL)));
        IntStream.rangeClosed(1, 22)
                .mapToObj(number -> of(
                        "j" + number,
                        "TPC-H Q" + number,
                        TpchData.query(number),
                        1.5,
                        TPCH_OF_ONE_SOURCE.contains(number)
                                ? new Trait[] {Trait.TPCH, Trait.WHOLE}
                                : new Trait[] {Trait.TPCH}))
                .forEach(all::add);
        return all;
    }

    /** Among its conditions are two inequalities between dimensions. */
    private static String star() {
        return "SELECT dim1.label, dim5.label, dim9.label, COUNT(*), SUM(amount) FROM sales "
                + String.join(
                        " ",
                        Each.index(
                                Databases.DIMENSIONS,
                                index -> "JOIN dim%1$d ON dim%1$d.id = k%1$d".formatted(index + 1)))
                + " WHERE dim2.weight < dim6.weight AND dim10.weight <> dim3.weight AND dim11.weight > 1 AND dim7.weight + dim4.weight > dim8.weight GROUP BY 1, 2, 3";
    }

    /** For a row that is held to a local copy, a query that only reads what it reads, when nothing is pushed. */
    String inputs() {
        return name.equals("v")
                ? "SELECT MAX(ticker), MAX(t), MAX(qty) FROM ticks"
                : "SELECT MAX(amount + "
                        + String.join(" + ", Each.index(Databases.DIMENSIONS, index -> "k" + (index + 1)))
                        + ") FROM sales "
                        + String.join(
                                " ",
                                Each.index(
                                        Databases.DIMENSIONS,
                                        index -> "UNION ALL SELECT MAX(id + weight) FROM dim" + (index + 1)));
    }

    static Workload named(String name) {
        return Each.first(all(), workload -> workload.name().equals(name)).orElseThrow();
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
