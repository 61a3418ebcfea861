package dev.mullion.engine.language.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a source is sent, what a prepared statement reports, and what a user is told. */
class CoercionTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final String TABLE = " FROM (VALUES (1, 1.25, DATE '2026-01-01', TIMESTAMP '2026-01-01 00:00:00',"
            + " CAST('2026-01-01' AS TIMESTAMPTZ), 'a')) t (i, p, d, ts, tz, s)";

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            i = 5.0 => INTEGER '5'
            i > 5.5 => INTEGER '5'
            i = '7' => INTEGER '7'
            i < -(2 + 3) * 2 => INTEGER '-10'
            p >= 1e0 => DECIMAL(3, 2) '1.00'
            d = TIMESTAMP '2026-01-02 00:00:00' => DATE '2026-01-02'
            d < now() => DATE '2026-03-30'
            d <= DATE '1998-12-01' - INTERVAL '90' DAY => DATE '1998-09-02'
            d >= date_trunc('month', CURRENT_DATE) => DATE '2026-03-01'
            ts > now() - INTERVAL '1 hour' => TIMESTAMP '2026-03-29 23:30:00.123456'
            tz >= '2026-07-01' => TIMESTAMP WITH TIME ZONE '2026-06-30 22:00:00'
            tz < TIMESTAMP '2026-01-01 12:00:00' => TIMESTAMP WITH TIME ZONE '2026-01-01 11:00:00'
            s = lower('A' || 'b') => VARCHAR 'ab'
            """)
    void aBareColumnMeetsAPlainConstant(String condition, String constant) {
        RelNode plan = Evaluator.bind("SELECT " + condition + TABLE, BERLIN, Optional.of(List.of()))
                .plan();
        List<RexNode> sides =
                Expressions.operands(((Project) plan).getProjects().get(0));
        assertThat(sides.get(0)).isInstanceOf(RexInputRef.class);
        assertThat(((RexCall) sides.get(1)).getOperator().getName()).isEqualTo(constant);
    }

    @Test
    void aParameterTakesItsTypeFromItsPlace() {
        String query =
                "SELECT i = ?, d < ?, left(?, ?), ts + ?, round(p, ?), date_trunc(?, ts), CAST(? AS DOUBLE), ?" + TABLE;
        assertThat(Evaluator.bind(query, BERLIN, Optional.empty()).parameterTypes())
                .containsExactly(
                        Types.INTEGER,
                        Types.DATE,
                        Types.TEXT,
                        Types.INTEGER,
                        Types.DURATION,
                        Types.INTEGER,
                        Types.TEXT,
                        Types.DOUBLE,
                        Types.TEXT);
    }

    @Test
    void aParameterKeepsItsValue() throws SQLException {
        try (Evaluator evaluator = new Evaluator()) {
            assertThat(evaluator.outcome(
                            "SELECT i < ?, i + ?, p = ?, ts + ?, s = ?, ?" + TABLE,
                            BERLIN,
                            "1.4",
                            new BigDecimal("1E+2"),
                            1.25,
                            "90 minutes",
                            null,
                            "it's\0"))
                    .isEqualTo("true | 101 | true | 2026-01-01 01:30:00 | NULL | 'it's\0'");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            lenght(s) => unknown function lenght; did you mean LENGTH?
            left(i, s) => LEFT takes (text, integer), not (INTEGER, VARCHAR)
            upper(s, s) => UPPER takes (text), not (VARCHAR, VARCHAR)
            i = s => the operator = cannot mix INTEGER and VARCHAR
            i = 'x' => cannot read 'x' as INTEGER
            date_trunc('mnth', d) => did you mean month?
            date_trunc(t.s, d) => DATE_TRUNC needs a constant unit
            ts AT TIME ZONE 'Europe/Berln' => did you mean Europe/Berlin?
            CAST(d AS INTEGER) => cannot cast DATE to INTEGER
            """)
    void aMistakeIsNamed(String expression, String message) {
        assertThatThrownBy(() -> Evaluator.bind("SELECT " + expression + TABLE, BERLIN, Optional.empty()))
                .isInstanceOf(MullionException.class)
                .hasMessageContaining(message);
    }

    @Test
    void patternOperatorsBecomeRegularExpressions() {
        assertThat(regex(Operator.SIMILAR_TO, "%(b|d)_.[_x]")).isEqualTo("(?s)^(?:.*(b|d).\\.[_x])$");
        assertThat(regex(Operator.MATCHES, "^a")).isEqualTo("^a");
    }

    private static Object regex(Operator operator, String pattern) {
        Functions functions = new Functions(BERLIN, Evaluator.NOW);
        RexNode call = functions.value(functions.apply(operator, new Operand.Text("x"), new Operand.Text(pattern)));
        return Constant.value(Expressions.operands(call).get(1));
    }

    @Test
    void anExpressionThatDoublesAtEachLevelIsRefused() {
        String query = "SELECT " + "NULLIF(".repeat(40) + "i" + ", 0)".repeat(40) + TABLE;
        assertThatThrownBy(() -> Evaluator.bind(query, BERLIN, Optional.empty()))
                .hasMessageContaining("LIMIT_EXCEEDED");
    }
}
