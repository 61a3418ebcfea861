package dev.mullion.engine.plan.physical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.language.bind.Fixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnyOrderTest {
    /** R is a million rows. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM (SELECT SUM(n) OVER (PARTITION BY n % 9 ORDER BY n) AS s FROM {R}) w WHERE s > 5 | true
            SELECT a.n FROM {R} a JOIN {R} b ON a.n = b.n                                                  | true
            SELECT n FROM {R} GROUP BY n                                                                   | true
            SELECT n + 1 FROM {R}                                                                          | false
            SELECT SUM(n) OVER (ORDER BY n DESC) FROM {R}                                                  | false
            SELECT n FROM {R} GROUP BY n ORDER BY n                                                        | false
            SELECT n + 1 FROM (SELECT n FROM {R} GROUP BY n ORDER BY n) g WHERE n > 5                      | false
            SELECT n FROM (SELECT n FROM {R} GROUP BY n LIMIT 500000) l GROUP BY n                         | false
            SELECT n FROM TABLE(SERIES(1, 1000)) GROUP BY n                                                | false
            """)
    void onlyALargeResultWithNoOrderSuits(String query, boolean suits) {
        assertThat(AnyOrder.suits(Fixtures.bind(query.replace("{R}", "TABLE(SERIES(1, 1000000))"))
                        .plan()))
                .isEqualTo(suits);
    }
}
