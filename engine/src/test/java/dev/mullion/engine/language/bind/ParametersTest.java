package dev.mullion.engine.language.bind;

import static dev.mullion.engine.language.bind.Fixtures.answer;
import static dev.mullion.engine.language.bind.Fixtures.bind;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.session.Engine;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ParametersTest {
    private static final Engine ENGINE = Fixtures.openEngine();

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @Test
    void textTakesTheTypeOfItsPlace() {
        assertThat(answer(ENGINE, "SELECT amount FROM sale WHERE sold > ? AND amount > ?", "2026-01-01", "300"))
                .isEqualTo("amount\n400");
    }

    @Test
    void valueKeepsItsOwnType() {
        assertThat(answer(ENGINE, "SELECT id FROM emp WHERE id < ?", new BigDecimal("1.4")))
                .isEqualTo("id\n1");
    }

    @Test
    void shapesLimitsFramesAndOffsets() {
        String sql = """
                SELECT SUM(amount) OVER (ORDER BY amount ROWS ? PRECEDING) AS a,
                  SUM(amount) OVER (ORDER BY sold RANGE ? PRECEDING) AS b,
                  SUM(amount) OVER (ORDER BY amount RANGE ? PRECEDING) AS c,
                  LAG(amount, ?) OVER (ORDER BY amount) AS d
                FROM sale ORDER BY amount LIMIT ? OFFSET ?""";
        assertThat(answer(ENGINE, sql, 1, "1 day", "99.5", 2L, "1", 2))
                .isEqualTo("a | b | c | d\n500 | 600 | 300 | 100");
    }

    @Test
    void preparingInfersTheTypesOfParametersAndResults() {
        BoundQuery bound = bind("""
                SELECT ?, amount + ?, NTILE(?) OVER (ORDER BY sold), MAX(sold) OVER (ORDER BY sold RANGE ? PRECEDING)
                FROM sale WHERE sold = ? AND ? IN (SELECT id FROM emp) LIMIT ?""");
        assertThat(bound.parameterTypes().stream().map(Types::name))
                .containsExactly("VARCHAR", "INTEGER", "BIGINT", "VARCHAR", "DATE", "INTEGER", "BIGINT");
        assertThat(Plans.columnTypes(bound.plan()).stream().map(Types::name))
                .containsExactly("VARCHAR", "INTEGER", "BIGINT", "DATE");
    }

    @Test
    void unionGivesAParameterItsType() {
        assertThat(bind("SELECT ? UNION SELECT sold FROM sale").parameterTypes())
                .containsExactly(Types.DATE);
    }

    @Test
    void refusesTheWrongNumberOfValues() {
        assertThat(answer(ENGINE, "SELECT ?, ?", 1)).startsWith("[INVALID_PARAMETER]");
    }

    @Test
    void refusesALimitThatIsNoCount() {
        assertThat(answer(ENGINE, "SELECT 1 LIMIT ?", -1))
                .endsWith("LIMIT must be a whole number of at least 0, not -1");
        assertThat(answer(ENGINE, "SELECT 1 LIMIT ?", "ten")).endsWith("LIMIT must be a number, not ten");
        assertThat(answer(ENGINE, "SELECT 1 LIMIT ?", "1e999999999")).endsWith("LIMIT has more than 38 digits");
        assertThat(answer(ENGINE, "SELECT 1 LIMIT ?", (Object) null)).endsWith("LIMIT cannot be NULL");
    }
}
