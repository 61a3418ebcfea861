package dev.mullion.engine.language.function;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded values of every size, computed by DuckDB and compared with BigDecimal. */
class RandomArithmeticTest {
    private static final ZoneId UTC = ZoneId.of("UTC");
    private static final int ROWS = 120;

    private static Evaluator evaluator;

    private final Random random = new Random(7);

    @BeforeAll
    static void open() throws SQLException {
        evaluator = new Evaluator();
    }

    @AfterAll
    static void close() throws SQLException {
        evaluator.close();
    }

    @ParameterizedTest
    @CsvSource({
        "10,2,10,2",
        "18,0,18,6",
        "9,8,9,8",
        "38,10,38,10",
        "38,0,38,10",
        "38,2,5,0",
        "38,18,38,18",
        "38,30,38,25",
        "36,36,20,4"
    })
    void productsAndQuotientsKeepTheirDigits(int leftDigits, int leftScale, int rightDigits, int rightScale) {
        for (String symbol : List.of("*", "/")) {
            List<String> rows = new ArrayList<>();
            List<BigDecimal> exact = new ArrayList<>();
            while (rows.size() < ROWS) {
                BigDecimal left = decimal(leftDigits, leftScale);
                BigDecimal right = decimal(rightDigits, rightScale);
                BigDecimal result = symbol.equals("*") || right.signum() == 0
                        ? left.multiply(right)
                        : left.divide(right, 90, RoundingMode.DOWN);
                // One column holds results of these sizes together.
                boolean fine = symbol.equals("*")
                        && result.stripTrailingZeros().scale() > 24
                        && result.stripTrailingZeros().precision() <= 38;
                if (right.signum() != 0
                        && !fine
                        && (result.signum() == 0 || Math.abs(result.precision() - result.scale() - 4) <= 10)) {
                    rows.add(literal(left, leftDigits) + ", " + literal(right, rightDigits));
                    exact.add(result);
                }
            }
            Streams.forEachPair(
                    exact.stream(),
                    column("a " + symbol + " b", "a, b", rows).stream().map(BigDecimal::new),
                    (wanted, given) -> {
                        int least = symbol.equals("*") && leftScale + rightScale <= 24
                                ? wanted.scale()
                                : Math.max(10, 12 - (wanted.precision() - wanted.scale()));
                        assertThat(given)
                                .as(symbol)
                                .isEqualByComparingTo(wanted.setScale(
                                        Math.max(
                                                least,
                                                given.stripTrailingZeros().scale()),
                                        RoundingMode.HALF_UP));
                    });
        }
    }

    @Test
    void doublesRoundAndPrintAsTheirShortestDecimal() {
        List<Double> numbers = Stream.generate(
                        () -> decimal(13, random.nextInt(18)).doubleValue())
                .limit(4 * ROWS)
                .toList();
        List<String> rows = numbers.stream()
                .map(number -> "CAST('" + number + "' AS DOUBLE)")
                .toList();
        assertThat(column("CAST(a AS VARCHAR)", "a", rows))
                .isEqualTo(numbers.stream()
                        .map(number -> "'" + TextValues.floatingText(number) + "'")
                        .toList());
        for (int digits : List.of(0, 1, 2, 7, 10, 20)) {
            assertThat(column("CAST(a AS DECIMAL(38, " + digits + "))", "a", rows))
                    .isEqualTo(rounded(numbers, digits, RoundingMode.HALF_UP)
                            .map(BigDecimal::toPlainString)
                            .toList());
        }
        for (int digits : List.of(-2, 1, 2, 7)) {
            Map.of("ROUND", RoundingMode.HALF_UP, "TRUNC", RoundingMode.DOWN)
                    .forEach((name, mode) -> assertThat(column(name + "(a, " + digits + ")", "a", rows).stream()
                                    .map(text -> Double.parseDouble(text) + 0.0))
                            .isEqualTo(rounded(numbers, digits, mode)
                                    .map(BigDecimal::doubleValue)
                                    .toList()));
        }
    }

    @Test
    void textIsReadAlikeInJavaAndDuckDb() {
        List<String> texts = Stream.generate(
                        () -> decimal(24, random.nextInt(24)).toPlainString()
                                + (random.nextBoolean() ? "" : "e" + (random.nextInt(50) - 25)))
                .limit(8 * ROWS)
                .toList();
        for (RelDataType type :
                List.of(Types.INTEGER, Types.BIGINT, Types.decimal(9, 2), Types.decimal(38, 10), Types.DOUBLE)) {
            List<String> found = column(
                    "TRY_CAST(a AS " + Types.name(type) + ")",
                    "a",
                    texts.stream().map(text -> "'" + text + "'").toList());
            assertThat(IntStream.range(0, texts.size())
                            .filter(row -> !found.get(row)
                                    .equals(TextValues.tryParse(texts.get(row), type, UTC)
                                            .map(Values::text)
                                            .orElse("NULL")))
                            .mapToObj(row -> texts.get(row) + " gave " + found.get(row)))
                    .as(Types.name(type))
                    .isEmpty();
        }
    }

    private static Stream<BigDecimal> rounded(List<Double> numbers, int digits, RoundingMode mode) {
        return numbers.stream().map(number -> TextValues.shortest(number).setScale(digits, mode));
    }

    private static List<String> column(String expression, String names, List<String> rows) {
        String values = IntStream.range(0, rows.size())
                .mapToObj(row -> "(" + row + ", " + rows.get(row) + ")")
                .collect(Collectors.joining(", "));
        return evaluator
                .rows("SELECT " + expression + " FROM (VALUES " + values + ") t (n, " + names + ") ORDER BY n", UTC)
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static String literal(BigDecimal value, int digits) {
        return "CAST('" + value.toPlainString() + "' AS DECIMAL(" + digits + ", " + value.scale() + "))";
    }

    /** Half of the values use few different digits, which makes ties and carries common. */
    private BigDecimal decimal(int digits, int scale) {
        String alphabet = random.nextBoolean() ? "0123456789" : "0000259";
        StringBuilder text = new StringBuilder(random.nextBoolean() ? "-" : "");
        random.ints(1 + random.nextInt(digits), 0, alphabet.length())
                .forEach(index -> text.append(alphabet.charAt(index)));
        return new BigDecimal(new BigInteger(text.toString()), scale);
    }
}
