package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.differential.generate.Dice;
import dev.mullion.plan.Each;
import org.junit.jupiter.api.Test;

/** Random queries give the reference's answers through PostgreSQL's protocol too, in text and in binary. */
class OverPostgreSqlProtocolTest {
    @Test
    void randomQueries() {
        Target duckDb = Each.first(Target.all(), target -> target.name().equals("duckdb"))
                .orElseThrow();
        try (Comparison comparison = new Comparison(duckDb, true, _line -> {})) {
            for (int number = 0; number < 60; number++) {
                comparison.run(Case.of(number % 3 == 0 ? number : Dice.FIRST_TYPED + number), false);
            }
            assertThat(comparison.reports()).as(comparison.summary()).isEmpty();
        }
    }
}
