package dev.mullion.dialects.standard;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Form;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The shapes of the predicates that {@link Dialect#narrow} gives. */
public final class IndexConditions {
    /** More ranges than this would cost the source's planner more than they save. */
    private static final int MAX_RANGES = 20;

    /** Two constants, between which lies every stored value that reads as some one value. */
    public record Bounds(String low, String high) {}

    private IndexConditions() {}

    public static boolean isEquality(Form comparison) {
        return comparison == Form.EQUALS || comparison == Form.IN;
    }

    /** The same comparison, in the source's own terms. */
    public static String compare(String column, Form comparison, List<String> others) {
        return comparison == Form.IN
                ? column + " IN (" + String.join(", ", others) + ")"
                : column + " " + comparison.comparison().orElseThrow() + " " + others.get(0);
    }

    /** For a column whose stored values are only near what they read as. Empty unless the others are constants. */
    public static Optional<String> ranges(
            String column, Form comparison, List<Sql> others, Function<Object, Optional<Bounds>> around) {
        if (comparison == Form.NOT_EQUALS || others.size() > MAX_RANGES) {
            return Optional.empty();
        }
        List<String> ranges = others.stream()
                .flatMap(other -> other.constant().flatMap(around).stream())
                .map(bounds -> range(column, comparison, bounds))
                .toList();
        return ranges.size() == others.size() ? Optional.of("(" + String.join(" OR ", ranges) + ")") : Optional.empty();
    }

    private static String range(String column, Form comparison, Bounds bounds) {
        if (isEquality(comparison)) {
            return column + " BETWEEN " + bounds.low() + " AND " + bounds.high();
        }
        return comparison == Form.LESS || comparison == Form.LESS_OR_EQUAL
                ? column + " <= " + bounds.high()
                : column + " >= " + bounds.low();
    }
}
