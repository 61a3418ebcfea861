package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's binary rows, and the decimal SQL that it is sent, against Java's own arithmetic. */
class BinaryTransferTest {
    private static final List<List<Integer>> DECIMALS = List.of(
            List.of(4, 1),
            List.of(9, 9),
            List.of(10, 2),
            List.of(18, 3),
            List.of(19, 0),
            List.of(38, 0),
            List.of(38, 10),
            List.of(38, 37));

    @Test
    void decimalsOfEveryWidthArriveExactly() {
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        for (int id = 0; id < 2500; id++) {
            List<Object> row = new ArrayList<>(List.of(id));
            DECIMALS.forEach(type -> row.add(decimal(random, type.get(0), type.get(1))));
            rows.add(row);
        }
        TestDatabase database = TestDatabases.create("postgresql");
        String columns = DECIMALS.stream()
                .map(type -> "d%d_%d DECIMAL(%1$d, %2$d)".formatted(type.get(0), type.get(1)))
                .collect(Collectors.joining(", "));
        database.createTable("t", "id INTEGER, " + columns, "");
        database.insert("t", rows);
        String expected = rows.stream()
                .map(row -> row.stream().map(Federation::text).collect(Collectors.joining(" ")))
                .collect(Collectors.joining(", "));
        try (Federation federation = new Federation(database.config("db"))) {
            federation.pushes("SELECT * FROM db.t ORDER BY id", expected);
        }
    }

    @Test
    void theRowsComeByCopyAndATimeWithNoCountIsAMisfit() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE VIEW v AS SELECT left(current_query(), 4) AS sent, timestamp '294276-12-31 23:59:59' AS late");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.rows("auto", "SELECT sent FROM db.v")).isEqualTo("COPY");
            federation.fails("SELECT late FROM db.v", ErrorCode.MISFIT, "+294276-12-31 23:59:59");
        }
    }

    @Test
    void aColumnWhoseTypeChangedIsConvertedAndNotMisread() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.createTable("t", "n INTEGER", "(7)");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.rows("auto", "SELECT n FROM db.t")).isEqualTo("7");
            database.execute("ALTER TABLE t ALTER n TYPE real");
            assertThat(federation.rows("auto", "SELECT n FROM db.t")).isEqualTo("7");
        }
    }

    @Test
    void aNaNIsFoundInAnAggregateThatIsCheckedOnlyOnce() {
        TestDatabase database = TestDatabases.create("postgresql");
        String columns = "id INTEGER, a DECIMAL(10, 2), b DECIMAL(10, 2)";
        database.createTable("t", columns, "(1, 1.5, 2), (2, NULL, 3)");
        database.createTable("bad_a", columns, "(1, 1.5, 2), (2, 'NaN', 3)");
        database.createTable("bad_b", columns, "(1, 1.5, 2), (2, 4, 'NaN')");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.pushes("SELECT SUM(a * (1 - b)), AVG(a) FROM db.t", "-1.5 1.5"))
                    .contains("SUM((t0.\"a\" * ");
            for (String call : List.of(
                    "SUM(%s)",
                    "AVG(%s)", "SUM(%s) OVER (ORDER BY id)", "AVG(%s) OVER (ORDER BY id ROWS 1 PRECEDING)")) {
                for (String value : List.of("a", "a * (1 - b)", "b + a")) {
                    federation.fails(
                            "SELECT " + call.formatted(value) + " FROM db.bad_a", ErrorCode.MISFIT, "column a", "NaN");
                }
                federation.fails(
                        "SELECT " + call.formatted("a * b") + " FROM db.bad_b", ErrorCode.MISFIT, "column b", "NaN");
            }
        }
    }

    /** Rounding twice shows only in a mean just short of a tie, so these have many decimals, and their frames many rows. */
    @ParameterizedTest
    @ValueSource(ints = {4, 8, 9})
    void aFramedMeanIsRoundedAsIfOnce(int wholeDigits) {
        Random random = new Random(wholeDigits);
        BigDecimal largest = BigDecimal.TEN.pow(wholeDigits).subtract(BigDecimal.ONE);
        List<BigDecimal> values = Stream.generate(() -> largest.add(BigDecimal.valueOf(random.nextInt(1000), 10)))
                .limit(600)
                .toList();
        TestDatabase database = TestDatabases.create("postgresql");
        database.createTable("t", "id INTEGER, x DECIMAL(" + (wholeDigits + 10) + ", 10)", "");
        database.insert(
                "t",
                IntStream.range(0, values.size())
                        .mapToObj(id -> List.of(id, values.get(id)))
                        .toList());
        try (Federation federation = new Federation(database.config("db"))) {
            for (int width : List.of(99, 201)) {
                String expected = IntStream.range(0, values.size())
                        .mapToObj(id -> values.subList(Math.max(0, id + 1 - width), id + 1))
                        .map(frame -> frame.stream()
                                .reduce(BigDecimal.ZERO, BigDecimal::add)
                                .divide(BigDecimal.valueOf(frame.size()), 20, RoundingMode.HALF_UP))
                        .map(Federation::text)
                        .collect(Collectors.joining(", "));
                federation.pushes(
                        "SELECT AVG(x) OVER (ORDER BY id ROWS " + (width - 1) + " PRECEDING) FROM db.t ORDER BY id",
                        expected);
            }
        }
    }

    /** Of any length, sign and number of zeros at its end, and now and then the largest or a power of two. */
    private static BigDecimal decimal(Random random, int precision, int scale) {
        BigInteger bound = BigInteger.TEN.pow(precision);
        BigInteger digits = switch (random.nextInt(8)) {
            case 0 -> bound.subtract(BigInteger.ONE);
            case 1 -> BigInteger.ONE.shiftLeft(62 + random.nextInt(4));
            case 2 -> new BigInteger(10, random).multiply(BigInteger.TEN.pow(random.nextInt(precision)));
            default -> new BigInteger(random.nextInt(128), random);
        };
        BigDecimal value = new BigDecimal(digits.mod(bound), scale);
        return random.nextBoolean() ? value : value.negate();
    }
}
