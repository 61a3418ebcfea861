package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Key;
import dev.mullion.integration.differential.model.Rich;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** How values and rows compare. */
final class Order {
    private Order() {}

    /** Compares two values that are not null. */
    static int compare(Object left, Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            return first.compareTo(second);
        }
        if (left instanceof Number first && right instanceof Number second) {
            // Adding zero turns -0.0 into 0.0.
            return Double.compare(first.doubleValue() + 0.0, second.doubleValue() + 0.0);
        }
        if (left instanceof String first) {
            return Arrays.compare(
                    first.codePoints().toArray(), ((String) right).codePoints().toArray());
        }
        if (left instanceof Rich first) {
            return RichValues.compare(first, (Rich) right);
        }
        if (left instanceof Instant first) {
            return first.compareTo((Instant) right);
        }
        if (left instanceof Boolean first) {
            return first.compareTo((Boolean) right);
        }
        return Times.timestamp(left).compareTo(Times.timestamp(right));
    }

    static int compare(Object left, Object right, Key key) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null) * (key.nullsFirst() ? -1 : 1);
        }
        return key.descending() ? compare(right, left) : compare(left, right);
    }

    /** Whether two values are not distinct. */
    static boolean same(Object left, Object right) {
        return (left == null || right == null) ? (left == null && right == null) : compare(left, right) == 0;
    }

    static boolean same(Row left, Row right, List<Column> columns) {
        return columns.stream().allMatch(column -> same(left.key(column), right.key(column)));
    }

    static Comparator<Row> by(List<Key> keys) {
        return (left, right) -> {
            for (Key key : keys) {
                int order = compare(left.key(key.column()), right.key(key.column()), key);
                if (order != 0) {
                    return order;
                }
            }
            return 0;
        };
    }

    /** The rows, split into those with the same values in the columns. */
    static List<List<Row>> split(List<Row> rows, List<Column> columns) {
        List<List<Row>> parts = new ArrayList<>();
        for (Row row : rows) {
            columns.forEach(row::key);
            parts.stream()
                    .filter(part -> same(part.get(0), row, columns))
                    .findFirst()
                    .ifPresentOrElse(part -> part.add(row), () -> parts.add(new ArrayList<>(List.of(row))));
        }
        return parts;
    }
}
