package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.error.MullionException;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.bson.Document;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded decimals from 1e-18 to 1e24, in each database, against exact rational arithmetic. {@code -Dmullion.decimal.rounds} makes the run
 * longer, and it prints the share of the queries that were refused.
 */
class DecimalArithmeticTest {
    private static final int ROUNDS = Integer.getInteger("mullion.decimal.rounds", 4);
    private static final int ROWS = 5;
    private static final List<String> EXPRESSIONS = List.of(
            "a",
            "a + b",
            "a - b",
            "a * b",
            "a / b",
            "SUM(a)",
            "AVG(a)",
            "AVG(a) OVER (ORDER BY id ROWS 1 PRECEDING)",
            "SUM(a * b)");

    static List<String> databases() {
        return Stream.concat(TestDatabases.names().stream(), Stream.of("mongodb"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("databases")
    void nothingIsLostWithoutAnError(String name) {
        Random random = new Random(Long.getLong("mullion.decimal.seed", 17));
        List<List<List<BigDecimal>>> tables = Stream.generate(
                        () -> Stream.generate(() -> column(random)).limit(2).toList())
                .limit(ROUNDS)
                .toList();
        int refused = 0;
        try (Federation federation = new Federation(load(name, tables))) {
            for (int round = 0; round < ROUNDS; round++) {
                for (String expression : EXPRESSIONS) {
                    String query = "SELECT " + expression + " FROM db.t" + round
                            + (expression.matches("(SUM|AVG)\\([^)]*\\)") ? "" : " ORDER BY id");
                    List<BigDecimal> exact = exact(
                            expression,
                            tables.get(round).get(0),
                            tables.get(round).get(1));
                    List<String> outcomes = Federation.PUSHDOWNS.stream()
                            .map(pushdown -> outcome(federation, pushdown, query))
                            .distinct()
                            .toList();
                    assertThat(outcomes)
                            .as("%s over %s", query, tables.get(round))
                            .hasSize(1);
                    refused += outcomes.get(0).isEmpty() ? 1 : 0;
                    check(
                            query + " over " + tables.get(round),
                            exact,
                            expression.matches(".*(/|AVG).*"),
                            outcomes.get(0),
                            expression.equals("SUM(a * b)")
                                    ? exact(
                                            "a * b",
                                            tables.get(round).get(0),
                                            tables.get(round).get(1))
                                    : exact);
                }
            }
        }
        System.out.printf(Locale.ROOT, "%s: %d of %d queries refused%n", name, refused, ROUNDS * EXPRESSIONS.size());
    }

    /** The parts are the values that one column must hold on the way. */
    private static void check(
            String what, List<BigDecimal> exact, boolean divides, String outcome, List<BigDecimal> parts) {
        int whole = parts.stream().mapToInt(DecimalArithmeticTest::magnitude).reduce(0, Math::max);
        int decimals = parts.stream()
                .mapToInt(value -> divides
                        ? Math.max(10, 12 - magnitude(value))
                        : value.stripTrailingZeros().scale())
                .reduce(0, Math::max);
        boolean fit = whole + decimals < Types.MAX_PRECISION;
        if (outcome.isEmpty()) {
            assertThat(fit)
                    .as("the values fit one type, yet were refused: %s", what)
                    .isFalse();
            return;
        }
        List<BigDecimal> given =
                Stream.of(outcome.split(", ", -1)).map(BigDecimal::new).toList();
        assertThat(given).as(what).hasSameSizeAs(exact);
        Streams.forEachPair(exact.stream(), given.stream(), (wanted, value) -> {
            int magnitude = magnitude(wanted);
            int least = divides
                            || wanted.stripTrailingZeros().precision() > Types.MAX_PRECISION
                            || wanted.stripTrailingZeros().scale() > Types.MAX_PRECISION
                    ? Math.max(12 - magnitude, Math.min(10, 30 - magnitude))
                    : fit ? wanted.scale() : 30 - magnitude;
            BigDecimal rounded =
                    wanted.setScale(Math.max(least, value.stripTrailingZeros().scale()), RoundingMode.HALF_UP);
            // Each of a sum's products may have been rounded.
            assertThat(value)
                    .as(what)
                    .isCloseTo(
                            rounded,
                            Offset.offset(
                                    parts.equals(exact) || fit
                                            ? BigDecimal.ZERO
                                            : BigDecimal.valueOf(ROWS, 11 - whole)));
        });
    }

    /** Empty for a refusal. */
    private static String outcome(Federation federation, String pushdown, String query) {
        try {
            return federation.rows(pushdown, query);
        } catch (MullionException refusal) {
            assertThat(refusal).as(query).hasMessageContaining("[OVERFLOW]").hasMessageContaining("DOUBLE");
            return "";
        }
    }

    /** A quotient is cut far beyond any digit that is looked at. */
    private static List<BigDecimal> exact(String expression, List<BigDecimal> a, List<BigDecimal> b) {
        return switch (expression) {
            case "a" -> a;
            case "a + b" -> Streams.zip(a.stream(), b.stream(), BigDecimal::add).toList();
            case "a - b" ->
                Streams.zip(a.stream(), b.stream(), BigDecimal::subtract).toList();
            case "a * b" ->
                Streams.zip(a.stream(), b.stream(), BigDecimal::multiply).toList();
            case "a / b" ->
                Streams.zip(a.stream(), b.stream(), (left, right) -> left.divide(right, 120, RoundingMode.DOWN))
                        .toList();
            case "SUM(a)" -> List.of(a.stream().reduce(BigDecimal.ZERO, BigDecimal::add));
            case "SUM(a * b)" -> exact("SUM(a)", exact("a * b", a, b), b);
            case "AVG(a)" -> exact("a / b", exact("SUM(a)", a, b), List.of(BigDecimal.valueOf(a.size())));
            default ->
                IntStream.range(0, a.size())
                        .mapToObj(row -> exact("AVG(a)", a.subList(Math.max(0, row - 1), row + 1), b)
                                .get(0))
                        .toList();
        };
    }

    /** Values of up to 9 digits, within four powers of ten. */
    private static List<BigDecimal> column(Random random) {
        int magnitude = random.nextInt(-14, 25);
        return Stream.generate(() -> {
                    int own = magnitude - random.nextInt(4);
                    int digits = Math.min(random.nextInt(1, 10), own + 18);
                    long unscaled = random.nextLong(LongMath.pow(10, digits - 1), LongMath.pow(10, digits));
                    return new BigDecimal(
                            BigDecimal.valueOf(random.nextInt(4) == 0 ? -unscaled : unscaled, digits - own)
                                    .toPlainString());
                })
                .limit(ROWS)
                .toList();
    }

    private static SourceConfig load(String name, List<List<List<BigDecimal>>> tables) {
        MongoDatabase documents = name.equals("mongodb") ? MongoServer.create() : null;
        TestDatabase database = documents == null ? TestDatabases.create(name) : null;
        for (int round = 0; round < tables.size(); round++) {
            List<BigDecimal> a = tables.get(round).get(0);
            List<BigDecimal> b = tables.get(round).get(1);
            if (documents != null) {
                documents
                        .getCollection("t" + round)
                        .insertMany(IntStream.range(0, ROWS)
                                .mapToObj(id -> new Document(Map.of("id", id, "a", a.get(id), "b", b.get(id))))
                                .toList());
            } else {
                database.createTable(
                        "t" + round, "id INTEGER, a " + type(name, a, round) + ", b " + type(name, b, round / 2), "");
                database.insert(
                        "t" + round,
                        IntStream.range(0, ROWS)
                                .mapToObj(id -> List.of(id, a.get(id), b.get(id)))
                                .toList());
            }
        }
        return documents == null ? database.config("db") : MongoServer.config("db", documents, Map.of());
    }

    /** Every other column has the database's type for numbers of any size, if it has one. */
    private static String type(String name, List<BigDecimal> values, int turn) {
        int scale = values.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
        String own = "DECIMAL("
                + (values.stream().mapToInt(DecimalArithmeticTest::magnitude).reduce(0, Math::max) + scale) + ", "
                + scale + ")";
        Map<String, String> open = Map.of(
                "postgresql",
                "NUMERIC",
                "sqlite",
                "NUMERIC",
                "h2",
                "DECFLOAT",
                "mysql",
                "DECIMAL(65, 30)",
                "mariadb",
                "DECIMAL(65, 30)");
        return turn % 2 == 0 ? open.getOrDefault(name, own) : own;
    }

    private static int magnitude(BigDecimal value) {
        return value.precision() - value.scale();
    }
}
