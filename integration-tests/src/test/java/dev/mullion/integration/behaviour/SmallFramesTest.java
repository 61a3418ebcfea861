package dev.mullion.integration.behaviour;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Each;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every ROWS frame of a few rows, among them those that end before they begin, beside a count by hand. */
class SmallFramesTest {
    private static final int ROWS = 9;

    /** In the order in which SQL lets one follow another, each with the row that it means, from the current one. */
    private static final List<Map<String, Integer>> BOUNDS = List.of(
            Map.of("UNBOUNDED PRECEDING", -ROWS),
            Map.of("3 PRECEDING", -3, "1 PRECEDING", -1, "0 PRECEDING", 0),
            Map.of("CURRENT ROW", 0),
            Map.of("0 FOLLOWING", 0, "1 FOLLOWING", 1, "3 FOLLOWING", 3),
            Map.of("UNBOUNDED FOLLOWING", ROWS));

    @ParameterizedTest
    @MethodSource("dev.mullion.integration.database.TestDatabases#names")
    void eachHoldsTheRowsBetweenItsBounds(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable(
                "t", "n INTEGER, v INTEGER", String.join(", ", Each.index(ROWS, n -> "(" + n + ", " + value(n) + ")")));
        SoftAssertions softly = new SoftAssertions();
        try (Federation federation = new Federation(database.config("db", Map.of("windows", true)))) {
            for (int first = 0; first < BOUNDS.size() - 1; first++) {
                for (Map<String, Integer> ends : BOUNDS.subList(Math.max(1, first), BOUNDS.size())) {
                    BOUNDS.get(first)
                            .forEach((start, from) -> ends.forEach((end, to) -> {
                                for (String function : List.of("SUM", "COUNT", "AVG", "MIN", "LAST_VALUE")) {
                                    String query =
                                            "SELECT %s(v) OVER (ORDER BY n ROWS BETWEEN %s AND %s) FROM db.t ORDER BY n"
                                                    .formatted(function, start, end);
                                    softly.assertThat(federation.rows("always", query))
                                            .as(query)
                                            .isEqualTo(String.join(
                                                    ", ", Each.index(ROWS, n -> over(function, n + from, n + to))));
                                }
                            }));
                }
            }
        }
        softly.assertAll();
    }

    /** Every average of these is whole. */
    private static Integer value(int row) {
        return row % 4 == 1 ? null : 2520 * (row - 2);
    }

    private static String over(String function, int from, int to) {
        int last = Math.min(ROWS - 1, to);
        List<Integer> frame = IntStream.rangeClosed(Math.max(0, from), last)
                .boxed()
                .map(SmallFramesTest::value)
                .filter(Objects::nonNull)
                .toList();
        if (function.equals("COUNT") || frame.isEmpty()) {
            return function.equals("COUNT") ? Integer.toString(frame.size()) : "NULL";
        }
        int sum = frame.stream().mapToInt(Integer::intValue).sum();
        return Federation.text(
                switch (function) {
                    case "SUM" -> Integer.valueOf(sum);
                    case "AVG" -> Integer.valueOf(sum / frame.size());
                    case "MIN" -> Collections.min(frame);
                    default -> value(last);
                });
    }
}
