package dev.mullion.engine.admin.probe;

import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Awkward values of each kind that every database can hold: negatives, halves, case, padding, emoji, microseconds. */
final class Samples {
    static final RelDataType DECIMAL = Types.decimal(10, 2);

    /** The values of one literal column. */
    record Sample(RelDataType type, List<@Nullable Object> values) {
        static Sample of(RelDataType type, @Nullable Object... values) {
            return new Sample(type, Arrays.asList(values));
        }

        Sample where(Predicate<Number> test) {
            return new Sample(type, Each.filter(values, value -> value == null || test.test((Number) value)));
        }
    }

    private Samples() {}

    /** Each ends with NULL. */
    static Sample of(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Sample.of(Types.BOOLEAN, true, false, null);
            case INTEGER -> Sample.of(Types.INTEGER, 7, -7, 2, 0, 40_000, null);
            case BIGINT -> Sample.of(Types.BIGINT, 7L, -7L, 2L, 0L, 2_000_000_000L, null);
            case DECIMAL -> decimals(DECIMAL, "2.50", "-2.50", "0.15", "0.00", "-1234.55", "99999.99");
            case REAL -> Sample.of(Types.REAL, 0.5f, -2.5f, 1024.25f, null);
            case DOUBLE -> Sample.of(Types.DOUBLE, 2.5, -2.5, 0.125, 0.0, 1234.75, null);
            case TEXT -> texts("ant", "Bee", "ANT", "ant ", "", "é", "\uFF21", "😀", "a\\%'b");
            case BINARY -> Sample.of(Types.BINARY, new byte[] {97}, new byte[] {97, 0}, new byte[] {-1}, null);
            case DATE ->
                Sample.of(Types.DATE, day("2024-01-31"), day("2024-02-29"), day("2021-01-03"), day("1969-12-31"), null);
            case TIME ->
                Sample.of(
                        Types.TIME,
                        LocalTime.parse("23:59:59.999999"),
                        LocalTime.MIDNIGHT,
                        LocalTime.parse("02:30:00.000100"),
                        null);
            case TIMESTAMP -> moments(Types.TIMESTAMP, moment -> moment);
            case INSTANT -> moments(Types.INSTANT, moment -> moment.toInstant(ZoneOffset.UTC));
            case UUID ->
                typed(
                        Types.UUID,
                        "80000000-0000-4000-8000-000000000001",
                        "0a1b2c3d-0000-4000-8000-00000000abcd",
                        "7fffffff-ffff-4fff-bfff-ffffffffffff");
            case INET -> typed(Types.INET, "192.0.2.9", "192.0.2.10", "192.0.2.0/24", "2001:db8::1");
            case ENUM -> typed(Types.enumeration(List.of("low", "Mid", "high")), "high", "low", "Mid");
            case CITEXT -> typed(Types.CITEXT, "ant", "ANT", "Bee", "é", "É");
            case INTERVAL -> typed(Types.INTERVAL, "1 mon", "31 days", "-1 days +02:00:00.000001", "100:00:00");
            case JSON -> typed(Types.JSON, "9", "10.0", "\"a\"", "[1,2]", "{\"a\":1,\"b\":[2]}", "{\"a\":1}");
            case ARRAY -> typed(Types.array(Types.INTEGER), "[9,1]", "[10]", "[]", "[9,null]");
            case ROW -> typed(Types.row(List.of("n"), List.of(Types.INTEGER)), "{\"n\":9}", "{\"n\":10}");
            case MAP -> typed(Types.map(Types.TEXT, Types.INTEGER), "{\"a\":9}", "{\"a\":10,\"b\":1}");
            case OTHER -> typed(Types.OTHER, "ant", "ANT", "ant ");
        };
    }

    static Sample typed(RelDataType type, String... texts) {
        return withNull(type, Stream.of(texts));
    }

    static Sample texts(String... texts) {
        return withNull(Types.TEXT, Stream.of(texts));
    }

    static Sample integers(Integer... integers) {
        return withNull(Types.INTEGER, Stream.of(integers));
    }

    static Sample decimals(RelDataType type, String... decimals) {
        return withNull(type, Stream.of(decimals).map(text -> new BigDecimal(text).setScale(type.getScale())));
    }

    /** Every combination of the samples, after a first column that numbers the rows. */
    static InlineRows combined(RelOptCluster cluster, List<Sample> samples) {
        List<List<@Nullable Object>> rows = List.of(List.of());
        for (Sample sample : samples) {
            rows = rows.stream()
                    .flatMap(row -> sample.values().stream().map(value -> append(row, value)))
                    .toList();
        }
        List<List<@Nullable Object>> numbered = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> withId = new ArrayList<>(row);
            withId.add(0, numbered.size());
            numbered.add(withId);
        }
        List<RelDataType> types = Each.concat(List.of(Types.INTEGER), Each.map(samples, Sample::type));
        return new InlineRows(cluster, "", Plans.rowType(Collections.nCopies(types.size(), "c"), types), numbered);
    }

    private static List<@Nullable Object> append(List<@Nullable Object> row, @Nullable Object value) {
        List<@Nullable Object> longer = new ArrayList<>(row);
        longer.add(value);
        return longer;
    }

    /** In Berlin, the first falls in spring's gap and the second in autumn's repeated hour. */
    private static Sample moments(RelDataType type, Function<LocalDateTime, Object> value) {
        return withNull(
                type,
                Stream.of(
                                "2024-03-31T02:30:00",
                                "2024-10-27T02:30:00.000100",
                                "2024-10-27T02:30:00.000900",
                                "2021-01-03T23:59:59.999999")
                        .map(LocalDateTime::parse)
                        .map(value));
    }

    private static LocalDate day(String text) {
        return LocalDate.parse(text);
    }

    private static Sample withNull(RelDataType type, Stream<?> values) {
        List<@Nullable Object> all = new ArrayList<>(values.toList());
        all.add(null);
        return new Sample(type, all);
    }
}
