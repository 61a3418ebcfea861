package dev.mullion.integration.benchmark;

import com.google.common.collect.Comparators;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A result in a form that can be compared across drivers: its rows in order of their values, its exact numbers as decimals. */
record Answer(List<List<Object>> rows) {
    private static final double DOUBLE_ERROR = 1e-12;

    static Answer of(List<List<Object>> rows, boolean lastColumnOnly) {
        return new Answer(rows.stream()
                .map(row -> lastColumnOnly ? row.subList(row.size() - 1, row.size()) : row)
                .map(row -> row.stream().map(Answer::plain).toList())
                .sorted(Comparators.lexicographical(Answer::compare))
                .toList());
    }

    private static Object plain(Object value) {
        if (value instanceof Double) {
            return value;
        }
        return value instanceof Number
                ? new BigDecimal(value.toString())
                : String.valueOf(
                        value instanceof LocalDateTime time
                                ? Timestamp.valueOf(time)
                                : value instanceof LocalDate day ? Date.valueOf(day) : value);
    }

    private static int compare(Object left, Object right) {
        return left instanceof Number first && right instanceof Number second
                ? new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString()))
                : left.toString().compareTo(right.toString());
    }

    /** The first difference, if there is one. */
    Optional<String> differenceFrom(Answer other) {
        if (rows.size() != other.rows.size()) {
            return Optional.of(rows.size() + " rows against " + other.rows.size());
        }
        return IntStream.range(0, rows.size())
                .filter(index -> !agree(rows.get(index), other.rows.get(index)))
                .mapToObj(index -> rows.get(index) + " against " + other.rows.get(index))
                .findFirst();
    }

    private static boolean agree(List<Object> left, List<Object> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(column -> agreeIn(left.get(column), right.get(column)));
    }

    /** Engines give averages and quotients different scales, so the longer number must round to the shorter. */
    private static boolean agreeIn(Object left, Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            int scale = Math.max(2, Math.min(first.scale(), second.scale()));
            return first.setScale(scale, RoundingMode.HALF_UP).compareTo(second.setScale(scale, RoundingMode.HALF_UP))
                    == 0;
        }
        if (left instanceof Number first && right instanceof Number second) {
            // DuckDB divides in doubles.
            return Math.abs(first.doubleValue() - second.doubleValue()) <= DOUBLE_ERROR * Math.abs(first.doubleValue());
        }
        return left.equals(right);
    }
}
