package dev.mullion.engine.run.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the operator with an evaluator that computes each frame afresh, in exact arithmetic. */
class RollingOperatorTest {
    private static final int ROWS = 300;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            COUNT_ROWS COUNT MIN MAX                                 | BOOLEAN REAL TEXT BINARY DATE
            SUM AVG MIN MAX                                          | INTEGER BIGINT DECIMAL DOUBLE
            RANGE                                                    | BIGINT DECIMAL DOUBLE
            VAR_POP VAR_SAMP STDDEV_POP STDDEV_SAMP                  | DOUBLE
            """)
    void agreesWithEachFrameComputedAfresh(String functions, String kinds) {
        Random random = new Random(7);
        for (String function : functions.split(" ", -1)) {
            for (String kind : kinds.split(" ", -1)) {
                for (Frame frame : List.of(
                        Frame.trailing(0),
                        Frame.trailing(1),
                        Frame.trailing(16),
                        Frame.trailing(Long.MAX_VALUE - 2),
                        Frame.cumulative())) {
                    compare(
                            call(Aggregation.valueOf(function), Kind.valueOf(kind), frame),
                            () -> value(Kind.valueOf(kind), random),
                            random);
                }
            }
        }
    }

    /** Their sums and averages are computed in words as far as those reach. */
    @ParameterizedTest
    @CsvSource({"4, 1", "10, 2", "18, 0", "18, 12", "18, 18"})
    void agreesOnDecimalsThatFitAWord(int precision, int scale) {
        Random random = new Random(7);
        long bound = BigDecimal.ONE.movePointRight(precision).longValueExact();
        List<RexNode> argument = List.of(new RexInputRef(1, Types.decimal(precision, scale)));
        for (Aggregation function :
                List.of(Aggregation.SUM, Aggregation.AVG, Aggregation.MIN, Aggregation.MAX, Aggregation.RANGE)) {
            for (Frame frame : List.of(Frame.trailing(1), Frame.trailing(15), Frame.cumulative())) {
                compare(
                        new WindowCall(function, argument, false, false, List.of(0), List.of(), frame, "w", ""),
                        () -> BigDecimal.valueOf(random.nextLong(1 - bound, bound), scale),
                        random);
            }
        }
    }

    @Test
    void holdsNoMoreRowsThanItsLimit() {
        RollingOperator operator =
                new RollingOperator(call(Aggregation.MAX, Kind.BIGINT, Frame.trailing(1L << 40)), false);
        Batch rows = new Batch(List.of(Types.INTEGER, Types.BIGINT));
        while (!rows.isFull()) {
            rows.add(List.of(1, 1L));
        }
        for (long held = rows.size(); held <= RollingWindows.MAX_HELD_ROWS; held += rows.size()) {
            operator.apply(rows);
        }
        assertThatThrownBy(() -> operator.apply(rows))
                .hasMessageContaining("holds more than 4000000 rows in its open frames");
    }

    private static void compare(WindowCall call, Supplier<Object> values, Random random) {
        RollingOperator operator = new RollingOperator(call, false);
        Map<Object, List<Object>> seen = new HashMap<>();
        for (int done = 0; done < ROWS; ) {
            Batch rows = new Batch(List.of(
                    Types.INTEGER,
                    call.arguments().isEmpty()
                            ? Types.BOOLEAN
                            : call.arguments().get(0).getType()));
            for (int count = 1 + random.nextInt(40); count > 0; count--, done++) {
                // Runs of NULLs empty whole frames.
                Object value = done % 50 > 40 || random.nextInt(6) == 0
                        ? null
                        : call.arguments().isEmpty() ? true : values.get();
                rows.add(Arrays.asList(random.nextInt(4) == 0 ? null : 1, value));
            }
            Batch results = operator.apply(rows);
            for (int row = 0; row < rows.size(); row++) {
                List<Object> partition = seen.computeIfAbsent(rows.get(row, 0), _key -> new ArrayList<>());
                partition.add(rows.get(row, 1));
                int from = (int)
                        Math.max(0, partition.size() - call.frame().width().orElse(ROWS * 2));
                List<Object> frame = partition.subList(from, partition.size());
                Object expected = expected(call, frame);
                Object actual = results.get(row, 2);
                boolean same = (expected == null || actual == null)
                        ? (expected == null && actual == null)
                        : actual instanceof Double number
                                ? Math.abs(number - ((Number) expected).doubleValue()) <= 1e-12 * Math.abs(number)
                                : expected instanceof BigDecimal decimal
                                        ? decimal.compareTo(exact(actual)) == 0
                                        : Objects.deepEquals(expected, actual);
                assertThat(same)
                        .as("%s of %s: %s, not %s", call.function(), frame, expected, actual)
                        .isTrue();
                assertThat(actual == null || Kind.of(call.type()).javaClass().isInstance(actual))
                        .isTrue();
            }
        }
    }

    private static Object expected(WindowCall call, List<Object> frame) {
        Aggregation function = call.function();
        List<Object> values =
                frame.stream().filter(Objects::nonNull).sorted(Values::compare).toList();
        if (function == Aggregation.COUNT_ROWS || function == Aggregation.COUNT) {
            return (long) (function == Aggregation.COUNT ? values : frame).size();
        }
        if (values.isEmpty()) {
            return null;
        }
        Object last = values.get(values.size() - 1);
        if (function == Aggregation.MIN || function == Aggregation.MAX) {
            return function == Aggregation.MIN ? values.get(0) : last;
        }
        if (function == Aggregation.RANGE) {
            return exact(last).subtract(exact(values.get(0)));
        }
        BigDecimal count = BigDecimal.valueOf(values.size());
        BigDecimal sum = values.stream().map(RollingOperatorTest::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (!function.isSpread()) {
            int scale = last instanceof Double ? 30 : Types.scale(call.type());
            return function == Aggregation.SUM ? sum : sum.divide(count, scale, RoundingMode.HALF_UP);
        }
        int divisor = values.size() - (function.name().endsWith("SAMP") ? 1 : 0);
        if (divisor == 0) {
            return null;
        }
        BigDecimal squares = values.stream().map(value -> exact(value).pow(2)).reduce(BigDecimal.ZERO, BigDecimal::add);
        double variance = squares.multiply(count)
                .subtract(sum.pow(2))
                .divide(count.multiply(BigDecimal.valueOf(divisor)), MathContext.DECIMAL64)
                .doubleValue();
        return function.name().startsWith("VAR") ? variance : Math.sqrt(variance);
    }

    private static Object value(Kind kind, Random random) {
        return switch (kind.carrier()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> random.nextInt();
            // Sums pass 64 bits in both directions, and a range does not.
            case BIGINT -> random.nextLong() / 2;
            case DECIMAL -> BigDecimal.valueOf(random.nextLong(), 10);
            case REAL ->
                List.of(Float.NaN, Float.NEGATIVE_INFINITY, -1.5f, -2.5f, 3f).get(random.nextInt(5));
            case DOUBLE -> random.nextInt(30) == 0 ? 1e15 : 1e9 + random.nextInt(3) / 1000.0;
            case TEXT -> List.of("", "a", "B", "\uFF21", "😀").get(random.nextInt(5));
            case BINARY -> new byte[] {(byte) random.nextInt()};
            case DATE, TIME, TIMESTAMP, INSTANT -> LocalDate.ofEpochDay(random.nextInt(99) - 50L);
        };
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double floating ? new BigDecimal(floating) : new BigDecimal(number.toString());
    }

    private static WindowCall call(Aggregation function, Kind kind, Frame frame) {
        List<RexNode> arguments =
                function == Aggregation.COUNT_ROWS ? List.of() : List.of(new RexInputRef(1, Types.of(kind)));
        return new WindowCall(function, arguments, false, false, List.of(0), List.of(), frame, "w", "");
    }
}
